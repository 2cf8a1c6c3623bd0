/**
 * Runs after the settling script, and gives its look. With `isLast`, it then watches afresh.
 *
 * A host may give up on a slow answer, so messages are repeated until the last look.
 */
export function look(isLast) {
  globalThis.axsnapWait ??= { messages: [], isNewDocument: true };
  const wait = globalThis.axsnapWait;
  const look = globalThis.axsnapSettle.look();
  look.messages = wait.messages = [...wait.messages, ...look.messages].slice(-20);
  // For a host that passes on no events. A document that never ends is waited for once.
  look.busy ||= wait.isNewDocument && document.readyState !== "complete";
  if (isLast) {
    globalThis.axsnapWait = { messages: [] };
    globalThis.axsnapSettle.watch();
  }
  // A lone surrogate would make the whole answer unreadable.
  const mend = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  return JSON.stringify(look, mend);
}
