// Keeps typed keys in their field, and leaves the field afterwards.
globalThis.axsnapActions.extend("typing", (actions) => {
  const { focused, inside, isSeen, kind, outwards, pause, rect, within } = actions;
  const KEY_EVENTS = ["keydown", "keypress", "beforeinput"];

  /** The field that keys may reach, while text is typed. */
  let guard = null;
  /** Fields that the page gave the focus, such as an inline editor. Leaving one may cancel it. */
  const fleeting = new WeakSet();

  /** The fields that were typed in, and the one whose suggestions the reply is to show. */
  const typed = new WeakSet();
  let suggesting = null;

  /** A part of an editor has the focus when the editor has. */
  const hasFocus = (field) =>
    within(field, focused(field)) ||
    (field.isContentEditable && focused(field).isContentEditable && within(focused(field), field));

  function block(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function stopStray(event) {
    if (!event.isTrusted || hasFocus(guard.field)) return;
    guard.strayed = true;
    block(event);
  }

  /** The row of short boxes that a field is one of, as for a one-time code. */
  function boxes(field) {
    const isShort = (it) =>
      it.localName === "input" &&
      kind(it) === "text" &&
      (it.maxLength > 0 ? it.maxLength <= 6 : rect(it).width <= 80) &&
      Math.abs(rect(it).top - rect(field).top) < 8 &&
      isSeen(it);
    if (!isShort(field)) return [];
    const rows = [...outwards(field)].slice(1, 5).map((it) => inside(it).filter(isShort));
    return rows.reduce(
      (longest, row) => (row.length > Math.max(longest.length, 1) ? row : longest),
      [],
    );
  }

  function unguard() {
    for (const type of KEY_EVENTS) removeEventListener(type, stopStray, true);
    removeEventListener("submit", block, true);
    guard = null;
  }

  return {
    boxes,
    unguard,
    hasFocus,
    isFleeting: (field) => fleeting.has(field),

    wasTyped: (field) => typed.has(field) && !actions.onlyFilters(field),
    hasPassedOn: (field) =>
      !hasFocus(field) &&
      focused(field).localName === "input" &&
      within(actions.frameOf(field).parentElement?.parentElement, focused(field)),

    noteSuggestions(field) {
      suggesting = field;
    },

    /** Notes who gave the field the focus, before anything is done to it. */
    noteFocus(field) {
      suggesting = null;
      typed.delete(field);
      if (hasFocus(field) && !actions.entered.has(field)) fleeting.add(field);
      else fleeting.delete(field);
      if (!fleeting.has(field)) actions.entered.add(field);
    },

    /** Focuses a field, selects its text and keeps keys from all others. */
    async enter(field) {
      unguard();
      if (!actions.focus(field)) return false;
      typed.add(field);
      // Masks place the caret in a timer.
      await pause(0);
      await pause(0);
      if (hasFocus(field)) field.select?.();
      guard = { field, strayed: false, boxes: boxes(field) };
      for (const type of KEY_EVENTS) addEventListener(type, stopStray, true);
      return true;
    },

    /** Keeps Enter from submitting the form, until the guard ends. */
    holdSubmit: () => addEventListener("submit", block, true),

    /** What to do with the next key: "type" it, "skip" it, or start again as the focus is "lost". */
    async nextKey(_, key, isFirst) {
      if (guard.strayed) return "lost";
      const next = guard.boxes[guard.boxes.indexOf(guard.field) + 1];
      if (guard.boxes.length && !isFirst) {
        await pause(20);
        const isCode = guard.boxes.length > 3 && guard.boxes.every((it) => it.maxLength === 1);
        if (next && isCode && guard.field.value) next.focus();
        if (next && hasFocus(next)) {
          if (!/[\p{L}\p{N}]/u.test(key)) return "skip";
          guard.field = next;
          next.select();
        }
      }
      // A page may swap a field for its twin as it is entered.
      const active = focused(document.documentElement);
      if (!guard.field.isConnected && kind(active) === "text") guard.field = active;
      if (hasFocus(guard.field)) return "type";
      // A full field that passes the focus on takes no more, which the check of its value tells.
      return guard.field.value?.length === guard.field.maxLength ? "skip" : "lost";
    },

    hasStrayed: () => guard.strayed,

    /** The text of a field and of the boxes after it. */
    joined(field) {
      const row = boxes(field);
      const values = row.slice(row.indexOf(field)).map((it) => it.value);
      return values.map((_, at) => values.slice(0, at + 1).join(""));
    },

    /** Takes the focus from a field, so that the page commits it. */
    leave(field, next) {
      const active = focused(field);
      const parts = [field, ...boxes(field), ...actions.segments(field)];
      if (
        !parts.some(hasFocus) ||
        !(kind(active) === "text" || active.editContext || parts.length > 1)
      )
        return;
      if (fleeting.has(field) && !actions.submitter(field)?.disabled) return;
      if (
        next === "nothing" &&
        (suggesting === field || (field.localName === "input" && actions.isSearch(field)))
      )
        return;
      // Enter commits too, and outside a form leaving may already be what sends the text.
      if (next === "submit" && !field.form) return;
      active.blur();
      actions.left = active;
    },
  };
});
