import { mount, post } from "./kit.js";

const { createElement: h, useState } = globalThis.React;

// The server must hear of the changes in the order in which they were made.
let saved = Promise.resolve();

function Todo(props) {
  const [items, setItems] = useState(props.items);
  const [draft, setDraft] = useState("");
  const [reward, setReward] = useState(null);

  function save(path, fields) {
    saved = saved.then(() => post(path, fields)).then((reply) => setReward(reply.reward));
  }

  function add(event) {
    event.preventDefault();
    if (!draft.trim()) return;
    setItems([{ title: draft, done: false }, ...items]);
    setDraft("");
    save("/api/add", { title: draft });
  }

  function mark(title, done) {
    setItems(items.map((item) => (item.title === title ? { title, done } : item)));
    save("/api/mark", { title, done });
  }

  function row({ title, done }) {
    const onChange = (event) => mark(title, event.target.checked);
    const box = h("input", { type: "checkbox", checked: done, onChange });
    return h("li", { key: title }, h("label", null, box, title));
  }

  const field = h("input", { value: draft, onChange: (event) => setDraft(event.target.value) });
  return h(
    "div",
    null,
    h("form", { onSubmit: add }, h("label", null, "New task ", field), h("button", null, "Add")),
    h("ul", null, items.map(row)),
    h("p", null, `${items.filter((item) => !item.done).length} left`),
    h("p", { role: "status" }, reward),
  );
}

mount(Todo);
