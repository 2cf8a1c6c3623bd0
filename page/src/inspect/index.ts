// What `inspect` asks of a page. browser/src/layout.rs declares the results for Rust.

export { describe, findHidden } from "./element.js";
export { faults, overflow } from "./faults.js";
