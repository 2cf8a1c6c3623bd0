// Tells when the DOM last changed, and whether the page shows that it is still at work.

import { EVERYTHING, isChange } from "../dom/mutations.js";
import { BUSY, isBusy, MESSAGES } from "../dom/signs.js";
import { shownText, tidy } from "../dom/text.js";
import { is, isElement, roots } from "../dom/tree.js";
import { askTracker } from "../work/report.js";
import { isAnimated } from "./animations.js";
import { type Messages, MOST_KEPT, messages, noteRegion, readRegions } from "./messages.js";
import { beginAction, isIdle } from "./pending.js";
import { mayChange, passTurn, saysOnlyLoading, type WorkSigns, workSigns } from "./work.js";

/** The binding by which a host that keeps a log of requests learns what to mask there. */
declare const axsnapPassword: ((password: string) => void) | undefined;

/** What `Look` in core/src/settle/settling.rs reads. */
export interface Look extends WorkSigns {
  /** Milliseconds since the last change, or null if there was none. */
  calm: number | null;
  busy: boolean;
  complaint: string | null;
  messages: Messages;
  idle?: boolean;
}

/** What has happened since just before an action. */
interface Watch {
  /** When it began, on the clock of animations. */
  since: number;
  /** The same on the clock of scripts, or 0 if the document's load is what is watched. */
  began: number;
  /** Whether the latest look found the action's work under way. */
  isWorking?: boolean;
  changed?: number;
  /** The change after which the latest look found the page idle, or 0 if there was none. */
  idleAfter?: number;
  /** When a canvas that is a widget appeared or took the focus. */
  drawn?: number;
  hasDisabled?: boolean;
  complaint?: () => string | null;
  /** Stands in for the observer while the document is parsed. */
  search?: () => void;
}

/** A node's latest changes that came with no long pause. */
interface Run {
  watch?: Watch;
  first: number;
  last: number;
  changes: number;
  isRestless?: boolean;
}

// A node that has changed this often, for this long and with no longer pause, changes by itself.
const RESTLESS = { changes: 5, span: 600, pause: 1200 };
/** How many milliseconds pass between searches of a whole document. */
const SEARCH_PAUSE = 100;
/** How many milliseconds the elements that describe a canvas may trail its picture. */
const DESCRIBING = 300;
/** An action that could not be watched from before is taken to be this many milliseconds old. */
const UNWATCHED = 200;
/** Work that began more than so many milliseconds ago has had its wait. */
const LONGEST_TAKEOVER = 4000;
const NO_WORK: WorkSigns = { working: false, overdue: false };
/** A canvas that takes the focus is a widget, and no mere picture. */
const DRAWN_WIDGET = "canvas[tabindex]";

const firstIn = (top: Element, css: string) => (top.matches(css) ? top : top.querySelector(css));
const newWatch = (began: number): Watch => ({
  since: Number(document.timeline.currentTime),
  began,
});

const runs = new WeakMap<Node, Run>();
const spinners = new Set<Element>();
/** A document does not list the animations in its shadow roots. */
let watchedRoots: (Document | ShadowRoot)[] = [document];
/** An action is watched more than once, and finding them takes milliseconds on a large page. */
let rootsFoundAt = -Infinity;
let current: Watch | undefined;

/** Counts a change of a node, and says whether it was changing by itself before this watch. */
function isRestless(node: Node, now: number): boolean {
  let run = runs.get(node);
  if (!run || now - run.last > RESTLESS.pause) {
    run = { watch: current, first: now, last: -1, changes: 0 };
    runs.set(node, run);
  }
  if (run.watch !== current) {
    run.isRestless ||= run.changes >= RESTLESS.changes && run.last - run.first >= RESTLESS.span;
    Object.assign(run, { watch: current, first: now, changes: 0 });
  }
  if (run.last !== now) run.changes++;
  run.last = now;
  return !!run.isRestless;
}

function noteSpinner(element: Element | null): void {
  if (element && spinners.size < MOST_KEPT) spinners.add(element);
}

const observer = new MutationObserver((records) => {
  const now = performance.now();
  for (const { target, addedNodes, attributeName } of records.filter(isChange)) {
    const element = isElement(target) ? target : target.parentElement;
    if (addedNodes.length) rootsFoundAt = -Infinity;
    if (isRestless(target, now) || !current) continue;
    current.changed = now;
    noteRegion(element?.closest(MESSAGES));
    if (attributeName === "aria-busy") noteSpinner(element);
    // Pages disable a control while they await work that may need no timer, such as a hash.
    current.hasDisabled ||= attributeName === "disabled" && element?.hasAttribute("disabled");
    for (const added of addedNodes) {
      if (!isElement(added)) continue;
      noteRegion(firstIn(added, MESSAGES));
      noteSpinner(firstIn(added, BUSY));
      if (current.drawn === undefined && firstIn(added, DRAWN_WIDGET)) current.drawn = now;
    }
  }
});

