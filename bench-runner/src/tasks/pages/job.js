import { mount, poll, post } from "./kit.js";

const { createElement: h, useState } = globalThis.React;

function Export() {
  const [job, setJob] = useState(null);

  async function start() {
    setJob({ text: "Queued" });
    await post("/api/start");
    await poll("/api/job", setJob);
  }

  return h(
    "div",
    null,
    h("button", { onClick: start, disabled: job !== null }, "Start export"),
    h("p", { role: "status" }, job?.text),
  );
}

mount(Export);
