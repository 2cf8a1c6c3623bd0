// The browser's own selects, and its inputs that take no typed text.
globalThis.axsnapActions.extend("native", ({ outwards, tidy }) => {
  function announce(element) {
    element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
  }

  const labelOf = (option) => tidy(option.label);
  const offered = (select) => [...select.options].filter((option) => !option.hidden);

  /** The option with this label: exactly, else in another case, else the one with this value. */
  function named(options, wanted) {
    const exact = tidy(wanted);
    return (
      options.find((option) => labelOf(option) === exact) ??
      options.find((option) => labelOf(option).toLowerCase() === exact.toLowerCase()) ??
      options.find((option) => option.value === wanted)
    );
  }

  /** Two lists with buttons between them, which move options from the first to the second. */
  function transferLists(select) {
    for (const group of select.multiple ? [...outwards(select)].slice(1, 5) : []) {
      const parts = [...group.querySelectorAll("select,button,a,input[type=button]")];
      const lists = parts.filter((it) => it.localName === "select");
      if (lists.length < 2) continue;
      const buttons = parts.indexOf(lists[1]) - parts.indexOf(lists[0]) - 1;
      const isPair = lists.length === 2 && lists.every((it) => it.multiple) && buttons >= 2;
      return isPair && !group.matches("form,body") ? lists : [];
    }
    return [];
  }

  function namesFor(select, wanted) {
    const options = [select, ...transferLists(select)].flatMap(offered);
    return select.multiple && !named(options, wanted)
      ? wanted.split("|").filter(Boolean)
      : [wanted];
  }

  /** For each list of a pair, the names that a double click has moved across. */
  const moved = new WeakMap();

  return {
    announce,

    /** Sets an input that cannot be typed into, unless it cannot hold the value. */
    set(input, value) {
      const trial = input.cloneNode();
      trial.value = value;
      if (trial.value.toLowerCase() !== value.toLowerCase().replace(" ", "t")) return null;
      input.focus();
      input.value = value;
      announce(input);
      return trial.value;
    },

    /** Chooses in a native select. A closed one has no boxes to click. */
    select(select, wanted) {
      const [options, names] = [offered(select), namesFor(select, wanted)];
      const chosen = names.map((name) => named(options, name));
      if (chosen.includes(undefined))
        return { missing: names[chosen.indexOf(undefined)], labels: options.map(labelOf) };
      const disabled = chosen.find((option) => option.matches(":disabled"));
      if (disabled) return { disabled: labelOf(disabled) };
      select.focus();
      for (const option of select.options) option.selected = chosen.includes(option);
      announce(select);
      return {};
    },

    /** The next option to move to the second list of a pair, if all the names are in the pair. */
    optionToMove(select, wanted) {
      const [from, to] = transferLists(select).map(offered);
      const names = to ? namesFor(select, wanted) : [];
      if (!names.every((name) => named([...from, ...to], name))) return undefined;
      const name = names.find((it) => !named(to, it));
      if (names.length && !name && !named(offered(select), names[0])) moved.set(select, wanted);
      return name && named(from, name);
    },

    /** Whether the first list of a pair has given all these options to the second. */
    hasMoved: (select, wanted) => moved.get(select) === wanted,

    /** What a native select holds, if that is not what was wanted. */
    selectedInstead(select, wanted) {
      const names = namesFor(select, wanted);
      const [, second] = transferLists(select);
      if (moved.get(select) === wanted && names.every((name) => named(offered(second), name)))
        return null;
      const held = [...select.selectedOptions];
      const kept = names.map((name) => named(held, name));
      const same = !kept.includes(undefined) && held.every((option) => kept.includes(option));
      return same ? null : held.map(labelOf).join("|");
    },
  };
});
