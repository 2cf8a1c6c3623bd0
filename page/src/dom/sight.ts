// What a person can see of the page, judged by boxes and styles and not by roles.

import type { Box, Point } from "./geometry.js";
import { inside, outwards } from "./tree.js";

export const rect = (element: Element): DOMRect => element.getBoundingClientRect();
export const style = (element: Element, part?: string) => getComputedStyle(element, part);

/** Whether an element is laid out and not hidden by its style. It may still be too small to see. */
export const isRendered = (element: Element): boolean =>
  element.checkVisibility({ visibilityProperty: true });

/** What is meant only for screen readers is a pixel wide, or lies far to the left. */
function hasSize(element: Element): boolean {
  const { width, height, right } = rect(element);
  return width > 2 && height > 2 && right + scrollX > 0;
}

/** Whether anything in an element can show. One with no size may still let its content out. */
const letsShow = (element: Element) =>
  element.checkVisibility({ opacityProperty: true })
    ? hasSize(element) || style(element).overflow === "visible"
    : style(element).display === "contents";

const showsItself = (element: Element) => hasSize(element) && isRendered(element);

/** Whether a person can see an element, once it is scrolled to. */
export const isVisible = (element: Element): boolean =>
  showsItself(element) && outwards(element).every((it) => it.matches("html,body") || letsShow(it));

/** The visible elements under a root that is not itself hidden. */
export const visibleIn = (root: Element | ShadowRoot): Element[] =>
  inside(root, letsShow).filter(showsItself);

/** Whether a picture did not load or decode. One without a size of its own has one once it has. */
export const isBroken = (image: HTMLImageElement): boolean =>
  image.complete && !image.naturalWidth && !!image.currentSrc;

export const viewport = (): Box => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** The element that the mouse would be over, through open shadow roots. */
export function elementAt({ x, y }: Point, root: Document | ShadowRoot = document): Element | null {
  const hit = root.elementFromPoint(x, y);
  const inner = hit?.getRootNode() === root ? hit.shadowRoot : null;
  return (inner && elementAt({ x, y }, inner)) ?? hit;
}

export const isClear = (colour: string): boolean => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
export const hasBorder = (it: CSSStyleDeclaration) => Number.parseFloat(it.borderBottomWidth) > 0;

export const isPainted = (element: Element): boolean =>
  hasBorder(style(element)) || !isClear(style(element).backgroundColor);

export const floats = (element: Element): boolean => /absolute|fixed/.test(style(element).position);

/** The animations that are running, each with what it moves and how long it lasts in all. */
export const runningAnimations = () =>
  document
    .getAnimations()
    .filter((it) => it.playState === "running" && it.timeline === document.timeline)
    .map((it) => it.effect as KeyframeEffect)
    .map((effect) => ({ effect, length: Number(effect.getComputedTiming().endTime) }));
