// Writes the nodes of a parsed accessibility reply as JSON bytes, less what the engine would skip.
//
// This is the main cost of reading what Playwright and Puppeteer hand over. Writing the bytes here
// takes under half the time of `JSON.stringify` on trimmed copies of the nodes.

import type { Facts } from "./engine.js";

type Members = Record<string, unknown>;

const encoder = new TextEncoder();
const [QUOTE, BACKSLASH, COMMA, BRACE] = [0x22, 0x5c, 0x2c, 0x7d];
const ZERO = 0x30;
const BYTES_PER_NODE = 160;

/** Up to 24 bytes of ASCII, as six words that are written at once. */
function phrase(text: string) {
  const view = new DataView(encoder.encode(text.padEnd(PHRASE)).buffer);
  return { length: text.length, words: [0, 4, 8, 12, 16, 20].map((at) => view.getInt32(at, true)) };
}

type Phrase = ReturnType<typeof phrase>;

const PHRASE = 24;
const NODE_ID = phrase('{"nodeId":');
const ROLE = phrase(',"role":');
const IGNORED_ROLE = phrase(',"ignored":true,"role":');
const SHOWN_ROLE = phrase(',"ignored":false,"role":');
const NAME = phrase(',"name":');
const CHILD_IDS = phrase(',"childIds":[');
const BACKEND_ID = phrase(',"backendDOMNodeId":');
const PROPERTIES = phrase(',"properties":[');
const PROPERTY = phrase('{"name":');
const VALUE = phrase(',"value":');

export function isObject(value: unknown): value is Members {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The JSON of `{ nodes }`. */
export function nodesBytes(nodes: readonly unknown[], facts: Facts): Uint8Array {
  const writer = new Writer(nodes.length * BYTES_PER_NODE, facts);
  writer.plain('{"nodes":[');
  for (const node of nodes) {
    if (isObject(node) && isObject(node.role)) writer.node(node, node.role.value);
    else writer.value(node);
    writer.byte(COMMA);
  }
  writer.close("]}");
  return writer.bytes.subarray(0, writer.length);
}

class Writer {
  bytes: Uint8Array;
  view: DataView;
  length = 0;
  readonly facts: Facts;

  constructor(size: number, facts: Facts) {
    this.bytes = new Uint8Array(size);
    this.view = new DataView(this.bytes.buffer);
    this.facts = facts;
  }

  node(node: Members, role: unknown): void {
    this.phrase(NODE_ID);
    this.value(node.nodeId);
    const isRead = role !== this.facts.unreadRole;
    if (!isRead || typeof node.ignored !== "boolean") this.phrase(ROLE);
    else this.phrase(node.ignored ? IGNORED_ROLE : SHOWN_ROLE);
    this.value(role);
    if (isRead) for (const key in node) this.member(key, node[key]);
    this.byte(BRACE);
  }

  member(key: string, value: unknown): void {
    switch (key) {
      case "nodeId":
      case "role":
        return;
      case "name":
        this.phrase(NAME);
        this.value(isObject(value) && !this.hasKeptSource(value.sources) ? value.value : value);
        return;
      case "properties":
        if (!Array.isArray(value)) break;
        if (value.length > 0) this.properties(value);
        return;
      case "childIds":
        if (!Array.isArray(value)) break;
        this.phrase(CHILD_IDS);
        for (const id of value) {
          this.value(id);
          this.byte(COMMA);
        }
        this.close("]");
        return;
      case "backendDOMNodeId":
        this.phrase(BACKEND_ID);
        this.value(value);
        return;
      case "ignored":
        if (typeof value === "boolean") return;
    }
    if (value === undefined || this.facts.unreadMembers.includes(key)) return;
    this.byte(COMMA);
    this.string(key);
    this.plain(":");
    this.value(value);
  }

  hasKeptSource(sources: unknown): boolean {
    return Array.isArray(sources) && sources.some((it) => it?.type === this.facts.keptSource);
  }

  properties(properties: unknown[]): void {
    this.phrase(PROPERTIES);
    for (const property of properties) {
      if (isObject(property) && isObject(property.value)) {
        this.phrase(PROPERTY);
        this.value(property.name);
        this.phrase(VALUE);
        this.value(property.value.value);
        this.byte(BRACE);
      } else this.value(property);
      this.byte(COMMA);
    }
    this.close("]");
  }

  value(value: unknown): void {
    if (typeof value === "string") this.string(value);
    else if (typeof value === "number" && value > 0 && value === (value | 0)) this.natural(value);
    else if (typeof value === "boolean" || Number.isFinite(value)) this.plain(`${value}`);
    else this.encoded(JSON.stringify(value) ?? "null");
  }

  string(text: string): void {
    const bytes = this.room(text.length + 2);
    let at = this.length;
    bytes[at++] = QUOTE;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit < 0x20 || unit > 0x7e || unit === QUOTE || unit === BACKSLASH) {
        this.encoded(JSON.stringify(text));
        return;
      }
      bytes[at++] = unit;
    }
    bytes[at++] = QUOTE;
    this.length = at;
  }

  encoded(json: string): void {
    const rest = this.room(3 * json.length).subarray(this.length);
    this.length += encoder.encodeInto(json, rest).written;
  }

  natural(value: number): void {
    const bytes = this.room(10);
    for (let rest = value; rest > 0; rest = (rest / 10) | 0) this.length++;
    for (let at = this.length, rest = value; rest > 0; rest = (rest / 10) | 0) {
      bytes[--at] = ZERO + (rest % 10);
    }
  }

  phrase({ length, words }: Phrase): void {
    this.room(PHRASE);
    const { view, length: start } = this;
    for (let at = 0; at < length; at += 4) view.setInt32(start + at, words[at >> 2] ?? 0, true);
    this.length = start + length;
  }

  /** Takes ASCII. */
  plain(text: string): void {
    const bytes = this.room(text.length);
    const start = this.length;
    for (let index = 0; index < text.length; index++) bytes[start + index] = text.charCodeAt(index);
    this.length += text.length;
  }

  byte(byte: number): void {
    this.room(1)[this.length++] = byte;
  }

  /** Ends a list, whose last comma goes. */
  close(brackets: string): void {
    if (this.bytes[this.length - 1] === COMMA) this.length--;
    this.plain(brackets);
  }

  room(wanted: number): Uint8Array {
    if (this.length + wanted > this.bytes.length) {
      const larger = new Uint8Array(2 * this.length + wanted);
      larger.set(this.bytes.subarray(0, this.length));
      [this.bytes, this.view] = [larger, new DataView(larger.buffer)];
    }
    return this.bytes;
  }
}
