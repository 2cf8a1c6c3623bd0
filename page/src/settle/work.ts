// What the tracker in the page's own world says of the work that is under way.

import { isVisible } from "../dom/sight.js";
import { BUSY, isBusy } from "../dom/signs.js";
import { askTracker, Work } from "../work/report.js";

/** A page with more elements, characters or fields than these has had its first render. */
const BARE = { elements: 300, characters: 200, fields: 1 };

/** A polling interval that has changed nothing for this many milliseconds is no work. */
const IDLE_POLLING = 250;
/** One that does change the page is waited for this long. */
const LONGEST_POLLING = 1100;

/** The parts of a look that tell of scheduled work. */
export interface WorkSigns {
  working: boolean;
  overdue: boolean;
}

/** Lets the page's ports take a message each, so that a computation in slices shows itself. */
export async function passTurn(): Promise<void> {
  // Where no script runs, no callback does.
  if (askTracker(Infinity) === undefined) return;
  const { port1, port2 } = new MessageChannel();
  for (let turn = 0; turn < 2; turn++) {
    await new Promise((done) => {
      port1.onmessage = done;
      port2.postMessage(0);
    });
  }
  port1.close();
}

/** The text of a page that has not had its first render. */
function bareText(): string | undefined {
  const content = document.querySelector("main") ?? document.body;
  if (!content) return "";
  if (content.getElementsByTagName("*")[BARE.elements]) return;
  const fields = [...content.querySelectorAll("input,select,textarea")].filter(isVisible);
  if (fields.length > BARE.fields) return;
  // biome-ignore lint/performance/useDomNodeTextContent: scripts and styles are no content
  const text = content.innerText;
  return text.length < BARE.characters ? text : undefined;
}

/** Whether a scripted page has no more to say than a few words such as "Loading…". */
export const saysOnlyLoading = (): boolean =>
  /^.{0,30}(\.\.\.|…)$/.test(bareText()?.trim() ?? "") && document.scripts.length > 0;

/** The work of an action that began at `since`, or with 0 that of the document's load. */
export function workSigns(since: number, turnBegan: number, changed = -Infinity): WorkSigns {
  let work = askTracker(since, turnBegan) ?? 0;
  const now = performance.now();
  if (work & Work.polling && now - changed < IDLE_POLLING) {
    work |= now - since < LONGEST_POLLING ? Work.awaited : Work.overdue;
  }
  // Most sites set timers as they load, for things that nobody waits for.
  if (since === 0 && work) {
    const awaited = bareText() === undefined ? (askTracker(Infinity) ?? 0) : work;
    work = (work & Work.computing) | (awaited & Work.awaited);
  }
  return { working: !!(work & (Work.awaited | Work.computing)), overdue: !!(work & Work.overdue) };
}

/** Whether the page may soon change by itself. One that was not tracked always may. */
export function mayChange(since: number): boolean {
  const work = askTracker(since) ?? Work.expected;
  return !!(work & Work.expected) || [...document.querySelectorAll(BUSY)].some(isBusy);
}
