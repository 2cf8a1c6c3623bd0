import { read } from "./project.mjs";

const EXAMPLE = /^```js\n((?:(?!```).*\n)*)```\n(?:\n```text\n((?:(?!```).*\n)*)```)?/gm;

/** A page's `js` blocks, each with the `text` block right after it, which is what it prints. */
export function examplesOf(path) {
  const found = [...read(path).toString().matchAll(EXAMPLE)];
  if (found.length === 0) throw new Error(`${path} has no examples`);
  return found.map(([, source, output = ""]) => ({ source, output }));
}
