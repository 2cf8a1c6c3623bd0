// Finds Playwright's or Puppeteer's handle for a CDP node id.
//
// Neither library takes a foreign session's objects. So our session leaves the element on its
// frame's window under a random, hidden name, and the library takes it from there. Unlike a
// selector, this changes nothing in the DOM and reaches into closed shadow roots.

import { randomUUID } from "node:crypto";
import type { NodeAddress } from "./engine.js";
import type { Sessions } from "./sessions.js";

/** The parts of an element handle that both libraries have. */
export interface Handle {
  contentFrame(): Promise<Frame | null>;
  dispose(): Promise<void>;
}

export interface Frame {
  evaluateHandle(take: (key: string) => unknown, key: string): Promise<{ asElement(): unknown }>;
}

/** A ref may stand for text, the document or a pseudo-element; a handle needs an element. */
const LEAVE = `function (key) {
  const value = this.nodeType === 1 ? this
    : this.nodeType === 9 ? this.documentElement
    : this.element ?? this.parentElement ?? this.parentNode?.host;
  Object.defineProperty(globalThis, key, { value, configurable: true });
}`;

function take(key: string): unknown {
  const element: unknown = Reflect.get(globalThis, key);
  Reflect.deleteProperty(globalThis, key);
  return element;
}

/** `owners` are the `<iframe>` elements around the node, innermost first. */
export async function handleOf(
  sessions: Sessions,
  mainFrame: Frame,
  node: NodeAddress,
  owners: NodeAddress[],
): Promise<Handle> {
  let frame = mainFrame;
  for (const owner of owners.toReversed()) {
    const element = await handOver(sessions, frame, owner);
    const content = await element.contentFrame().finally(() => element.dispose());
    if (!content) throw new Error("its frame is gone");
    frame = content;
  }
  return handOver(sessions, frame, node);
}

async function handOver(sessions: Sessions, frame: Frame, node: NodeAddress): Promise<Handle> {
  const { target, backendNodeId } = node;
  const resolved = await sessions.send(target, "DOM.resolveNode", { backendNodeId });
  const { objectId } = (resolved as { object: { objectId: string } }).object;
  const key = `axsnap-${randomUUID()}`;
  const call = { objectId, functionDeclaration: LEAVE, arguments: [{ value: key }] };
  await Promise.all([
    sessions.send(target, "Runtime.callFunctionOn", call),
    sessions.send(target, "Runtime.releaseObject", { objectId }),
  ]);
  const element = (await frame.evaluateHandle(take, key)).asElement();
  if (!element) throw new Error("it is not in its frame's document");
  return element as Handle;
}
