// Draws views and their costs. A page's text only ever becomes text nodes.

/** @type {<T extends HTMLElement>(id: string, type: new () => T) => T} */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`index.html has no ${type.name} with the id ${id}`);
}

/** @type {(tag: string, className: string, ...content: (Node | string)[]) => HTMLElement} */
function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  for (const part of content) made.append(part);
  return made;
}

const REF = /(\(e\d+\)|\[ref=e\d+\])/;
/** @type {Record<string, string>} */
const DIFF_CLASSES = { "+ ": "added", "- ": "removed", "~ ": "changed" };

/** @type {(output: HTMLElement, text: string, kind: string) => void} */
export function drawText(output, text, kind) {
  output.replaceChildren();
  for (const line of text.split("\n")) {
    const change = kind === "diff" ? DIFF_CLASSES[line.slice(0, 2)] : undefined;
    const parts = line.split(REF).map((part, at) => (at % 2 ? element("span", "ref", part) : part));
    const look = change ?? (/^\s*#+ /.test(line) ? "heading" : "");
    output.append(element("span", `line ${look}`, ...parts));
  }
}

/** @type {(rawTokens: number, views: Record<string, { tokens: number } | string>) => void} */
export function drawCosts(rawTokens, views) {
  const rows = Object.entries({ "Raw JSON": { tokens: rawTokens }, ...views }).map(
    ([name, view]) => {
      const tokens = typeof view === "string" ? undefined : view.tokens;
      const row = element(
        "div",
        "",
        element("dt", "", name),
        element("dd", "", tokens?.toLocaleString("en") ?? "–"),
      );
      row.style.setProperty("--share", `${Math.min(100, (100 * (tokens ?? 0)) / rawTokens)}%`);
      return row;
    },
  );
  byId("costs", HTMLElement).replaceChildren(...rows);
  const whole = views.Snapshot;
  const ratio = typeof whole === "object" ? rawTokens / whole.tokens : undefined;
  byId("ratio", HTMLElement).textContent = ratio ? `${ratio.toFixed(ratio < 10 ? 1 : 0)}×` : "–";
}
