// Watches one document from an isolated world, and tells the reader what changed in it.
// It changes nothing that the page's own scripts can observe, except while `reveal` holds.

import { EVERYTHING, isChange } from "../dom/mutations.js";
import { isBroken } from "../dom/sight.js";
import { focused as focusedElement, is } from "../dom/tree.js";
import { Edits, MOST_CHANGES } from "./edits.js";
import { census, walk } from "./flat-tree.js";
import { stateOf } from "./looks.js";
import { findRelations, followRelations, type Relations } from "./relations.js";
import { Restyles } from "./restyles.js";
import { type ElementSighting, type Sighting, Sweep } from "./sweep.js";

/** The attributes and styles that describe an element to the reader. */
interface Wanted {
  attributes: string[];
  styles: string[];
}

/** The document at one look. */
interface Look {
  sweep: Sweep;
  relations: Relations;
  focused: Element | null;
  surroundings: string;
  offsets: string;
  /** What changes every node when it changes. */
  reach: unknown[];
}

/** If the reader never comes back to end a reveal, it ends by itself after this many ms. */
const LONGEST_REVEAL = 60_000;

export class Watcher {
  #wanted: Wanted;
  #observer = new MutationObserver((records) => this.#note(records));
  #edits = new Edits(false);
  #isReshaped = false;
  /** Whether callbacks run here at all; in a sandbox without scripts they may not. */
  #isHeard = false;
  #known = new WeakMap<Node, Sighting>();
  #restyles = new Restyles();
  #last?: Look;
  #reveals: Animation[] = [];

  constructor(wanted: Wanted) {
    this.#wanted = wanted;
    const canary = document.createTextNode("");
    new MutationObserver(() => {
      this.#isHeard = true;
    }).observe(canary, { characterData: true });
    canary.data = "?";
  }

