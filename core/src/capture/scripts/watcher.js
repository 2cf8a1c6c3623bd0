// Watches one document from an isolated world, and tells the reader what changed in it.
// It changes nothing that the page's own scripts can observe, except while `reveal` holds.

import { census, focusedElement, walk } from "./flat-tree.js";
import { stateOf } from "./looks.js";
import { findRelations, followRelations } from "./relations.js";
import { Restyles } from "./restyles.js";
import { Sweep } from "./sweep.js";

/** Attributes that reach other elements only through styles or relations, which are compared. */
const LOCAL = /^(class|style|id|title|tabindex|data-.*|aria-(label|expanded|busy|current))$/;
/** Past this many changed nodes a patch costs more than describing the whole DOM again. */
const MOST_CHANGES = 3000;
/** If the reader never comes back to end a reveal, it ends by itself after this many ms. */
const LONGEST_REVEAL = 60_000;

export class Watcher {
  #wanted;
  #observer = new MutationObserver((records) => this.#note(records));
  /** Nodes with changed attributes or text, and whether their subtrees changed with them. */
  #edited = new Map();
  #isDirty = true;
  #isReshaped = false;
  #isOverrun = false;
  /** Whether callbacks run here at all; in a sandbox without scripts they may not. */
  #isHeard = false;
  #known = new WeakMap();
  #restyles = new Restyles();
  #last = null;
  #reveals = [];

  /** `wanted` names the attributes and styles that describe an element to the reader. */
  constructor(wanted) {
    this.#wanted = wanted;
    const canary = document.createTextNode("");
    new MutationObserver(() => {
      this.#isHeard = true;
    }).observe(canary, { characterData: true });
    canary.data = "?";
  }

