// Writes the nodes of a parsed accessibility reply as JSON bytes, less what the engine would skip.
//
// This is the main cost of reading what Playwright and Puppeteer hand over. Writing the bytes here
// takes under half the time of `JSON.stringify` on trimmed copies of the nodes.

import type { Facts } from "./engine.js";

type Members = Record<string, unknown>;

const encoder = new TextEncoder();
const [QUOTE, BACKSLASH, COMMA, BRACE] = [0x22, 0x5c, 0x2c, 0x7d];
const BYTES_PER_NODE = 160;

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
  length = 0;
  readonly facts: Facts;

  constructor(size: number, facts: Facts) {
    this.bytes = new Uint8Array(size);
    this.facts = facts;
  }

  node(node: Members, role: unknown): void {
    this.plain('{"nodeId":');
    this.value(node.nodeId);
    if (typeof node.ignored === "boolean" && role !== this.facts.unreadRole) {
      this.plain(node.ignored ? ',"ignored":true' : ',"ignored":false');
    }
    this.plain(',"role":');
    this.value(role);
    if (role !== this.facts.unreadRole) for (const key in node) this.member(key, node[key]);
    this.byte(BRACE);
  }

  member(key: string, value: unknown): void {
    switch (key) {
      case "nodeId":
      case "role":
        return;
      case "name":
        this.plain(',"name":');
        this.value(isObject(value) && !this.hasKeptSource(value.sources) ? value.value : value);
        return;
      case "properties":
        if (!Array.isArray(value)) break;
        if (value.length > 0) this.properties(value);
        return;
      case "childIds":
        if (!Array.isArray(value)) break;
        this.plain(',"childIds":[');
        for (const id of value) {
          this.value(id);
          this.byte(COMMA);
        }
        this.close("]");
        return;
      case "backendDOMNodeId":
        this.plain(',"backendDOMNodeId":');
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
    this.plain(',"properties":[');
    for (const property of properties) {
      if (isObject(property) && isObject(property.value)) {
        this.plain('{"name":');
        this.value(property.name);
        this.plain(',"value":');
        this.value(property.value.value);
        this.byte(BRACE);
      } else this.value(property);
      this.byte(COMMA);
    }
    this.close("]");
  }

  value(value: unknown): void {
    if (typeof value === "string") this.string(value);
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
      this.bytes = larger;
    }
    return this.bytes;
  }
}
