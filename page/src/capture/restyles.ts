// Works out from the style sheets where styles can have changed, so that a sweep need not ask
// every element. A rule's effect changes only if the sheets do, if an element at or above its
// subject is edited, or if the rule is "restless": it depends on state, siblings or a function.

import type { Edits } from "./edits.js";
import type { Rule } from "./looks.js";
import { Matches } from "./matches.js";

interface RestlessRule {
  selector: string;
  /** What it gives can change while it matches the same elements. */
  isUnsteady: boolean;
  /** The elements that it matched at the last look. */
  matched: Set<Element>;
}

/** The declarations that can change what `looks.ts` reads. */
const TELLING = new RegExp(
  "(?:^|; )(?:all|display|float|position|overflow|opacity|visibility|interactivity|cursor|content" +
    "|z-index|pointer-events" +
    "|white-space|text-transform|list-style|counter|appearance|text-decoration(?=[^;]*line-through)" +
    "|-webkit-(?:text-security|line-clamp|box-orient))[\\w-]*:[^;]*",
  "g",
);
const LITERAL = /\\.|"(?:\\.|[^"\\])*"/g;
const RESTLESS = /[+~](?!=)|(?<!:):(?!:|not\(|is\(|where\(|root\b)/;
/** Elements that the browser's own rules, or a function in their `style`, can restyle at any time. */
const ALWAYS = [
  "[popover],details,dialog,input,select,textarea,img,object,embed,video,audio",
  "animate,set,[style*='var(' i],[style*='attr(' i],[style*='if(' i],[style*='calc(' i]",
].join();
/** Past these, asking the elements is quicker than reading the sheets. */
const MOST_CHARACTERS_PER_NODE = 20;
const MOST_SELECTORS = 250;
/** A low guess at a rule's length, by which large sheets are known without writing them out. */
const CHARACTERS_PER_RULE = 40;

export class Restyles {
  #text: string | null = null;
  /** The length of the sheets when they were last written out. */
  #length = 0;
  #media = "";
  #restless: RestlessRule[] = [];
  #unsteady: Element[] = [];
  #always = new Matches(ALWAYS);
  #isFutile = false;

  /**
   * The elements at or below which styles may have changed since the last call, besides edited
   * ones; or null if that could be anywhere. Shadow roots have sheets of their own, not read here.
   */
  find(nodeCount: number, edits: Edits): Set<Element> | null {
    if (this.#isFutile) return null;
    const always = this.#always.after(edits);
    try {
      const sheets = withImports([...document.styleSheets, ...document.adoptedStyleSheets]);
      const rules = sheets.reduce((sum, sheet) => sum + sheet.cssRules.length, 0);
      const length = Math.max(this.#length, rules * CHARACTERS_PER_RULE);
      if (length > MOST_CHARACTERS_PER_NODE * nodeCount) {
        this.#text = null;
        return null;
      }
      const text = sheets.map(textOf).join("\n");
      const queries = new Set(Array.from(text.matchAll(/@media ([^{]*)\{/g), (found) => found[1]));
      const media = Array.from(queries, (query) => matchMedia(query ?? "").matches).join();
      const isSame = text === this.#text && media === this.#media;
      if (text !== this.#text) {
        this.#restless = [];
        for (const sheet of sheets) collectRestless(sheet.cssRules, null, false, this.#restless);
      }
      [this.#text, this.#length, this.#media] = [text, text.length, media];
      this.#isFutile = this.#restless.length > MOST_SELECTORS;
      const found = this.#isFutile ? null : this.#rematch(always);
      return isSame ? found : null;
    } catch {
      // A sheet from another origin, or a selector that means nothing outside its sheet.
      this.#isFutile = true;
      return null;
    }
  }

  #rematch(always: Set<Element>): Set<Element> {
    const before = this.#unsteady;
    const animated = document
      .getAnimations()
      .map((animation) => (animation.effect as KeyframeEffect | null)?.target);
    this.#unsteady = [
      ...Array.from(always, reachOf),
      document.fullscreenElement,
      ...animated,
    ].filter((it) => !!it);
    const found = new Set([...before, ...this.#unsteady]);
    for (const rule of this.#restless) {
      const now = new Set(document.querySelectorAll(rule.selector));
      for (const element of now) {
        if (!rule.matched.delete(element) || rule.isUnsteady) found.add(element);
      }
      for (const element of rule.matched) found.add(element);
      rule.matched = now;
    }
    return found;
  }
}

/** An animation in a drawing can restyle any part of it. */
function reachOf(element: Element): Element {
  if (!(element instanceof SVGAnimationElement)) return element;
  let reach: SVGElement = element;
  while (reach.ownerSVGElement) reach = reach.ownerSVGElement;
  return reach;
}

function withImports(sheets: CSSStyleSheet[]): CSSStyleSheet[] {
  return sheets.flatMap((sheet) => {
    const imported = Array.from(sheet.cssRules, (rule: Rule) => rule.styleSheet).filter(
      (it) => !!it,
    );
    return [sheet, ...withImports(imported)];
  });
}

function textOf(sheet: CSSStyleSheet): string {
  const media = ((sheet.ownerRule as CSSImportRule | null) ?? sheet).media.mediaText || "all";
  const rules = Array.from(sheet.cssRules, (rule) => rule.cssText);
  return `${sheet.disabled} @media ${media} {${rules.join("")}}`;
}

/** `outer` is the selector of the rule that these are nested in. */
function collectRestless(
  rules: Iterable<Rule>,
  outer: string | null,
  isInContainer: boolean,
  restless: RestlessRule[],
): void {
  for (const rule of rules) {
    if ("start" in rule && "end" in rule) throw new RangeError("the rules depend on their scope");
    const own = rule instanceof CSSStyleRule ? rule.selectorText : null;
    const selector = own && outer ? replaceBare(own, "&", `:is(${outer})`) : (own ?? outer);
    const telling = selector && rule.style?.cssText.match(TELLING);
    if (selector && telling && !selector.includes("::-webkit-scrollbar")) {
      const isUnsteady = isInContainer || telling.some((it) => /(?<!url)\(/.test(it));
      if (isUnsteady || RESTLESS.test(selector.replace(LITERAL, ""))) {
        // `:where(*)` keeps the selector whole when the pseudo-element stood alone.
        const ofElements = replaceBare(selector, "::[\\w-]+(?:\\([^)]*\\))?", ":where(*)");
        restless.push({ selector: ofElements, isUnsteady, matched: new Set() });
      }
    }
    if (rule.cssRules) {
      collectRestless(rule.cssRules, selector, isInContainer || "containerName" in rule, restless);
    }
  }
}

/** Replaces a pattern outside strings and escapes. */
function replaceBare(selector: string, pattern: string, replacement: string): string {
  const either = new RegExp(`${LITERAL.source}|(${pattern})`, "g");
  return selector.replace(either, (found, bare) => (bare ? replacement : found));
}
