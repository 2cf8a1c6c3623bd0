// Turns what callers pass into what the engines take: bytes, strings, and options as JSON.

import { AxsnapError, messageOf } from "./error.js";

const encoder = new TextEncoder();

/** One byte more than any limit allows: enough to be refused, and little enough for WebAssembly. */
const MOST_BYTES = 2 ** 30 + 1;

export function inputBytes(input: unknown): Uint8Array {
  if (typeof input === "string") return encoder.encode(input);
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
    return encoder.encode(JSON.stringify(slim(input)));
  } catch (cause) {
    const message = `the input cannot be written as JSON: ${messageOf(cause)}`;
    throw new AxsnapError("INVALID_INPUT", message, { cause });
  }
}

type Members = Record<string, unknown>;

function isObject(value: unknown): value is Members {
  return typeof value === "object" && value !== null;
}

/**
 * Over half of an accessibility reply tells how Chromium computed it. Writing JSON is the main cost
 * of a parsed input, so those parts are left out. Any other object stays as it is.
 */
function slim(reply: unknown): unknown {
  if (Array.isArray(reply)) return reply.map(slimNode);
  if (!isObject(reply) || "axsnap" in reply) return reply;
  if (Array.isArray(reply.nodes)) return { ...reply, nodes: reply.nodes.map(slimNode) };
  return isObject(reply.result) ? { ...reply, result: slim(reply.result) } : reply;
}

function slimNode(node: unknown): unknown {
  if (!isObject(node) || !isObject(node.role)) return node;
  // In Chromium's order, which the engine reads fastest.
  return {
    nodeId: node.nodeId,
    ignored: node.ignored,
    role: node.role.value,
    name: isObject(node.name) ? slimName(node.name) : node.name,
    description: node.description,
    properties: node.properties,
    parentId: node.parentId,
    childIds: node.childIds,
    backendDOMNodeId: node.backendDOMNodeId,
    value: node.value,
    frameId: node.frameId,
  };
}

/** A name's sources matter only where they hold a field's placeholder. */
function slimName(name: Members): unknown {
  const isPlaceholder = (source: unknown): boolean =>
    isObject(source) && source.type === "placeholder";
  return Array.isArray(name.sources) && name.sources.some(isPlaceholder) ? name : name.value;
}

export function stringArgument(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw new AxsnapError("INVALID_ARGUMENT", `${name} must be a string, not ${kindOf(value)}`);
}

export function optionsJson(options: unknown): string {
  if (options === undefined || options === null) return "{}";
  if (kindOf(options) !== "Object") {
    throw new AxsnapError("INVALID_ARGUMENT", `options must be an object, not ${kindOf(options)}`);
  }
  return JSON.stringify(options, (name, value: unknown) => {
    // JSON would drop these or make them null, and a mistake would pass as "no limit".
    const isLost =
      ["bigint", "function", "symbol"].includes(typeof value) ||
      (typeof value === "number" && !Number.isFinite(value));
    if (!isLost) return value;
    const found = typeof value === "number" ? value : `a ${typeof value}`;
    throw new AxsnapError("INVALID_ARGUMENT", `option ${name} cannot be ${found}`);
  });
}

function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
