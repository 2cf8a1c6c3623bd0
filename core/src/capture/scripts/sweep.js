// One pass over a document that compares every node with the record of the pass before.
// Styles are compared everywhere, unless the caller knows where they can have changed.

import { walk } from "./flat-tree.js";
import {
  countersOf,
  generatedBy,
  hasState,
  layoutOf,
  markerOf,
  mayGenerate,
  numberOf,
  paintOf,
  sightOf,
  stateOf,
} from "./looks.js";

const LISTS = new Set(["ol", "ul", "menu"]);
/** Whether one of these has a box inside another depends on nothing but their styles. */
const PLAIN = new Set("a b code div em i li ol p span strong tbody td th tr ul".split(" "));

/** What the last pass saw of a node. */
class Sighting {
  /** Its place in the list that the reader holds, or -1. */
  index = -1;
  /** Its place in this pass, and the place after its last descendant. */
  start = 0;
  end = 0;
  depth = 0;
  parent = null;
  previous = null;
  lastChild = null;
  lastChildBefore = null;
  isMoved = false;
  hasNewNeighbour = false;
  isChanged = false;
  /** It or something below it has changed. */
  isReached = false;
  isAllChanged = false;
  /** Its styles may have changed, and so may all below it. */
  isRestyled = false;
  isHidden = false;
  isPane = false;
  isBoxed = false;
  list = null;
  layout = "";
  paint = "";
  sight = "";
  pseudo = "";
  marker = "";
  generated = "";
  counters = null;
  counted = 0;
  state = "";

  constructor(node, isText) {
    this.node = node;
    this.name = isText ? null : node.localName;
    this.isPlain = PLAIN.has(this.name);
    // The declaration is live, so it is made once.
    this.style = node instanceof Element ? getComputedStyle(node) : null;
  }
}

export class Sweep {
  /** Every node of the flat tree in order, the document first. */
  sightings = [];
  stateful = [];
  /** The elements that may scroll. */
  panes = [];
  #known;
  #restyled;
  #generating;

  /**
   * `known` maps nodes to sightings and outlives the sweep. `roots` gains each shadow root.
   * `findRestyled` gives the elements at or below which styles may have changed, or null for any.
   */
  constructor(known, roots, findRestyled) {
    this.#known = known;
    this.roots = roots;
    const top = this.#see(document, null, false);
    walk(document, top, (node, parent, isText) => this.#see(node, parent, isText));
    for (const seen of this.sightings.toReversed()) {
      if (seen.parent) seen.parent.end = Math.max(seen.parent.end, seen.end);
    }
    this.#restyled = findRestyled(this.sightings.length);
    top.isRestyled = !this.#restyled;
    if (this.#restyled) for (const root of roots) this.#restyled.add(root.host);
    for (const seen of this.sightings) this.#compare(seen);
    this.#compareCounters();
  }

  /** Whether a sighting is of this pass, and not left over from an earlier one. */
  holds(seen) {
    return this.sightings[seen.start] === seen;
  }

  /** Whether a node has changed itself. */
  include(node) {
    return this.#find(node)?.isChanged === true;
  }

  /** Whether a node or anything below it has changed. */
  reach(node) {
    return this.#find(node)?.isReached === true;
  }

  /** Returns whether the mark is new. */
  mark(node) {
    const seen = this.#find(node);
    return seen !== undefined && this.#mark(seen);
  }

  markAll(node) {
    const seen = this.#find(node);
    if (seen) this.#markAll(seen);
  }

  #find(node) {
    const seen = this.#known.get(node);
    return seen && this.holds(seen) ? seen : undefined;
  }

  #mark(seen) {
    for (let above = seen; above && !above.isReached; above = above.parent) above.isReached = true;
    // The document has no facts, and its node is always fetched.
    if (seen.isChanged || !seen.parent) return false;
    seen.isChanged = true;
    return true;
  }

