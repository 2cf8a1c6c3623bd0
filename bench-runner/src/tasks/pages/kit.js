// What the scripts of the task pages share.

/** Tells the server what the user did, and gives its JSON reply. */
export async function post(path, fields = {}) {
  const response = await fetch(path, { method: "POST", body: new URLSearchParams(fields) });
  return response.json();
}

/** Asks until the server says that it is done, showing each reply. */
export async function poll(path, show) {
  for (;;) {
    const reply = await post(path);
    show(reply);
    if (reply.done) return;
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

/** Renders a React component with the props that the server put in the page, before `load`. */
export function mount(component) {
  const { React, ReactDOM } = globalThis;
  const host = document.getElementById("app");
  const app = React.createElement(component, JSON.parse(host.dataset.props));
  ReactDOM.flushSync(() => ReactDOM.createRoot(host).render(app));
}
