// Turns what callers pass into what the engines take: bytes, strings, and options as JSON.

import type { Facts } from "./engine.js";
import { AxsnapError, messageOf } from "./error.js";
import { isObject, nodesBytes } from "./nodes.js";

const encoder = new TextEncoder();

/** One byte more than any limit allows: enough to be refused, and little enough for WebAssembly. */
const MOST_BYTES = 2 ** 30 + 1;

/** Playwright's aria text of a blank page is "". No bytes at all are more likely a lost file. */
const BLANK_PAGE = "- document";

/** Given the engine's `facts`, this leaves out of a parsed reply what the engine would skip. */
export function inputBytes(input: unknown, facts?: () => Facts): Uint8Array {
  if (typeof input === "string") return encoder.encode(input || BLANK_PAGE);
  if (ArrayBuffer.isView(input)) {
    return new Uint8Array(input.buffer, input.byteOffset, Math.min(input.byteLength, MOST_BYTES));
  }
  const kind = kindOf(input);
  if (kind === "ArrayBuffer" || kind === "SharedArrayBuffer") {
    return inputBytes(new Uint8Array(input as ArrayBuffer));
  }
  if (kind !== "Object" && kind !== "Array") {
    const advice =
      kind === "Promise" ? "await it first" : "pass a string, bytes or a parsed object";
    throw new AxsnapError("INVALID_INPUT", `the input is of type ${kind}; ${advice}`);
  }
  try {
    const nodes = nodesOf(input);
    return nodes && facts ? nodesBytes(nodes, facts()) : encoder.encode(JSON.stringify(input));
  } catch (cause) {
    const message = `the input cannot be written as JSON: ${messageOf(cause)}`;
    throw new AxsnapError("INVALID_INPUT", message, { cause });
  }
}

/** The nodes of an accessibility reply that holds nothing else. */
function nodesOf(reply: unknown): unknown[] | undefined {
  if (Array.isArray(reply)) return isObject(reply[0]?.role) ? reply : undefined;
  if (!isObject(reply)) return undefined;
  const [only, ...others] = Object.keys(reply).filter((key) => key !== "id" && key !== "sessionId");
  if (others.length > 0) return undefined;
  return only === "nodes" || only === "result" ? nodesOf(reply[only]) : undefined;
}

export function stringArgument(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw new AxsnapError("INVALID_ARGUMENT", `${name} must be a string, not ${kindOf(value)}`);
}

/** A `null` option counts as not given. */
export function optionsJson(options: unknown): string {
  if (options === undefined || options === null) return "{}";
  if (kindOf(options) !== "Object") {
    throw new AxsnapError("INVALID_ARGUMENT", `options must be an object, not ${kindOf(options)}`);
  }
  return JSON.stringify(options, (name, value: unknown) => {
    if (value === null) return undefined;
    // JSON would drop these or make them null, and a mistake would pass as "no limit".
    const isLost =
      ["bigint", "function", "symbol"].includes(typeof value) ||
      (typeof value === "number" && !Number.isFinite(value));
    if (!isLost) return value;
    const found = typeof value === "number" ? value : `a ${typeof value}`;
    throw new AxsnapError("INVALID_ARGUMENT", `option ${name} cannot be ${found}`);
  });
}

/** A model or a page can cut a string inside a character, which the engine's JSON reader refuses. */
export function wellFormedJson(value: unknown): string {
  return JSON.stringify(value, (_name, member: unknown) =>
    typeof member === "string" ? member.replace(/\p{Surrogate}/gu, "\ufffd") : member,
  );
}

function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
