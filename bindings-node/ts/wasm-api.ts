// What the two forms of `axsnap/wasm` share: loading the engine's vocabularies.

import type { WasmEngine } from "./engine.js";
import { AxsnapError, fromEngine, messageOf } from "./error.js";
import { inputBytes } from "./input.js";

/** A file's address, its response, or its bytes. */
export type Source = string | URL | Response | ArrayBuffer | Uint8Array;
export type Vocabulary = "o200k" | "cl100k";

export function checkVocabulary(encoding: unknown): void {
  if (encoding === "o200k" || encoding === "cl100k") return;
  const message = `there is no vocabulary named ${String(encoding)}; use o200k or cl100k`;
  throw new AxsnapError("INVALID_ARGUMENT", message);
}

export async function loadVocabularyFrom(
  engine: WasmEngine,
  encoding: Vocabulary,
  source: Source,
): Promise<void> {
  let file: Uint8Array;
  try {
    file = await unzip(await read(source));
  } catch (cause) {
    const message = `cannot load the ${encoding} vocabulary: ${messageOf(cause)}`;
    throw new AxsnapError("MISSING_VOCABULARY", message, { cause });
  }
  try {
    engine.loadVocabulary(encoding, file);
  } catch (thrown) {
    throw fromEngine(thrown);
  }
}

async function read(source: Source): Promise<Uint8Array> {
  if (typeof source === "string" || source instanceof URL) return read(await fetch(source));
  if (!(source instanceof Response)) return inputBytes(source);
  if (!source.ok) throw new Error(`${source.url} answered with status ${source.status}`);
  return new Uint8Array(await source.arrayBuffer());
}

/** The files ship gzipped, as servers seldom compress an unknown type. One may have undone that. */
async function unzip(bytes: Uint8Array): Promise<Uint8Array> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const zipped = new Blob([bytes as Uint8Array<ArrayBuffer>]).stream();
  return read(new Response(zipped.pipeThrough(new DecompressionStream("gzip"))));
}