/** No mutation tells of drawing, so a canvas that is new or has the focus is given time. */
function awaitsDescription(watch: Watch): boolean {
  if (document.activeElement?.closest(DRAWN_WIDGET)) watch.drawn ??= performance.now();
  return watch.drawn !== undefined && performance.now() - watch.drawn < DESCRIBING;
}

/** The browser complains of a field in a bubble outside the page, and gives it the focus. */
function noteInvalid(event: Event): void {
  if (!current) return;
  const field = event.target as HTMLInputElement;
  const label = field.ariaLabel || tidy(shownText(field.labels?.[0]));
  const name = tidy(label || field.placeholder || field.name);
  current.changed = performance.now();
  current.complaint ??= () =>
    field.matches(":focus:invalid") ? `${name}: ${field.validationMessage}` : null;
}

function notePassword(field: Element): void {
  const isPassword = is(field, "input") && field.type === "password" && field.value;
  if (isPassword && typeof axsnapPassword === "function") axsnapPassword(field.value);
}

function observe(): void {
  if (performance.now() - rootsFoundAt > SEARCH_PAUSE) {
    [watchedRoots, rootsFoundAt] = [[...roots()], performance.now()];
  }
  for (const root of watchedRoots) {
    observer.observe(root, EVERYTHING);
    root.querySelectorAll("input[type=password]").forEach(notePassword);
  }
}

/** Hearing of each node from the parser slows a large page's load by a third, so this searches. */
function followParser(): Watch {
  const early = new WeakSet(document.querySelectorAll(BUSY));
  const search = () => {
    if (current) current.changed = performance.now();
    document.querySelectorAll(MESSAGES).forEach(noteRegion);
  };
  const finish = () => {
    if (current) current.search = undefined;
    rootsFoundAt = -Infinity;
    observe();
    search();
    readRegions();
    for (const it of document.querySelectorAll(BUSY)) if (!early.has(it)) noteSpinner(it);
  };
  addEventListener("readystatechange", finish, { capture: true, once: true });
  return { ...newWatch(0), changed: performance.now(), search };
}

addEventListener("invalid", noteInvalid, true);

function restart(): void {
  spinners.clear();
  beginAction();
  observe();
}

/** Starts to note changes afresh. Call it just before an action. */
export function watch(element?: Element): void {
  const now = performance.now();
  // A form is watched field by field, and its last wait takes over the work of the earlier ones.
  const earlier = current?.isWorking ? current.began : 0;
  current = newWatch(earlier && now - earlier < LONGEST_TAKEOVER ? earlier : now);
  askTracker(now);
  restart();
  if (element) observer.observe(element.getRootNode(), EVERYTHING);
}

/** With `isFirst`, or in a document that was not watched, it starts as if after a change. */
export async function look(isFirst = false): Promise<Look> {
  const turnBegan = performance.now();
  await passTurn();
  if (!current && document.readyState === "loading") current = followParser();
  else if (isFirst || !current) {
    const began = current ? turnBegan - UNWATCHED : 0;
    restart();
    current = { ...newWatch(began), changed: performance.now() };
  }
  const { since, changed, search } = current;
  if (performance.now() - (changed ?? Infinity) >= SEARCH_PAUSE) search?.();
  // Both questions have styles worked out. Before the sheets have come, that starts transitions.
  if (!search && isAnimated(watchedRoots, since)) current.changed = performance.now();
  const work = search ? NO_WORK : workSigns(current.began, turnBegan, current.changed);
  current.isWorking = work.working;
  const isLoading = !search && current.changed !== undefined && saysOnlyLoading();
  return {
    ...work,
    calm: current.changed === undefined ? null : performance.now() - current.changed,
    busy: isLoading || awaitsDescription(current) || [...spinners].some(isBusy),
    complaint: current.complaint?.() ?? null,
    messages: messages(),
  };
}

/** A look that also says whether nothing is pending, after an action that `watch` preceded. */
export async function lookAtRest(): Promise<Look> {
  const changed = current?.changed ?? 0;
  const hadNoWork = current !== undefined && (await isIdle(current.idleAfter === changed));
  const seen = await look();
  const idle = hadNoWork && (current?.changed ?? 0) === changed && !current?.hasDisabled;
  if (current) current.idleAfter = idle ? changed : undefined;
  return { ...seen, idle };
}

/** Whether an element that is missing may be on its way. */
export const hasPendingWork = (): boolean => mayChange(current?.began ?? 0);
