// What the native addon and the WebAssembly module both export. Options cross as JSON text.

import type { Element, Encoding, Stats, View } from "./types.js";

export type ViewData = Omit<View, "tokens">;

export interface EngineSnapshot {
  summary(): { title: string; url: string; stats: Stats };
  render(options: string): ViewData;
  outline(options: string): ViewData;
  find(query: string, options: string): ViewData;
  diff(later: EngineSnapshot, options: string): ViewData;
  resolve(ref: string): Element;
  toBytes(): Uint8Array;
  /** Releases the memory now. The object cannot be used again. */
  free(): void;
}

export interface EngineObserver {
  observe(page: EngineSnapshot): ViewData;
  track(page: EngineSnapshot): EngineSnapshot;
  show(): ViewData;
  find(query: string, options: string): ViewData;
  snapshot(): EngineSnapshot | null | undefined;
}

/** A CDP call for the page's own session, or for that of the out-of-process frame `target`. */
export interface CdpRequest {
  id: number;
  target: string | null;
  method: string;
  params: object;
}

/** A node, and the session in which its id is valid. */
export interface NodeAddress {
  target: string | null;
  backendNodeId: number;
}

export interface EngineReader {
  start(): void;
  /** The next batch, a `CdpRequest[]` as JSON. Empty when the read is complete. */
  requests(): string;
  reply(id: number, json: Uint8Array): void;
  fail(id: number, message: string): void;
  finish(): EngineSnapshot;
  capture(): Uint8Array;
  /** A frame's session, and the `<iframe>` elements around it, innermost first. */
  frame(frameId: string): { target: string | null; owners: NodeAddress[] } | null;
}

export interface Engine {
  countTokens(text: string, encoding: string): number;
  parse(input: Uint8Array, limits: string): EngineSnapshot;
  /** Only the addon has threads. */
  parseAsync?(input: Uint8Array, limits: string): Promise<EngineSnapshot>;
  Observer: new (options: string) => EngineObserver;
  PageReader: new (options: string) => EngineReader;
}

export interface WasmEngine extends Engine {
  loadVocabulary(encoding: string, file: Uint8Array): void;
}

/** How an entry point gets at its engine. */
export interface Host {
  /** Throws if the engine is not loaded. */
  engine(): Engine;
  /** Present where a missing vocabulary can be loaded on the spot. */
  loadVocabulary?(encoding: Encoding): void;
}
