// Which animations are worth waiting for.

/** In milliseconds. */
const LONGEST = 1000;
/** Each root's list costs time, and some pages have thousands of roots. */
const MOST_ROOTS = 500;
const CONTROLS = "a,button,input,select,textarea,label,summary,[role=button],[role=tab]";
const COLOURING = /color$|shadow$|^(fill|stroke)$|^outline/;

/** A control that takes on the colours of the mouse or the focus moves nothing and says nothing. */
function onlyColoursControl(animation: Animation): boolean {
  const target = (animation.effect as KeyframeEffect).target;
  const property = animation instanceof CSSTransition ? animation.transitionProperty : "";
  return COLOURING.test(property) && !!target?.closest(CONTROLS);
}

/** Pages keep an empty box for their messages, and slide it in whether it has any or not. */
function movesNothing(animation: Animation): boolean {
  const target = (animation.effect as KeyframeEffect).target;
  if (!target || target.childElementCount || target.shadowRoot) return false;
  const { width, height } = target.getBoundingClientRect();
  return width * height === 0 && !target.textContent.trim();
}

/** Whether a short animation that began no earlier than `since` is running. */
export function isAnimated(roots: (Document | ShadowRoot)[], since: number): boolean {
  const isAwaited = (animation: Animation) =>
    animation.playState === "running" &&
    Number(animation.startTime ?? Infinity) >= since &&
    Number(animation.effect?.getComputedTiming().endTime) <= LONGEST &&
    !onlyColoursControl(animation) &&
    !movesNothing(animation);
  const asked = roots.length <= MOST_ROOTS ? roots : [document];
  return asked.some((root) => root.getAnimations().some(isAwaited));
}
