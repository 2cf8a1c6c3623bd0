// What a dropdown shows as chosen: its text, or its tags.
globalThis.axsnapActions.extend("tags", (actions) => {
  const {
    around,
    covers,
    frameOf,
    hasWords,
    isPainted,
    outwards,
    ownText,
    rect,
    seenIn,
    tidy,
    within,
  } = actions;
  const ICONS = "svg,i,img,button,[role=button]";

  /** What is drawn in the control's own box. Its list may be inside it too, but lies elsewhere. */
  function contents(owner) {
    const frame = frameOf(owner);
    const isCaption = (it) =>
      within(
        frame,
        around(
          it,
          "label,legend,[role=listbox]:not(:has(input)) [role=option]:not([aria-selected=true])",
        ),
      );
    return [frame, ...seenIn(frame)].filter(
      (it) => covers(rect(frame), it) && (it === frame || !isCaption(it)),
    );
  }

  function removerOf(tag) {
    const parts = seenIn(tag);
    const says = (it) => `${it.ariaLabel} ${it.getAttribute("title")} ${it.getAttribute("class")}`;
    const isIcon = (it) => it.matches("button") || !hasWords(actions.shown(it));
    return (
      parts.find((it) => /remove|delete|close|clear/i.test(says(it)) && isIcon(it)) ??
      parts.find((it) => /^[×✕✖⨯]$/.test(ownText(it))) ??
      parts.findLast((it) => it.matches(ICONS) && isIcon(it))
    );
  }

  /** A tag is a painted box with a label and a button that removes it. */
  function tags(owner) {
    const found = [];
    for (const element of contents(owner).slice(1)) {
      if (within(element, owner) || found.some((tag) => within(tag.element, element))) continue;
      const remover = isPainted(element) && removerOf(element);
      if (!remover) continue;
      const words = [element, ...seenIn(element)].filter(
        (it) => ![...outwards(it)].includes(remover),
      );
      const label = tidy(
        words
          .filter((it) => !it.matches("svg *"))
          .map(ownText)
          .join(" "),
      );
      if (hasWords(label)) found.push({ element, label, remover });
    }
    return found;
  }

  return {
    tags,
    tagLabels: (owner) => tags(owner).map((tag) => tag.label),
    tagRemover: (owner, label) => tags(owner).find((tag) => tag.label === label)?.remover,

    /** The texts that a control shows. */
    display(owner) {
      const parts = [...new Set([owner, ...contents(owner)])];
      return parts
        .map((it) => (it.matches("input,textarea") ? tidy(it.value) : ownText(it)))
        .filter(hasWords);
    },

    clearButton(owner) {
      const says = (it) =>
        `${it.ariaLabel} ${it.getAttribute("title")} ${it.getAttribute("class")}`;
      return contents(owner)
        .slice(1)
        .find((it) => /clear(?!able)|remove/i.test(says(it)) && !within(it, owner));
    },

    /** What to click to open a control, with its tags and its small buttons ruled out. */
    opener(owner) {
      const parts = contents(owner)
        .slice(1)
        .filter((it) => !within(it, owner));
      actions.avoided.clear();
      // The padding around an icon clears the control as the icon does.
      const holdsOnlyIcons = (it) =>
        it.querySelector("svg,i") &&
        !hasWords(actions.shown(it)) &&
        rect(it).width < rect(frameOf(owner)).width / 2;
      for (const it of parts)
        if (it.matches("svg,i") || holdsOnlyIcons(it)) actions.avoided.add(it);
      for (const tag of tags(owner)) actions.avoided.add(tag.element);
      const isReachable = actions.isSeen(owner) && rect(owner).width >= 20;
      return isReachable ? owner : frameOf(owner);
    },
  };
});
