// Seeded edits that suit any page. `edit()` makes one and says what it was; for an action, it
// scrolls to a target and says where the test must put the mouse.
globalThis.startEdits = (seed) => {
  let state = seed * 7919 + 17;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = (items) => items[below(items.length)];
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((element) => {
      const inner = element.shadowRoot ?? element.contentDocument?.body;
      return inner ? [element, ...within(inner)] : [element];
    });
  const touched = [];
  /** Often returns to an element that was edited before, so that edits meet and are undone. */
  const any = (selector = "*") => {
    const fits = (element) =>
      element.isConnected && element.matches(`:is(${selector}):not(script, style)`);
    const again = touched.filter(fits);
    const element = pick(
      again.length && below(3) === 0 ? again : within(document.body).filter(fits),
    );
    if (element) touched.push(element);
    return element;
  };
  const words = () =>
    pick(["plain", " padded ", "two words", " ", "", "tail ", "\n  indented"]) +
    pick(["", below(99)]);
  const idOf = (element) => (element.id ||= `id${below(1e6)}`);
  const toggle = (element, name, value) =>
    element.hasAttribute(name) ? element.removeAttribute(name) : element.setAttribute(name, value);
  const places = ["beforebegin", "afterbegin", "beforeend", "afterend"];
  const markup = () =>
    pick([
      `<p>New ${words()}</p>`,
      `<span> inline </span>`,
      `<div><button>Do ${words()}</button> <a href="to">there</a></div>`,
      `<li>Item</li>`,
      `<tr><th>Head</th><td>Cell</td></tr>`,
      `<label>Field <input value="${words()}"></label>`,
      `<div role="alert">Saved</div>`,
      `<h2>Title</h2>`,
      `<br>`,
      `<q>Quoted</q>`,
    ]);
  const styles = [
    ...["none", "block", "inline", "inline-block", "flex", "contents", "list-item"].map((value) => [
      "display",
      value,
    ]),
    ["visibility", "hidden"],
    ["cursor", "pointer"],
    ["white-space", "pre"],
    ["text-transform", "uppercase"],
    ["position", "absolute"],
    ["float", "left"],
    ["width", "40px"],
    ["list-style-type", "upper-roman"],
    ["content-visibility", "hidden"],
  ];
  const attributes = [
    ["hidden", ""],
    ["inert", ""],
    ["disabled", ""],
    ["tabindex", "0"],
    ["title", "Tooltip"],
    ["contenteditable", ""],
    ["aria-hidden", "true"],
    ["aria-label", "Label"],
    ["aria-disabled", "true"],
    ["aria-expanded", "true"],
    ["aria-current", "page"],
    ["slot", "title"],
    ...["button", "none", "heading", "list", "group", "region"].map((role) => ["role", role]),
  ];
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [sheet];
  // Clicks stay on the page.
  addEventListener("submit", (event) => event.preventDefault());
  addEventListener("click", (event) => {
    const link = event.composedPath().find((node) => node.href !== undefined);
    if (link && !link.getAttribute("href")?.startsWith("#")) event.preventDefault();
  });

  const edits = {
    text(element) {
      const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
      if (texts.length) pick(texts).data = words();
      else element.append(words());
    },
    insert: (element) =>
      element.parentElement && element.insertAdjacentHTML(pick(places), markup()),
    portal: () => document.body.insertAdjacentHTML("beforeend", markup()),
    remove: (element) => element.querySelectorAll("*").length < 80 && element.remove(),
    rerender: (element) => element.replaceWith(element.cloneNode(true)),
    move(element) {
      const place = any();
      if (place.getRootNode() === element.getRootNode() && !element.contains(place))
        place.after(element);
    },
    attribute: (element) => toggle(element, ...pick(attributes)),
    style(element) {
      if (element.style.length) element.removeAttribute("style");
      else element.style.setProperty(...pick(styles));
    },
    className: (element) =>
      element.classList.toggle(pick(["gone", "veiled", "loud", "hand", "flat", "row", "star"])),
    rule(element) {
      const selector = `#${CSS.escape(idOf(element))}`;
      if (sheet.cssRules.length > 2) sheet.deleteRule(0);
      else if (below(3) === 0) sheet.insertRule(`${selector}::after { content: "generated" }`);
      else
        sheet.insertRule(`${selector}${pick(["", " > *", " + *"])} { ${pick(styles).join(":")} }`);
    },
    relate(element) {
      toggle(element, pick(["aria-labelledby", "aria-describedby", "aria-owns"]), idOf(any()));
    },
    listen(element) {
      element.onpointerdown = element.onpointerdown ? null : () => {};
    },
    value() {
      const field = any("input:not([type=file]), textarea, select") ?? {};
      if (field.options) field.selectedIndex = below(field.options.length);
      else if (["checkbox", "radio"].includes(field.type)) field.checked = !field.checked;
      else field.value = field.type === "date" ? "2031-03-09" : words();
    },
    focus: () => any("a, button, input, [tabindex]")?.focus(),
    disclose: () =>
      any("details, [popover], dialog")?.[pick(["togglePopover", "show", "close", "click"])]?.(),
    hash(element) {
      location.hash = idOf(element);
    },
    scroll: (element) => element.scrollIntoView(),
    title() {
      document.title = words();
    },
  };
  const targets =
    "a, button, input:not([type=file]), label, summary, textarea, x-switch, span, [onclick]";

  globalThis.edit = () => {
    const kind = pick([
      ...Object.keys(edits),
      "hover",
      "click",
      "click",
      "type",
      "text",
      "insert",
      "attribute",
    ]);
    const element = kind in edits ? any() : (any(targets) ?? any());
    const what = `${kind} on ${element.outerHTML.slice(0, 160).toWellFormed()}`;
    if (!(kind in edits)) {
      element.scrollIntoView({ block: "center" });
      const { x, y, width, height } = element.getClientRects()[0] ?? new DOMRect();
      return { kind, what, point: [x + width / 2, y + height / 2] };
    }
    try {
      edits[kind](element);
    } catch (error) {
      // Not every element takes every edit.
      if (!(error instanceof DOMException)) throw error;
    }
    return { kind, what: `${what} -> ${element.outerHTML.slice(0, 160).toWellFormed()}` };
  };
};
