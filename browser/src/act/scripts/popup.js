// Finds the list or calendar that a control has opened, and the items in it.
globalThis.axsnapActions.extend("popup", (actions) => {
  const { around, covers, floats, focused, frameOf, hasWords, isSeen, kind, outer } = actions;
  const { outwards, ownText, rect, seenIn, shown, style, tidy, within } = actions;
  const OPTIONS = "[role=option],[role^=menuitem],[role=treeitem]";
  const RADIOS = "[role=radio],[role=checkbox],input[type=radio],input[type=checkbox]";
  /** How far from its control, in pixels, a list with no roles may open. */
  const NEAR = 60;

  /** What could be seen before the control was touched. */
  let before = new Set();

  function allSeen(owner) {
    const root = owner.getRootNode();
    return [...seenIn(document.documentElement), ...(root.mode === "closed" ? seenIn(root) : [])];
  }

  /** The floating box around a list, which may hold a search field too. */
  function layerOf(list, owner) {
    const own = [...outwards(list)].filter((it) => !within(it, owner));
    return own.findLast((it) => floats(it) && isSeen(it)) ?? list;
  }

  function linkedLists(owner) {
    const ids = (it) =>
      `${it?.getAttribute("aria-controls")} ${it?.getAttribute("aria-owns")}`.split(" ");
    const lists = [owner, around(owner, "[role=combobox]")]
      .flatMap(ids)
      .flatMap((id) => owner.getRootNode().getElementById(id) ?? []);
    const isList = (it) =>
      it.matches("[role=listbox],[role=menu],[role=tree]") || it.querySelector(OPTIONS);
    return lists
      .filter(isList)
      .map((it) => layerOf(it, owner))
      .filter((it) => isSeen(it) || seenIn(it).some(isSeen));
  }

  function isNear(a, b) {
    const gap = Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
    return gap <= NEAR;
  }

  /** The outermost of the elements that have come into sight. */
  function arrivals(owner) {
    const fresh = new Set(allSeen(owner).filter((it) => !before.has(it) && !within(it, owner)));
    return [...fresh].filter((it) => ![...outwards(it)].slice(1).some((above) => fresh.has(above)));
  }

  function popups(owner) {
    if (actions.nature(owner, "") === "list") return [owner];
    const linked = linkedLists(owner);
    if (linked.length) return [...new Set(linked)];
    const frame = frameOf(owner);
    const box = rect(frame);
    const isTyped = kind(owner) === "text" && !owner.readOnly;
    const fresh = arrivals(owner).filter((it) => !within(frame, it) || !covers(box, it));
    const isPopup = (it) => {
      const hasRoles = it.matches(OPTIONS) || !!it.querySelector(OPTIONS);
      if (hasRoles && (!isTyped || around(owner, "[role=combobox]"))) return true;
      const isAfloat = floats(layerOf(it, owner));
      // What appears in the flow of the page under typed text is a result, not a suggestion.
      return isNear(box, rect(it)) && (hasRoles || isAfloat || !isTyped);
    };
    // A list that was there, but empty, arrives as its rows.
    const lists = new Set(fresh.filter(isPopup).map(outer));
    lists.delete(document.body);
    return fresh.filter(
      (it) =>
        isPopup(it) ||
        (lists.has(outer(it)) && it.matches("li,a")) ||
        (lists.has(outer(it)) && !within(outer(it), owner)),
    );
  }

  /** The row that a text is on, where no role marks one. */
  function rowOf(text, popup) {
    let row = text;
    for (; row !== popup && !row.matches("li,a,button,label,tr"); row = outer(row)) {
      const [own, isInline] = [rect(row), style(row).display === "inline"];
      const isOtherRow = (it) =>
        it !== row &&
        hasWords(it.textContent) &&
        (rect(it).top >= own.bottom - 1 ||
          rect(it).bottom <= own.top + 1 ||
          (!isInline && it.className && it.className === row.className));
      if ([...outer(row).children].some(isOtherRow)) break;
    }
    return row;
  }

  function item(row, element = row) {
    const text = shown(row) ?? row.textContent;
    const lines = text.split("\n").map(tidy).filter(hasWords);
    const names = [tidy(text), tidy(row.ariaLabel), tidy(row.title)].filter(Boolean);
    // A highlighted match can be a box of its own, but it is no line of its own.
    const isSplit =
      lines.length > 1 &&
      seenIn(row).some((it) => it.matches("mark,b,strong,em") && it.nextSibling?.data?.trim());
    if (isSplit) names.unshift(tidy(row.textContent));
    return { row, element, names, label: names[0] ?? "", heading: isSplit ? undefined : lines[0] };
  }

  function radios(group) {
    const inputs = [...group.querySelectorAll(RADIOS)];
    return inputs.map((it) => ({ ...item(it.labels?.[0] ?? it, it), state: it }));
  }

  /** The items of the open lists: by their roles, or else by how their text is laid out. */
  function items(owner, lists) {
    const seen = lists.flatMap((list) => [list, ...seenIn(list)].map((it) => [it, list]));
    const marked = seen.filter(([it]) => it.matches(OPTIONS));
    if (marked.length) return marked.map(([it]) => item(it));
    if (lists[0] === owner) return radios(owner);
    const rows = new Map();
    for (const [it, list] of seen) {
      if (!hasWords(ownText(it)) || around(it, "[role=tooltip],[role=status],[role=alert]"))
        continue;
      const row = rowOf(it, list);
      if (!rows.has(row)) rows.set(row, item(row, it));
    }
    return [...rows.values()];
  }

  /** The text field that filters the open list, if there is one. */
  function filterOf(owner, lists) {
    const isFilter = (it) =>
      it.matches("input,textarea") &&
      kind(it) === "text" &&
      !it.readOnly &&
      !it.disabled &&
      it.inputMode !== "none";
    const active = focused(owner);
    const isOurs =
      [frameOf(owner), ...lists].some((it) => within(it, active)) || !before.has(active);
    return [isOurs && active, owner, ...lists.flatMap(seenIn)].find((it) => it && isFilter(it));
  }

  return {
    arrivals,
    filterOf,
    items,
    layerOf,
    popups,
    wasSeen: (element) => before.has(element),

    remember(owner) {
      before = new Set(allSeen(owner));
    },

    /** Whether a click has closed something instead of opening it. */
    hasShut: (owner) =>
      [...before].some(
        (it) =>
          hasWords(ownText(it)) && !(it.isConnected && isSeen(it)) && !within(frameOf(owner), it),
      ),

    /** Presses the mouse beside a control, though inside the dialog that it is in. */
    pressOutside(owner) {
      const isLayer = (it) =>
        it.matches("dialog,[role=dialog],[popover]") || style(it).position === "fixed";
      const above = [...outwards(frameOf(owner))].slice(1);
      const end = above.findIndex(isLayer);
      const target = end < 0 ? document.body : above[end - 1];
      const { x, y } = rect(owner);
      const options = {
        bubbles: true,
        composed: true,
        clientX: x,
        clientY: y,
        pointerType: "mouse",
      };
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
        target?.dispatchEvent(new PointerEvent(type, options));
    },
  };
});
