// The members of `axsnapSettle`, by which a host learns when a page has finished reacting.

export { carriedLook } from "./carried.js";
export { messages } from "./messages.js";
export { beginAction, drainTasks, tracksAllWork } from "./pending.js";
export { hasPendingWork, look, lookAtRest, watch } from "./watch.js";
