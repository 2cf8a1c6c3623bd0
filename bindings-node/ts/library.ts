// Drives a page through Playwright or Puppeteer, whose CDP sessions are objects and not ids.

import { within } from "./carrier.js";
import { AxsnapError, messageOf } from "./error.js";
import { type Frame, holdElement } from "./handles.js";
import type { Driver } from "./tab.js";

export interface Session {
  send(method: string, params?: object): Promise<unknown>;
  on(event: string, listener: (params: unknown) => void): unknown;
  detach(): Promise<void>;
}

/** What differs between the libraries. */
export interface Library {
  openPage(): Promise<Session>;
  openFrame(main: Session, target: string): Promise<Session>;
  mainFrame(): Frame;
}

/** Playwright waits for a page that is blocked. Its session then closes when the page goes on. */
const DETACH_LIMIT_MS = 5000;

export function driverOf<H>(library: Library): Driver<H> {
  let main: Session;
  /** By target, which stands in for the session's id. */
  const frames = new Map<string, Session>();
  return {
    async open() {
      main = await library.openPage().catch((cause: unknown) => {
        const message = `cannot open a CDP session, which needs an open page in Chromium: ${messageOf(cause)}`;
        throw new AxsnapError("CAPTURE_FAILED", message, { cause });
      });
    },

    on: (event, listener) => main.on(event, listener),

    async send(method, params, sessionId) {
      if (method === "Target.attachToTarget") {
        frames.set(params.targetId, await library.openFrame(main, params.targetId));
        return { sessionId: params.targetId };
      }
      if (method === "Target.detachFromTarget") {
        const session = frames.get(params.sessionId);
        frames.delete(params.sessionId);
        return session?.detach();
      }
      const session = sessionId ? frames.get(sessionId) : main;
      if (!session) throw new Error("the session is closed");
      return session.send(method, params);
    },

    element: (...args) => holdElement(library.mainFrame, ...args) as Promise<H>,

    async close(timeout) {
      // A session whose page is gone refuses, and is detached already.
      await within(Math.min(timeout, DETACH_LIMIT_MS), main.detach()).catch(() => {});
    },
  };
}
