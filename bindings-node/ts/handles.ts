// Takes Playwright's or Puppeteer's handle of an element that the engine has left in the page.

import { EXPIRED, within } from "./carrier.js";
import { AxsnapError, messageOf } from "./error.js";
import type { Reach } from "./tab.js";

/** The parts of an element handle that both libraries have. */
interface Handle {
  contentFrame(): Promise<Frame | null>;
  evaluate(ask: (node: { isConnected: boolean }) => boolean): Promise<boolean>;
  dispose(): Promise<void>;
}

export interface Frame {
  evaluateHandle(take: (key: string) => unknown, key: string): Promise<{ asElement(): unknown }>;
}

type Action = (...args: unknown[]) => Promise<unknown>;

/** The methods of either library that need their element to be in the page. */
const ACTIONS = `check click dblclick fill focus hover press screenshot scrollIntoView
  select selectOption selectText setChecked setInputFiles tap type uncheck uploadFile`;
/** How they refuse one that has left it, before they have done anything. */
const REFUSAL = /not attached to the DOM|detached from document|not clickable or not an Element/;

/** A handle whose actions follow its ref when a re-render replaces the element. */
export async function holdElement(
  mainFrame: () => Frame,
  target: string,
  reach: Reach,
  timeout: number,
): Promise<unknown> {
  async function fetchHandle(target: string, deadline: number): Promise<[Handle, string]> {
    const want = { handle: `axsnap-${crypto.randomUUID()}` };
    for (;;) {
      const [handle, ref] = await reach(target, want, async ({ keys, target }) => {
        const taking = take(mainFrame(), keys).catch(() => null);
        return [await within(timeout, taking), target] as const;
      });
      if (handle && handle !== EXPIRED) return [handle, ref];
      if (performance.now() < deadline) continue;
      const message = `cannot reach the element of ${ref}: the page keeps replacing it, or is busy`;
      throw new AxsnapError("CAPTURE_FAILED", message);
    }
  }

  const [first, ref] = await fetchHandle(target, performance.now() + timeout);
  const methods = Object.getPrototypeOf(first) as Record<string, Action>;

  async function act(action: Action, args: unknown[]): Promise<unknown> {
    const deadline = performance.now() + timeout;
    const renew = async () => (await fetchHandle(ref, deadline))[0];
    for (let handle = (await hasLeft(first)) ? await renew() : first; ; handle = await renew()) {
      try {
        return await action.apply(handle, args);
      } catch (error) {
        const mayRetry = REFUSAL.test(messageOf(error)) && performance.now() < deadline;
        if (!mayRetry || !(await hasLeft(handle))) throw error;
      } finally {
        if (handle !== first) handle.dispose().catch(() => {});
      }
    }
  }

  for (const name of ACTIONS.split(/\s+/)) {
    const action = methods[name];
    if (!action) continue;
    const value: Action = (...args) => act(action, args);
    Object.defineProperty(first, name, { value, configurable: true, writable: true });
  }
  return first;
}

/** False also if that cannot be asked, so that the library says what is wrong. */
function hasLeft(handle: Handle): Promise<boolean> {
  return handle.evaluate((node) => !node.isConnected).catch(() => false);
}

/** Each key but the last gives an `iframe`, in which the next one lies. */
async function take(frame: Frame, [key = "", ...inner]: string[]): Promise<Handle | null> {
  const taken = await frame.evaluateHandle((name) => Reflect.get(globalThis, name)(), key);
  const element = taken.asElement() as Handle | null;
  if (!element || inner.length === 0) return element;
  const content = await element.contentFrame().finally(() => element.dispose());
  return content && take(content, inner);
}
