// What a person can see of the page, judged by boxes and styles and not by roles.
globalThis.axsnapActions.extend("sight", ({ FIELDS, outwards, tidy }) => {
  const rect = (element) => element.getBoundingClientRect();
  const style = (element, part) => getComputedStyle(element, part);
  const hasWords = (text) => /[\p{L}\p{N}]/u.test(text ?? "");
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  const within = (outer, inner) => [...outwards(inner)].includes(outer);
  const around = (element, css) => [...outwards(element)].find((it) => it.matches(css));
  const outer = (element) => [...outwards(element)][1];

  /** The elements under a root, through open shadow roots and slots, as far as `enter` allows. */
  function inside(root, enter = () => true, found = []) {
    const slotted = root.localName === "slot" && root.assignedElements({ flatten: true });
    for (const child of root.shadowRoot?.children ?? (slotted || root.children)) {
      if (!enter(child)) continue;
      found.push(child);
      inside(child, enter, found);
    }
    return found;
  }

  function hasSize(element) {
    const { width, height, right } = rect(element);
    return width > 2 && height > 2 && right + scrollX > 0;
  }

  /** Whether anything in an element can show. One with no size may still let its content out. */
  const letsShow = (element) =>
    element.checkVisibility({ opacityProperty: true })
      ? hasSize(element) || style(element).overflow === "visible"
      : style(element).display === "contents";

  const shows = (element) =>
    hasSize(element) && element.checkVisibility({ visibilityProperty: true });
  const isSeen = (element) =>
    shows(element) && [...outwards(element)].every((it) => it.matches("html,body") || letsShow(it));
  const seenIn = (root) => inside(root, letsShow).filter(shows);

  const ownText = (element) =>
    tidy(
      [...element.childNodes].map((it) => (it.nodeType === Node.TEXT_NODE ? it.data : "")).join(""),
    );

  const isClear = (colour) => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
  const hasBorder = (it) => Number.parseFloat(it.borderBottomWidth) > 0;
  const isPainted = (element) =>
    hasBorder(style(element)) || !isClear(style(element).backgroundColor);
  const isFramed = (element) =>
    isPainted(element) ||
    style(element).boxShadow !== "none" ||
    hasBorder(style(element, "::before")) ||
    !!element.querySelector(":scope > fieldset");

  const floats = (element) => /absolute|fixed/.test(style(element).position);

  function covers(box, element) {
    const { x, y, width, height } = rect(element);
    const [across, down] = [x + width / 2, y + height / 2];
    return across >= box.left && across <= box.right && down >= box.top && down <= box.bottom;
  }

  const tagBoxes = new WeakMap();

  /** Whether a tall box is the field's own. It stays so when the field wraps onto a whole line. */
  function holdsTags(box, field) {
    if (!field.matches("input,textarea")) return false;
    const invitesClicks = (it) =>
      within(box, it) &&
      rect(it).height > 0.8 * rect(box).height &&
      /text|pointer/.test(style(it).cursor);
    if (rect(field).width < rect(box).width / 2 || [...outwards(field)].some(invitesClicks))
      tagBoxes.set(field, box);
    return tagBoxes.get(field) === box;
  }

  /** The box that a person would call the control: the nearest one that is drawn around a field. */
  function frameOf(field) {
    for (const it of [...outwards(field)].slice(0, 7)) {
      const { width, height } = rect(it);
      const isOther = (other) =>
        !within(other, field) && !within(field, other) && isSeen(other) && covers(rect(it), other);
      const isTall = height > Math.max(rect(field).height, 24) + 40;
      if (it.matches("body,form,dialog") || [...it.querySelectorAll(FIELDS)].some(isOther)) break;
      // Tags make a control grow, and then a click anywhere in it is meant for it.
      if (isTall && height > 400) break;
      if (width < 30 || !isSeen(it) || !isFramed(it)) continue;
      return !isTall || holdsTags(it, field) ? it : field;
    }
    return field;
  }

  /** The element that has the focus, through shadow roots. */
  function focused(near) {
    let active = near.getRootNode().activeElement ?? document.activeElement;
    while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
    return active;
  }

  return {
    around,
    covers,
    floats,
    focused,
    frameOf,
    hasWords,
    inside,
    isClear,
    isPainted,
    isSeen,
    outer,
    ownText,
    pause,
    rect,
    seenIn,
    style,
    within,
  };
});
