// Tells whether a page has work under way that its DOM does not show.
//
// All worlds of a document draw the ids of timers and of frame and idle callbacks from the same
// counters. So a gap in our own ids shows that the page has scheduled something, with no patching.

import { askTracker, Work } from "../work/report.js";

/** What was scheduled this many milliseconds before an action may still carry its effect. */
const RECENT = 100;
/** A tab that draws no frame in this long is not waited for. */
const LONGEST_FRAME = 50;

const nothing = () => {};
/** The sum of the latest timer and idle ids, if the page has drawn none since they were read. */
let ids = 0;
let ownFrame = 0;
let readAt = -Infinity;
let scheduledAt = -Infinity;
let since = 0;

function read(): boolean {
  const timer = setTimeout(nothing);
  const idle = requestIdleCallback(nothing);
  clearTimeout(timer);
  cancelIdleCallback(idle);
  const hasGap = timer + idle !== ids + 2;
  [ids, readAt] = [timer + idle, performance.now()];
  return hasGap;
}

function hasScheduled(): boolean {
  if (read()) scheduledAt = readAt;
  return scheduledAt >= since;
}

/** A timer of ours, which does not count as the page's. */
export function later(work: () => void, milliseconds: number): number {
  ids++;
  return setTimeout(work, milliseconds);
}

/** Waits until the page has run the tasks that it has queued. */
export const drainTasks = (): Promise<void> =>
  scheduler.postTask(nothing, { priority: "background" });

/** Waits for all queued tasks, and says whether the page has asked for another frame. */
async function wantsNextFrame(awaitsFrame: boolean): Promise<boolean> {
  if (awaitsFrame) {
    await new Promise((done) => {
      ownFrame = requestAnimationFrame(done);
    });
  }
  await drainTasks();
  const before = ownFrame;
  ownFrame = requestAnimationFrame(nothing);
  cancelAnimationFrame(ownFrame);
  return ownFrame !== before + 1;
}

/** Other windows, a service worker and storage all answer without a timer or a request. */
async function hasHelpers(): Promise<boolean> {
  if (frames.length || parent !== window || opener || navigator.serviceWorker?.controller) {
    return true;
  }
  const stores = await Promise.all([indexedDB.databases(), globalThis.caches?.keys() ?? []]);
  return stores.flat().length > 0;
}

/** Whether the tracker knows of all work that the page can have under way. */
export async function tracksAllWork(): Promise<boolean> {
  const isTracked = !((askTracker(Infinity) ?? Work.untracked) & Work.untracked);
  return isTracked && !(await hasHelpers().catch(() => true));
}

// Downloads and steps through the history go on in the browser.
globalThis.navigation?.addEventListener("navigate", () => {
  scheduledAt = performance.now();
});

/** Call it just before an action. */
export function beginAction(): void {
  since = performance.now() - RECENT;
  const isGapRecent = readAt >= since;
  if (read() && isGapRecent) scheduledAt = readAt;
}

/** Takes a frame to find out, unless the page `wasIdle` and has not changed, or plainly is not. */
export async function isIdle(wasIdle: boolean): Promise<boolean> {
  if (document.hidden || hasScheduled()) return false;
  const answers = Promise.all([hasHelpers(), wantsNextFrame(!wasIdle)]).catch(() => [true]);
  const tooLate = new Promise<boolean[]>((done) => later(() => done([true]), LONGEST_FRAME));
  const doubts = await Promise.race([answers, tooLate]);
  return !doubts.includes(true) && !hasScheduled();
}
