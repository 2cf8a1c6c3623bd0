// `axsnap/playwright`.

import type { CDPSession, ElementHandle, Frame, Page } from "playwright-core";
import { driverOf, type Session } from "./library.js";
import { type Tab as AnyTab, type AttachOptions, attachTab } from "./tab.js";

export type { AttachOptions };
export type Tab = AnyTab<ElementHandle>;

/** Starts reading a Playwright page in Chromium. Keep the result for as long as the page lives. */
export function attach(page: Page, options?: AttachOptions): Promise<Tab> {
  const library = {
    openPage: async () => (await page.context().newCDPSession(page)) as Session,
    openFrame: frameOpener(page),
    mainFrame: () => page.mainFrame(),
  };
  return attachTab(driverOf<ElementHandle>(library), options);
}

/** Playwright opens sessions by frame and hides the frames' ids, so each session is asked for its own. */
function frameOpener(page: Page): (main: Session, target: string) => Promise<Session> {
  const targets = new WeakMap<Frame, string>();

  async function openIfTarget(frame: Frame, target: string): Promise<CDPSession> {
    // This throws for a frame in its parent's process.
    const session = await page.context().newCDPSession(frame);
    const { targetInfo } = await session.send("Target.getTargetInfo");
    targets.set(frame, targetInfo.targetId);
    if (targetInfo.targetId === target) return session;
    await session.detach();
    throw new Error("another frame");
  }

  return async (_main, target) => {
    const candidates = page
      .frames()
      .filter((frame) => frame.parentFrame() && (targets.get(frame) ?? target) === target);
    try {
      return (await Promise.any(candidates.map((frame) => openIfTarget(frame, target)))) as Session;
    } catch {
      throw new Error(`Playwright has no session for the frame ${target}`);
    }
  };
}
