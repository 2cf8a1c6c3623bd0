import { mount, post } from "./kit.js";

const { createElement: h, useState } = globalThis.React;

const backdrop = { position: "fixed", inset: 0, background: "#0008" };
const sheet = { background: "white", margin: "20vh auto", padding: 24, width: 400 };

// Unlike the consent dialog, this one leaves the page behind it in the accessibility tree.
function Modal({ title, text, buttons, press }) {
  const button = (label) => h("button", { key: label, onClick: () => press(label) }, label);
  const dialog = { role: "dialog", "aria-modal": true, "aria-label": title, style: sheet };
  return h("div", { style: backdrop }, h("div", dialog, h("p", null, text), buttons.map(button)));
}

function Recovery() {
  const [{ modal, text }, setView] = useState({});
  const press = async (button) => setView(await post("/api/press", { button }));
  return h(
    "div",
    null,
    h("button", { onClick: () => press("Show recovery code") }, "Show recovery code"),
    h("p", { role: "status" }, text),
    modal && h(Modal, { ...modal, key: modal.title, press }),
  );
}

mount(Recovery);