  /** "quiet", "scrolled" or "changed", styles aside: the reader learns of those from Chromium. */
  probe() {
    if (!this.#last) return "changed";
    // Pending style changes are counted only once they are worked out.
    this.#rootWidth();
    this.#note(this.#observer.takeRecords());
    const { surroundings, focused, sweep, offsets } = this.#last;
    const isSame =
      !this.#isDirty &&
      focused === focusedElement() &&
      surroundings === surroundingsNow() &&
      sweep.stateful.every((seen) => seen.state === stateOf(seen.node));
    if (!isSame) return "changed";
    return offsets === offsetsOf(sweep) ? "quiet" : "scrolled";
  }

  /** Takes the present as the state that a whole read is about to fetch. */
  restart() {
    this.#look();
  }

  /** Comes just before `DOMSnapshot`. Returns the width by which its pixels are scaled. */
  mark() {
    this.#note(this.#observer.takeRecords());
    this.#isReshaped = false;
    return this.#rootWidth();
  }

  /** Comes just after `DOMSnapshot`, and numbers the nodes as it did, unless they have moved. */
  align() {
    this.#note(this.#observer.takeRecords());
    if (this.#isReshaped || !this.#isHeard) return null;
    for (const seen of this.#last.sweep.sightings) seen.index = -1;
    this.#known.get(document).index = 0;
    const roots = [document];
    let [index, shape] = [1, 0];
    walk(document, 1, (node, depth, isText) => {
      const seen = this.#known.get(node);
      if (seen && this.#last.sweep.holds(seen)) seen.index = index;
      if (!isText && node.shadowRoot) roots.push(node.shadowRoot);
      index++;
      shape = (Math.imul(shape, 31) + depth * 2 + Number(isText)) >>> 0;
      return depth + 1;
    });
    return { shape, census: census(roots) };
  }

  /** A patch for the reader's list of nodes, and the nodes that are new to it; or null. */
  sweep() {
    this.#note(this.#observer.takeRecords());
    const [before, edited] = [this.#last, this.#edited];
    if (this.#isOverrun) return null;
    const { sweep, relations, focused, reach } = this.#look();
    for (const [node, isDeep] of edited) {
      if (isDeep) sweep.markAll(node);
      else sweep.mark(node);
    }
    // Keys change the insides of a native control, which no script can see.
    for (const element of [before.focused, focused]) {
      if (element !== document.body) sweep.mark(element);
    }
    // Chromium disregards `aria-hidden` around the focus.
    sweep.markAll(focused?.closest("[aria-hidden=true]"));
    followRelations(before.relations, relations, sweep);

    const { sightings } = sweep;
    if (sightings.filter((seen) => seen.isChanged).length > MOST_CHANGES) return null;
    const patch = {
      pieces: this.#pieces(sightings),
      isWide: reach.length !== before.reach.length || reach.some((x, i) => x !== before.reach[i]),
      census: census(sweep.roots),
    };
    const added = sightings.filter((seen) => seen.index < 0).map((seen) => seen.node);
    for (const seen of sightings) seen.index = seen.start;
    return [JSON.stringify(patch), added];
  }

  /** The boxes of the elements at these places of the last sweep, in the document's pixels. */
  measure(indices) {
    const { sightings } = this.#last.sweep;
    const [left, top] = [scrollX, scrollY];
    this.#last.offsets = offsetsOf(this.#last.sweep);
    const boxOf = (index) => {
      if (index === 0) return [left, top, innerWidth, innerHeight].map(Math.round);
      const { x, y, width, height } = sightings[index].node.getBoundingClientRect();
      return [Math.round(x + left), Math.round(y + top), Math.round(width), Math.round(height)];
    };
    // As one string it travels quicker.
    return JSON.stringify(indices.map(boxOf));
  }

  /** Has Chromium lay out `content-visibility: auto` sections. An animation edits no DOM. */
  reveal() {
    walk(document, true, (node, isShown, isText) => {
      if (isText || !isShown) return false;
      const style = getComputedStyle(node);
      if (style.contentVisibility === "auto") {
        const keyframes = { contentVisibility: ["visible", "visible"] };
        this.#reveals.push(node.animate(keyframes, LONGEST_REVEAL));
      }
      return style.display !== "none";
    });
  }

  conceal() {
    for (const animation of this.#reveals.splice(0)) animation.cancel();
  }

  #rootWidth() {
    return document.documentElement?.getBoundingClientRect().width ?? 0;
  }

  #look() {
    this.#note(this.#observer.takeRecords());
    const edited = this.#isOverrun ? null : this.#edited;
    this.#edited = new Map();
    this.#isDirty = this.#isOverrun = false;
    const sweep = new Sweep(this.#known, [document], (nodeCount) => {
      const restyled = this.#restyles.find(nodeCount);
      return edited && restyled && new Set([...edited.keys(), ...restyled]);
    });
    for (const seen of this.#last?.sweep.sightings ?? []) {
      if (!sweep.holds(seen)) seen.index = -1;
    }
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    for (const root of sweep.roots) this.#observer.observe(root, everything);
    // Every link depends on the base address, and a modal makes all else inert.
    const modals = sweep.roots.flatMap((root) => [...root.querySelectorAll(":modal")]);
    this.#last = {
      sweep,
      relations: findRelations(sweep.roots),
      focused: focusedElement(),
      surroundings: surroundingsNow(),
      offsets: offsetsOf(sweep),
      reach: [document.baseURI.split("#")[0], document.designMode, ...modals],
    };
    return this.#last;
  }

  #note(records) {
    for (const { type, target, attributeName, addedNodes } of records) {
      this.#isDirty = true;
      this.#isReshaped ||= type === "childList" || attributeName === "slot";
      if (type === "characterData" && this.#known.has(target)) this.#edited.set(target, false);
      // A node that returns to its place may have been edited while no observer could see it.
      for (const node of addedNodes) {
        if (this.#known.has(node)) this.#edited.set(node, true);
      }
      if (type !== "attributes") continue;
      // One chosen option stops the others from being chosen by focus.
      const element = attributeName === "aria-selected" ? (target.parentElement ?? target) : target;
      this.#edited.set(element, this.#edited.get(element) || !LOCAL.test(attributeName));
    }
    // A busy page that nobody reads must not pay for its watcher.
    if (this.#edited.size > MOST_CHANGES) {
      this.#isOverrun = this.#isReshaped = true;
      this.#edited.clear();
      this.#observer.disconnect();
    }
  }

  #pieces(sightings) {
    const pieces = [];
    for (const seen of sightings) {
      const run = pieces.at(-1)?.same;
      if (seen.isChanged) pieces.push({ changed: this.#describe(seen) });
      else if (run && run[0] + run[1] === seen.index) run[1]++;
      else pieces.push({ same: [seen.index, 1] });
    }
    return pieces;
  }

  #describe(seen) {
    const { node, name, index, depth, style, isBoxed } = seen;
    const was = index < 0 ? null : index;
    if (name === null) return { was, depth, text: node.data };
    const names = node.getAttributeNames().filter((key) => this.#wanted.attributes.includes(key));
    return {
      was,
      depth,
      name,
      attributes: names.map((key) => [key, node.getAttribute(key)]),
      style: isBoxed ? this.#wanted.styles.map((key) => style.getPropertyValue(key)) : null,
      checked: (name === "input" && node.checked) || (name === "option" && node.selected),
      value: veiledValueOf(seen),
    };
  }
}

/** Chromium's tree has the value of every field but those under `aria-hidden`. */
function veiledValueOf(seen) {
  const { node, name } = seen;
  if (name !== "input" && name !== "textarea") return "";
  for (let outer = seen; outer.parent; outer = outer.parent) {
    if (outer.node.getAttribute("aria-hidden")?.toLowerCase() !== "true") continue;
    return node.type === "password" && node.value ? "•" : node.value;
  }
  return "";
}

function surroundingsNow() {
  return [document.URL, document.designMode, document.hasFocus(), innerWidth, innerHeight].join();
}

/** How far the document and its panes are scrolled. A hidden tab fires no event to say so. */
function offsetsOf(sweep) {
  return [scrollX, scrollY, sweep.panes.map((pane) => [pane.scrollLeft, pane.scrollTop])].join();
}
