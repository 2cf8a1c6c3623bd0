// The adapters' tests again, on the engine that an install without an addon falls back to.

process.env.AXSNAP_BACKEND = "wasm";
await import("./adapters.test.mjs");