  /** How much has changed, styles aside: the reader learns of those from Chromium. */
  probe(): "quiet" | "scrolled" | "changed" {
    if (!this.#last) return "changed";
    // Pending style changes are counted only once they are worked out.
    this.#rootWidth();
    this.#note(this.#observer.takeRecords());
    const { surroundings, focused, sweep, offsets } = this.#last;
    const isSame =
      this.#edits.isEmpty &&
      focused === focusedElement() &&
      surroundings === surroundingsNow() &&
      sweep.stateful.every((seen) => seen.state === stateOf(seen.node));
    if (!isSame) return "changed";
    return offsets === offsetsOf(sweep) ? "quiet" : "scrolled";
  }

  /** The same where a custom element has a role. `ElementInternals` can change it without a trace. */
  probeComponents(): ReturnType<Watcher["probe"]> {
    const isComponent = ({ node, name }: Sighting) =>
      name?.includes("-") && node instanceof HTMLElement && node.matches(":defined");
    return this.#last?.sweep.sightings.some(isComponent) ? "changed" : this.probe();
  }

  /** Takes the present as the state that a whole read is about to fetch. */
  restart(): void {
    // A whole read is also the way out of any doubt, so it builds on nothing.
    this.#edits.areComplete = false;
    this.#look();
  }

  /** Comes just before `DOMSnapshot`. Returns the width by which its pixels are scaled. */
  mark(): number {
    this.#note(this.#observer.takeRecords());
    this.#isReshaped = false;
    return this.#rootWidth();
  }

  /** Comes just after `DOMSnapshot`, and numbers the nodes as it did, unless they have moved. */
  align(): { shape: number; census: number } | null {
    this.#note(this.#observer.takeRecords());
    if (this.#isReshaped || !this.#isHeard || !this.#last) return null;
    const { sweep } = this.#last;
    let [index, shape] = [0, 0];
    const number = (seen: Sighting | undefined, depth: number, isText: boolean) => {
      if (seen && sweep.holds(seen)) seen.index = index;
      index++;
      shape = (Math.imul(shape, 31) + depth * 2 + Number(isText)) >>> 0;
    };
    if (this.#edits.isEmpty) {
      for (const seen of sweep.sightings) number(seen, seen.depth, seen.name === null);
      return { shape, census: census(sweep.roots) };
    }
    for (const seen of sweep.sightings) seen.index = -1;
    number(sweep.sightings[0], 0, false);
    const roots: (Document | ShadowRoot)[] = [document];
    walk(document, 1, (node, depth, isText) => {
      number(this.#known.get(node), depth, isText);
      if (node instanceof Element && node.shadowRoot) roots.push(node.shadowRoot);
      return depth + 1;
    });
    return { shape, census: census(roots) };
  }

  /** A patch for the reader's list of nodes, and the nodes that are new to it; or null. */
  sweep(): [string, Node[]] | null {
    this.#note(this.#observer.takeRecords());
    const [before, { edited, isOverrun }] = [this.#last, this.#edits];
    if (isOverrun || !before) return null;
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
    sweep.markAll(focused?.closest("[aria-hidden=true]") ?? null);
    followRelations(before.relations, relations, sweep);

    if (sweep.changes > MOST_CHANGES) return null;
    const patch = {
      pieces: this.#pieces(sweep.sightings),
      isWide: reach.length !== before.reach.length || reach.some((x, i) => x !== before.reach[i]),
      census: census(sweep.roots),
    };
    return [JSON.stringify(patch), sweep.added];
  }

  /** The document, and at most so many open shadow roots: any, or those that the sweep marked. */
  roots(most: number, onlyChanged: boolean): Node[] {
    const sweep = this.#last?.sweep;
    const roots = (sweep?.roots.slice(1) ?? []) as ShadowRoot[];
    if (!sweep) {
      walk<void>(document, undefined, (node) => {
        if (node instanceof Element && node.shadowRoot) roots.push(node.shadowRoot);
      });
    }
    const wanted = onlyChanged ? roots.filter((root) => sweep?.reach(root.host)) : roots;
    return [document, ...wanted.slice(0, most)];
  }

  /** The boxes of the elements at these places of the last sweep, in the document's pixels. */
  measure(indices: number[]): string | null {
    if (!this.#last) return null;
    const { sightings } = this.#last.sweep;
    const [left, top] = [scrollX, scrollY];
    this.#last.offsets = offsetsOf(this.#last.sweep);
    const boxOf = (index: number) => {
      if (index === 0) return [left, top, innerWidth, innerHeight].map(Math.round);
      const { x, y, width, height } = (
        sightings[index] as ElementSighting
      ).node.getBoundingClientRect();
      return [Math.round(x + left), Math.round(y + top), Math.round(width), Math.round(height)];
    };
    // As one string it travels quicker.
    return JSON.stringify(indices.map(boxOf));
  }

  /** The addresses of the pictures that did not load. The last sweep spares a search for them. */
  brokenPictures(): string[] {
    const nodes = this.#last?.sweep.stateful.map((seen) => seen.node) ?? [...document.images];
    return nodes.flatMap((it) =>
      it instanceof HTMLImageElement && isBroken(it) ? it.currentSrc : [],
    );
  }

  /** Has Chromium lay out `content-visibility: auto` sections. An animation edits no DOM. */
  reveal(): void {
    walk<boolean>(document, true, (node, isShown) => {
      if (!(node instanceof Element) || !isShown) return false;
      const style = getComputedStyle(node);
      if (style.contentVisibility === "auto") {
        const keyframes = { contentVisibility: ["visible", "visible"] };
        this.#reveals.push(node.animate(keyframes, LONGEST_REVEAL));
      }
      return style.display !== "none";
    });
  }

  conceal(): void {
    for (const animation of this.#reveals.splice(0)) animation.cancel();
  }

  #rootWidth(): number {
    return document.documentElement?.getBoundingClientRect().width ?? 0;
  }

  #look(): Look {
    this.#note(this.#observer.takeRecords());
    const edits = this.#edits;
    this.#edits = new Edits(this.#isHeard);
    const sweep = new Sweep(this.#known, this.#last?.sweep.sightings ?? [], edits, (nodeCount) => {
      const restyled = this.#restyles.find(nodeCount, edits);
      return restyled && !edits.isOverrun ? new Set([...edits.edited.keys(), ...restyled]) : null;
    });
    for (const root of sweep.roots) this.#observer.observe(root, EVERYTHING);
    // Every link depends on the base address, and a modal makes all else inert.
    const dialogs = sweep.roots.flatMap((root) => [...root.querySelectorAll("dialog")]);
    const modals = dialogs.filter((dialog) => dialog.matches(":modal"));
    const { baseURI, designMode, fullscreenElement } = document;
    this.#last = {
      sweep,
      relations: findRelations(sweep.roots, edits),
      focused: focusedElement(),
      surroundings: surroundingsNow(),
      offsets: offsetsOf(sweep),
      reach: [baseURI.split("#")[0], designMode, fullscreenElement, ...modals],
    };
    return this.#last;
  }

  #note(records: MutationRecord[]): void {
    for (const record of records.filter(isChange)) {
      this.#isReshaped ||= record.type === "childList" || record.attributeName === "slot";
      this.#edits.note(record, this.#known);
    }
    if (this.#edits.isOverrun) {
      this.#isReshaped = true;
      this.#observer.disconnect();
    }
  }

  /** Also gives each node its place in the patched list. */
  #pieces(sightings: Sighting[]): object[] {
    const pieces = [];
    let run: [start: number, length: number] | null = null;
    for (const seen of sightings) {
      if (seen.isChanged) {
        run = null;
        pieces.push({ changed: this.#describe(seen) });
      } else if (run && run[0] + run[1] === seen.index) run[1]++;
      else {
        run = [seen.index, 1];
        pieces.push({ same: run });
      }
      seen.index = seen.start;
    }
    return pieces;
  }

  #describe(seen: Sighting): object {
    const [was, depth] = [seen.index < 0 ? null : seen.index, seen.depth];
    if (seen.name === null) return { was, depth, text: seen.node.nodeValue };
    const { node, name, style, isBoxed } = seen as ElementSighting;
    const names = node.getAttributeNames().filter((key) => this.#wanted.attributes.includes(key));
    return {
      was,
      depth,
      name,
      attributes: names.map((key) => [key, node.getAttribute(key)]),
      style: isBoxed ? this.#wanted.styles.map((key) => style.getPropertyValue(key)) : null,
      checked: (is(node, "input") && node.checked) || (is(node, "option") && node.selected),
      value: veiledValueOf(seen),
    };
  }
}

/** Chromium's tree has the value of every field but those under `aria-hidden`. */
function veiledValueOf(seen: Sighting): string {
  const { node } = seen as ElementSighting;
  if (!is(node, "input", "textarea")) return "";
  for (let outer = seen; outer.parent; outer = outer.parent) {
    if ((outer.node as Element).getAttribute("aria-hidden")?.toLowerCase() !== "true") continue;
    return node.type === "password" && node.value ? "•" : node.value;
  }
  return "";
}

function surroundingsNow(): string {
  return [document.URL, document.designMode, document.hasFocus(), innerWidth, innerHeight].join();
}

/** How far the document and its panes are scrolled. A hidden tab fires no event to say so. */
function offsetsOf(sweep: Sweep): string {
  return [scrollX, scrollY, sweep.panes.map((pane) => [pane.scrollLeft, pane.scrollTop])].join();
}
