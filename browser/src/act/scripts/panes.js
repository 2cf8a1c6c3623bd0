// Finds the pane that the wheel should turn, and the handle by which a thing is dragged.
globalThis.axsnapActions.extend("panes", (actions) => {
  const { around, elementAt, inside, isSeen, outwards, rect, style } = actions;
  const SPOTS = [0.5, 0.3, 0.7, 0.1, 0.9, 0.02, 0.98];

  const page = () => document.scrollingElement ?? document.documentElement;
  const range = (it, across) =>
    across ? it.scrollWidth - it.clientWidth : it.scrollHeight - it.clientHeight;
  const overflow = (it, across) => style(it)[across ? "overflowX" : "overflowY"];

  function scrolls(it, across) {
    if (range(it, across) < 2) return false;
    const [root, body] = [document.documentElement, document.body ?? document.documentElement];
    // The viewport takes the root's overflow, or else the body's.
    const rootPasses = overflow(root, across) === "visible";
    if (it === page()) return !/hidden|clip/.test(overflow(rootPasses ? body : root, across));
    return /auto|scroll/.test(overflow(it, across)) && !(it === body && rootPasses);
  }

  /** What the wheel would turn over an element. A frame may scroll, for all that can be seen. */
  function paneAt(hit, across) {
    for (const it of outwards(hit)) if (it.localName === "iframe" || scrolls(it, across)) return it;
    return scrolls(page(), across) ? page() : undefined;
  }

  /** The panes under a grid of points in a box, each with its points. The most often hit is first. */
  function survey({ left, top, right, bottom }, across) {
    [left, top] = [Math.max(left, 0), Math.max(top, 0)];
    [right, bottom] = [Math.min(right, innerWidth), Math.min(bottom, innerHeight)];
    const panes = new Map();
    for (const down of SPOTS) {
      for (const along of SPOTS) {
        const point = { x: left + (right - left) * along, y: top + (bottom - top) * down };
        const pane = paneAt(elementAt(document, point.x, point.y), across);
        if (pane) panes.set(pane, [...(panes.get(pane) ?? []), point]);
      }
    }
    return [...panes].sort(([, a], [, b]) => b.length - a.length);
  }

  function wheel(found, fallback) {
    const [pane, [point]] = found ?? [page(), [fallback]];
    const { width, height } =
      pane === page() ? { width: innerWidth, height: innerHeight } : rect(pane);
    return { point, size: { x: Math.min(width, innerWidth), y: Math.min(height, innerHeight) } };
  }

  return {
    /** Where to turn the wheel for the page as a whole, and the size of what then scrolls. */
    mainPane(across) {
      const whole = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
      const middle = { x: innerWidth / 2, y: innerHeight / 2 };
      const panes = survey(whole, across);
      const inner = panes.filter(([pane]) => pane !== page());
      const modal = around(
        elementAt(document, middle.x, middle.y),
        ":modal,[role=dialog],[role=alertdialog]",
      );
      const inModal = modal && survey(rect(modal), across).find(([pane]) => pane !== page());
      // An app's shell often overflows by a few pixels, while its content scrolls in a pane.
      const isShell = range(page(), across) < 100 && inner[0]?.[1].length > SPOTS.length ** 2 / 4;
      const own = isShell ? undefined : panes.find(([pane]) => pane === page());
      return wheel(inModal || own || inner[0], middle);
    },

    /** The same for an element: its own pane, else the main one in it, else the one around it. */
    paneOf(element, across) {
      const panes = survey(rect(element), across);
      const own = panes.find(([pane]) => pane === element);
      const inner = panes.find(([pane]) => actions.within(element, pane));
      return wheel(own ?? inner ?? panes[0], actions.middle(rect(element)));
    },

    /** The one grip in an element or its row, unless the element is itself what is dragged. */
    handle(element) {
      const isNamed = (it) =>
        /\b(handle|grip)\b|drag.?handle/i.test(`${it.getAttribute("class")} ${it.ariaLabel}`) &&
        !/resiz/i.test(it.getAttribute("class"));
      const grips = (it) =>
        /grab|move/.test(style(it).cursor) ||
        it.getAttribute("draggable") === "true" ||
        isNamed(it);
      if (/grab|move/.test(style(element).cursor) || around(element, "[role=columnheader],th"))
        return undefined;
      const row = around(element, "li,tr,[role=listitem],[role=row]") ?? element.parentElement;
      for (const scope of row ? [element, row] : [element]) {
        const found = inside(scope).filter((it) => grips(it) && isSeen(it));
        const outermost = found.filter((it) => !found.includes(it.parentElement));
        const isSmall = (it) =>
          rect(it).width <= 60 &&
          Math.abs(actions.middle(rect(it)).y - actions.middle(rect(element)).y) <=
            rect(element).height / 2;
        if (outermost.length === 1 && isSmall(outermost[0])) return outermost[0];
      }
    },

    /** Whether an element's middle is in sight, and not so near an edge that a drag would scroll. */
    isWellInView(element) {
      const { x, y } = actions.middle(rect(element));
      const margin = (at, size, across) => !scrolls(page(), across) || (at > 30 && at < size - 30);
      const hit = elementAt(element.getRootNode(), x, y);
      return (
        !!hit &&
        actions.within(element, hit) &&
        margin(x, innerWidth, true) &&
        margin(y, innerHeight, false)
      );
    },
  };
});