  #markAll(top) {
    if (top.isAllChanged) return;
    for (let at = top.start; at < top.end; at++) {
      this.#mark(this.sightings[at]);
      this.sightings[at].isAllChanged = true;
    }
  }

  #see(node, parent, isText) {
    let seen = this.#known.get(node);
    if (!seen) {
      seen = new Sighting(node, isText);
      this.#known.set(node, seen);
    }
    seen.isChanged = seen.isReached = seen.isAllChanged = false;
    seen.isMoved = seen.parent !== parent || seen.index < 0;
    seen.hasNewNeighbour = seen.previous !== (parent?.lastChild ?? null);
    seen.parent = parent;
    seen.previous = parent?.lastChild ?? null;
    seen.lastChildBefore = seen.lastChild;
    seen.lastChild = null;
    seen.depth = parent ? parent.depth + 1 : 0;
    seen.start = this.sightings.length;
    seen.end = this.sightings.push(seen);
    if (parent) parent.lastChild = seen;
    if (!isText && node.shadowRoot) this.roots.push(node.shadowRoot);
    return seen;
  }

  #compare(seen) {
    const { node, parent } = seen;
    if (seen.lastChild !== seen.lastChildBefore) this.#mark(seen);
    seen.lastChildBefore = null;
    if (!parent) {
      seen.list = { node, count: 0 };
      return;
    }
    if (seen.isMoved || seen.hasNewNeighbour) this.#mark(parent);
    if (seen.isMoved) this.#markAll(seen);
    if (seen.name === null) return;
    if (hasState(seen.name)) {
      this.stateful.push(seen);
      if (replace(seen, "state", stateOf(node))) this.#markAll(seen);
    }
    this.#compareStyles(seen);
  }

  #compareStyles(seen) {
    const { node, parent, style } = seen;
    seen.isRestyled = parent.isRestyled || seen.isMoved || this.#restyled.has(node);
    const isRelaid =
      seen.isRestyled && replace(seen, "layout", parent.isHidden ? "none" : layoutOf(style));
    seen.isHidden = seen.layout === "none";
    const keepsBox =
      seen.isPlain && parent.isPlain && parent.isBoxed && !isRelaid && !seen.isChanged;
    const isReboxed =
      !keepsBox && replace(seen, "isBoxed", !seen.isHidden && node.checkVisibility());
    if (isRelaid || isReboxed) {
      this.#mark(parent);
      this.#markAll(seen);
    }
    seen.list = LISTS.has(seen.name) ? { node, count: 0 } : parent.list;
    if (seen.isRestyled) this.#compareLooks(seen);
    if (seen.isPane) this.panes.push(node);
    const marker = seen.marker && seen.marker + numberOf(node, seen.marker, parent.list);
    if (replace(seen, "generated", seen.pseudo + marker)) this.#mark(seen);
  }

  #compareLooks(seen) {
    const { node, style, layout } = seen;
    seen.pseudo = seen.marker = "";
    seen.counters = null;
    seen.isPane = false;
    if (seen.isHidden) return;
    if (replace(seen, "paint", paintOf(style))) this.#mark(seen);
    if (replace(seen, "sight", sightOf(style, layout))) this.#mark(seen);
    seen.isPane = !seen.sight.endsWith(" visible");
    if (this.#generating === undefined) this.#generating = mayGenerate(this.roots);
    if (this.#generating?.has(node) ?? true) {
      seen.pseudo = generatedBy(node, "::before") + generatedBy(node, "::after");
    }
    if (layout.includes("list-item")) seen.marker = markerOf(node, style);
  }

  /** A CSS counter depends on every change to a counter before it. */
  #compareCounters() {
    const counts = (seen) => /\bcounters?\(/.test(seen.generated);
    if (!this.sightings.some((seen) => seen.generated && counts(seen))) return;
    let history = 0;
    for (const seen of this.sightings) {
      if (!seen.style || seen.isHidden) continue;
      seen.counters ??= countersOf(seen.style);
      const own = seen.counters;
      if (own === "none none none" && !seen.generated) continue;
      for (const letter of `${seen.depth}${own}${seen.generated}`) {
        history = (Math.imul(history, 31) + letter.charCodeAt(0)) | 0;
      }
      if (counts(seen) && replace(seen, "counted", history)) this.#mark(seen);
    }
  }
}

/** Stores a value and says whether it differs from the old one. */
function replace(seen, key, value) {
  if (seen[key] === value) return false;
  seen[key] = value;
  return true;
}
