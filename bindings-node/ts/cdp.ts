// `axsnap/cdp`.

import type { Send } from "./carrier.js";
import { AxsnapError } from "./error.js";
import {
  type Tab as AnyTab,
  attachTab,
  type AttachOptions as CommonOptions,
  type Listen,
} from "./tab.js";
import type { Element } from "./types.js";

export type { Listen, Send };

export interface AttachOptions extends CommonOptions {
  /** The tab's session, if `send` speaks to the whole browser. It is then passed with each call. */
  sessionId?: string | null | undefined;
  /** Subscribes to the tab's events. Without it, `settle` sees no request, dialog or pop-up. */
  on?: Listen | null | undefined;
}

/** A live element, as CDP knows it. */
export interface RemoteElement extends Element {
  /** For `Runtime.callFunctionOn` and the DOM's commands. It lasts until released, or a navigation. */
  readonly objectId: string;
  /** The session in which `objectId` and `backendNodeId` are valid, as `send` takes it. */
  readonly sessionId: string | undefined;
}

export type Tab = AnyTab<RemoteElement>;

/** Starts reading the tab that `send` speaks to. Keep the result for as long as the tab lives. */
export async function attach(send: Send, options?: AttachOptions): Promise<Tab> {
  if (typeof send !== "function") {
    const message = "attach needs a function send(method, params, sessionId)";
    throw new AxsnapError("INVALID_ARGUMENT", message);
  }
  const { sessionId, on, ...rest } = options ?? {};
  return attachTab<RemoteElement>(
    {
      send,
      sessionId,
      on,
      element: (target, reach) =>
        reach(target, "node", (it) => ({
          ...it.element,
          objectId: it.objectId,
          sessionId: it.sessionId ?? undefined,
        })),
    },
    rest,
  );
}
