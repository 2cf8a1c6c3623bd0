// Says why main.js did not load. This is no module, since a page opened as a file runs none.

addEventListener(
  "error",
  ({ target }) => {
    if (!(target instanceof HTMLScriptElement)) return;
    const cause =
      location.protocol === "file:"
        ? "Browsers run no modules in a page opened as a file. Serve it with `npm run playground`."
        : "The playground's scripts did not load. Run `npm run build`, and serve the repository's root.";
    document.getElementById("problem")?.append(cause);
    document.getElementById("output")?.replaceChildren();
  },
  { capture: true },
);
