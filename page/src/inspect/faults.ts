// What is wrong with a page as a whole.

import { isBroken, isRendered, rect, style } from "../dom/sight.js";
import { inside, outermost, roots } from "../dom/tree.js";
import { type Named, named } from "./naming.js";

export interface Overflow {
  page: number;
  viewport: number;
}

export interface Faults {
  overflow: Overflow | null;
  /** Each with its width, and how far it sticks out. */
  wide: [Named, number, number][];
  /** Each with its address. */
  broken: [Named, string][];
  /** Whether a phone lays the page out as a desktop would, and shrinks it. */
  lacksViewport: boolean;
}

/** The page's width, if it scrolls sideways. */
export function overflow(): Overflow | null {
  const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement;
  return scrollWidth > clientWidth + 1 ? { page: scrollWidth, viewport: clientWidth } : null;
}

/** The outermost elements that reach past the viewport's side, or whose own text does. */
function tooWide(width: number): Faults["wide"] {
  const isReversed = style(document.body).direction === "rtl";
  const excess = (it: Element) => {
    const { left, right } = rect(it);
    const spills = style(it).overflowX === "visible" && !it.firstElementChild;
    const spill = spills ? it.scrollWidth - it.clientWidth : 0;
    return (isReversed ? -left - scrollX : right + scrollX - width) + spill;
  };
  // What lies in a box that scrolls or clips widens only that box.
  const counts = (it: Element) =>
    style(it).position !== "fixed" &&
    (!it.parentElement ||
      it.parentElement.matches("html,body") ||
      style(it.parentElement).overflowX === "visible");
  const wide = inside(document.documentElement, counts).filter((it) => excess(it) > 1);
  return outermost(wide).map((it) => [
    named(it),
    Math.round(rect(it).width),
    Math.round(excess(it)),
  ]);
}

export function faults(): Faults {
  const found = overflow();
  const images = [...roots()].flatMap((root) => [...root.querySelectorAll("img")]);
  const broken = images.filter((it) => isBroken(it) && isRendered(it));
  return {
    overflow: found,
    wide: found ? tooWide(found.viewport) : [],
    broken: broken.map((it) => [named(it), it.currentSrc]),
    lacksViewport: navigator.maxTouchPoints > 0 && !document.querySelector("meta[name=viewport]"),
  };
}
