// How our isolated world asks the tracker in the page's own world what work is under way.
//
// Only DOM events and primitive values cross between worlds. They go through `performance`, whose
// listeners outlive `document.open()`.

export const QUESTION = "axsnap-question";
export const ANSWER = "axsnap-answer";

/** Each is a bit of the tracker's answer. */
export const Work = {
  /** A timer, a frame callback or an answer of the browser that the action asked for is due. */
  awaited: 1,
  /** A computation that began with the action goes on in slices. */
  computing: 2,
  /** The action's work goes on for longer than is waited for. */
  overdue: 4,
  /** Something may change the page within a few seconds. */
  expected: 8,
  /** A rapid interval of the action's goes on. Many only watch something, such as the focus. */
  polling: 16,
  /** Scripts ran before the tracker, and may schedule work past it. */
  untracked: 32,
} as const;

/**
 * The work of an action that began at `since`, or undefined if the document has no tracker.
 * A computation counts if it has asked for a slice since `slicedSince`.
 */
export function askTracker(since: number, slicedSince = Infinity): number | undefined {
  let work: number | undefined;
  const listen = (event: Event) => {
    work = Number((event as CustomEvent).detail);
  };
  performance.addEventListener(ANSWER, listen);
  performance.dispatchEvent(new CustomEvent(QUESTION, { detail: `${since} ${slicedSince}` }));
  performance.removeEventListener(ANSWER, listen);
  return work;
}
