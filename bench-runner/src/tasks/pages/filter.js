import { mount, post } from "./kit.js";

const { createElement: h, useRef, useState } = globalThis.React;

function Parts({ parts }) {
  const [query, setQuery] = useState("");
  const [result, setResult] = useState({ parts });
  const latest = useRef("");

  async function filter({ target: { value } }) {
    setQuery(value);
    latest.current = value;
    const reply = await post("/api/filter", { query: value });
    if (latest.current === value) setResult(reply);
  }

  // Keyed by position, so that React recycles the rows as many real lists do.
  const row = (name, index) => h("li", { key: index }, name, " ", h("button", null, "Reorder"));
  return h(
    "div",
    null,
    h("label", null, "Filter parts ", h("input", { value: query, onChange: filter })),
    h("p", { role: "status" }, `${result.parts.length} of ${parts.length} parts`),
    h("ul", null, result.parts.map(row)),
    result.detail && h("p", null, result.detail),
  );
}

mount(Parts);
