import { mount, post } from "./kit.js";

const { createElement: h, useState } = globalThis.React;

function Shipments({ first }) {
  const [{ rows, more }, setList] = useState(first);

  async function load() {
    const next = await post("/api/more");
    setList((list) => ({ rows: [...list.rows, ...next.rows], more: next.more }));
  }

  const items = rows.map((row) => h("li", { key: row }, row));
  return h("div", null, h("ul", null, items), more && h("button", { onClick: load }, "Load more"));
}

mount(Shipments);
