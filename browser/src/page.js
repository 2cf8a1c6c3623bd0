// Runs in an isolated world of each frame that is acted on: it shares the page's DOM, but the
// page can neither see nor change it. Rust calls the members of `axsnapActions` by name.
globalThis.axsnapActions ??= (() => {
  const TOGGLES =
    "[role=checkbox],[role=radio],[role=switch],[role=menuitemcheckbox],[role=menuitemradio],[aria-pressed]";
  const CONTROLS = `a[href],button,input,select,textarea,summary,label,[onclick],[onmousedown],[onpointerdown],[role=button],[role=link],[role=menuitem],[role=tab],${TOGGLES}`;
  const ROWS = "li,tr,[role=listitem],[role=row],[role=option],[role=treeitem]";
  const FIELDS =
    "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";
  const TYPED = ["text", "search", "email", "password", "tel", "url", "number"];
  const SET = ["date", "time", "datetime-local", "month", "week", "color", "range"];

  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
  const shown = (element) => element?.innerText;
  const parent = (node) => node.assignedSlot ?? node.parentNode ?? node.host;
  const control = (element) => (element.localName === "label" && element.control) || element;

  /** The node and what lies around it, innermost first, through shadow roots. */
  function* outwards(node) {
    for (; node; node = parent(node)) if (node.nodeType === Node.ELEMENT_NODE) yield node;
  }

  function* roots(root = document) {
    yield root;
    // On a large page this is twice as quick as iterating over a list of all elements.
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let element = walker.nextNode(); element; element = walker.nextNode())
      if (element.shadowRoot) yield* roots(element.shadowRoot);
  }

  function elementAt(root, x, y) {
    const hit = root.elementFromPoint(x, y);
    return hit?.shadowRoot && hit.getRootNode() === root
      ? (elementAt(hit.shadowRoot, x, y) ?? hit)
      : hit;
  }

  /** The text node that the current call is about, if it is about one. */
  let words = null;

  function contentBoxes(node) {
    const range = new Range();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  }

  /** Points on the visible parts of an element, the likeliest first. */
  function* points(element) {
    let boxes = [...element.getClientRects()].filter((box) => box.width && box.height);
    if (words) boxes = [...contentBoxes(words), ...boxes];
    // `display: contents`, or a wrapper of floats: its content still has boxes.
    if (!boxes.length) boxes = contentBoxes(element);
    for (const box of boxes.slice(0, 10)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [
        Math.min(box.right, innerWidth) - left,
        Math.min(box.bottom, innerHeight) - top,
      ];
      if (width < 1 || height < 1) continue;
      for (const down of [0.5, 0.1, 0.9]) {
        for (const across of [0.5, 0.1, 0.9])
          yield { x: left + width * across, y: top + height * down };
      }
    }
  }

  /** Scrolls a point, which `locate` measures, into each box around it and then the viewport. */
  function scrollToPoint(element, locate) {
    const away = (at, from, size) => (at < from || at >= from + size ? at - from - size / 2 : 0);
    const scroll = (pane, { x, y, width, height }) => {
      const at = locate();
      const [left, top] = [away(at.x, x, width), away(at.y, y, height)];
      if (left || top) pane.scrollBy({ left, top, behavior: "instant" });
    };
    for (const pane of outwards(element))
      if (pane !== document.scrollingElement) scroll(pane, pane.getBoundingClientRect());
    scroll(window, { x: 0, y: 0, width: innerWidth, height: innerHeight });
  }

  function atOffset(element, offset) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + Math.min(offset.x, width - 1), y: y + Math.min(offset.y, height - 1) };
  }

  const matching = (css) => [...roots()].flatMap((root) => [...root.querySelectorAll(css)]);

  /** 2 if a click on `hit` reaches the target, 1 if a control inside it may take it, else 0. */
  function reach(hit, target) {
    let quality = 2;
    for (const element of outwards(hit)) {
      if (element === target) return quality;
      if (element.matches(CONTROLS) && control(target) !== element) quality = 1;
    }
    return 0;
  }

  function describe(hit) {
    if (!hit) return "";
    const around = [...outwards(hit)];
    const layer = around.find((element) => getComputedStyle(element).position === "fixed") ?? hit;
    const dialogs = "dialog[open],[role=dialog],[role=alertdialog]";
    const cover =
      around.find((element) => element.matches(dialogs)) ?? layer.querySelector(dialogs) ?? layer;
    // On a form, a property such as `title` can be the field of that name.
    const own = (name) => cover.getAttribute(name);
    const name = tidy(own("aria-label") || own("title") || shown(cover) || own("id")).slice(0, 60);
    return [own("role") || cover.localName, name].filter(Boolean).join(": ");
  }

  /** Whether `hit` only dresses a field, as a drawn placeholder or a styled select does. */
  function dresses(hit, field) {
    const [over, under] = [hit.getBoundingClientRect(), field.getBoundingClientRect()];
    return (
      field.parentElement?.parentElement?.contains(hit) &&
      over.height <= Math.max(2 * under.height, 60)
    );
  }

  function field(element) {
    const own = control(element);
    if (own.matches(`${FIELDS},${TOGGLES},[role=listbox]`) || own.isContentEditable) return own;
    const inner =
      own.matches("[role=combobox],[role=searchbox],[role=textbox]") && own.querySelector(FIELDS);
    return inner || own;
  }

  function kind(element) {
    if (element.localName === "select") return "select";
    if (element.localName === "input") {
      if (element.type === "file") return "file";
      if (SET.includes(element.type)) return "set";
      if (["checkbox", "radio"].includes(element.type)) return "toggle";
      return TYPED.includes(element.type) ? "text" : "other";
    }
    if (element.localName === "textarea" || element.isContentEditable) return "text";
    if (element.matches(TOGGLES)) return "toggle";
    if (element.matches("[role=listbox]")) return "list";
    return element.matches("[role=combobox],[aria-haspopup=listbox]") ? "menu" : "other";
  }

  function announce(element) {
    element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** The option with this label: exactly, else in another case, else the one with this value. */
  function named(options, wanted, label) {
    const exact = tidy(wanted);
    return (
      options.find((option) => label(option) === exact) ??
      options.find((option) => label(option).toLowerCase() === exact.toLowerCase()) ??
      options.find((option) => option.value === wanted)
    );
  }

  const optionLabel = (option) => tidy(option.label);
  const offered = (select) => [...select.options].filter((option) => !option.hidden);

  /** The names in a value for a native select. */
  function namesFor(select, wanted) {
    const several = select.multiple && !named(offered(select), wanted, optionLabel);
    return several ? wanted.split("|").filter(Boolean) : [wanted];
  }

  const selectedState = (option) => option.ariaChecked ?? option.ariaSelected;

  return {
    ...globalThis.axsnapSettle,

    viewport: () => ({ x: innerWidth, y: innerHeight }),
    coverAt: (x, y) => describe(elementAt(document, x, y)),
    field,

    /** The element that acts for a node: a ref can stand for text or generated content. */
    subject(node) {
      words = node.nodeType === Node.TEXT_NODE ? node : null;
      if (node instanceof Element) return node;
      return (
        node.parentElement ?? node.parentNode?.host ?? node.element ?? document.documentElement
      );
    },

    /** For each match of a selector, whether it is rendered and what it is. Null for no selector. */
    matches(css) {
      const label = (it) => `${it.localName}: ${tidy(it.ariaLabel || shown(it)).slice(0, 40)}`;
      const isRendered = (it) => innerWidth > 0 && it.checkVisibility({ visibilityProperty: true });
      try {
        return matching(css).map((it, at) => [isRendered(it), at < 50 ? label(it) : ""]);
      } catch {
        return null;
      }
    },

    match: (css, at) => matching(css)[at],

    /** What decides whether and how an element can be acted on. */
    facts(element) {
      const own = control(element);
      const style = getComputedStyle(own);
      return {
        kind: kind(own),
        type: own.localName === "input" ? own.type : "",
        connected: element.isConnected,
        disabled:
          own.matches(":disabled") ||
          [...outwards(own)].some((outer) => outer.ariaDisabled === "true"),
        readOnly: (own.readOnly === true && kind(own) !== "toggle") || own.ariaReadOnly === "true",
        checked:
          own.localName === "input"
            ? own.indeterminate
              ? "mixed"
              : String(own.checked)
            : (own.ariaChecked ?? own.ariaPressed ?? "false"),
        secret: own.type === "password" || (style.webkitTextSecurity || "none") !== "none",
        value: own.isContentEditable ? shown(own) : String(own.value ?? ""),
        // A field that completes what is typed selects its own addition.
        typed:
          own.selectionStart < own.selectionEnd ? own.value.slice(0, own.selectionStart) : null,
      };
    },

    /** Scrolls to the element or its label, and picks a point at which a click would reach it. */
    aim(element, block, forTyping, offset) {
      let best = null;
      const [before, row] = [String(this.box(element)), this.row(element)];
      for (const target of [element, ...(element.labels ?? [])]) {
        const boxed = target.getClientRects().length
          ? target
          : (target.firstElementChild ?? target.parentElement);
        boxed?.scrollIntoView({ block, inline: block, behavior: "instant" });
        const [line] = words ? contentBoxes(words) : [];
        if (offset) scrollToPoint(target, () => atOffset(target, offset));
        else if (line) scrollToPoint(target, () => contentBoxes(words)[0]);
        for (const point of offset ? [atOffset(target, offset)] : points(target)) {
          const hit = elementAt(target.getRootNode(), point.x, point.y);
          const dressed = forTyping && hit && !reach(hit, target) && dresses(hit, target);
          const quality = dressed ? 2 : reach(hit, target);
          if (!best || quality > best.quality) best = { ...point, quality, dressed: !!dressed };
          if (quality === 2) break;
        }
        if (best?.quality) break;
      }
      if (!best) return null;
      const box = this.box(element);
      const rowBeforeScroll = String(box) === before ? null : row;
      return { ...best, clear: best.quality > 0, shared: best.quality === 1, box, rowBeforeScroll };
    },

    /** The text of the row around an element, which a virtual list replaces as it scrolls. */
    row: (element) => [...outwards(element)].find((it) => it.matches(ROWS))?.textContent ?? null,

    box(element) {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x, y, width, height];
    },

    /** The box of what the wheel would scroll over an element. */
    scrollerBox(element) {
      const scrolls = (it) =>
        /auto|scroll/.test(getComputedStyle(it).overflow) &&
        (it.scrollHeight > it.clientHeight || it.scrollWidth > it.clientWidth);
      const scroller = [...outwards(element)].find(scrolls);
      return scroller ? this.box(scroller) : [0, 0, innerWidth, innerHeight];
    },

    /** Whether the browser took the mouse to the element. A bare `:hover` fails in quirks mode. */
    hovered(element, dressed, x, y) {
      const target = dressed ? element.parentElement.parentElement : element;
      const reached = [target, ...(element.labels ?? [])].some((it) =>
        it.matches(":hover:not(:root:empty)"),
      );
      const qualities = [element, ...(element.labels ?? [])].map((it) =>
        reach(elementAt(it.getRootNode(), x, y), it),
      );
      return { reached, shared: Math.max(...qualities) === 1, box: this.box(element) };
    },

    reveal(element) {
      element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    },

    /** Leaves the field before this one, as Tab would, so that its suggestions close. */
    leaveOthers(element) {
      const active = element.getRootNode().activeElement;
      const suggests = active?.matches(
        "input[aria-expanded=true],input[aria-autocomplete],input[aria-haspopup]",
      );
      if (suggests && active !== element && kind(element) !== "list") active.blur();
    },

    /** Gives the element the keyboard, and says whether it took it. */
    focus(element, selectAll) {
      const own = control(element);
      const editor = own.isContentEditable && own.closest("[contenteditable]");
      const focusable = editor || own;
      focusable.focus();
      if (selectAll && own.isContentEditable) getSelection().selectAllChildren(own);
      else if (selectAll) own.select();
      return focusable.contains(own.getRootNode().activeElement);
    },

    /** As `focus`, with the caret at the end unless the element had the focus already. */
    focusAtEnd(element) {
      if (element.matches(":focus-within")) return true;
      if (!this.focus(element, false)) return false;
      if (kind(element) === "text") getSelection().modify("move", "forward", "documentboundary");
      return true;
    },

    /** Sets an input that cannot be typed into, unless it cannot hold the value. */
    set(input, value) {
      const trial = input.cloneNode();
      trial.value = value;
      const same =
        input.type === "range"
          ? value !== "" && Number(trial.value) === Number(value)
          : trial.value.toLowerCase() === value.toLowerCase().replace(" ", "t");
      if (!same) return null;
      input.focus();
      input.value = value;
      announce(input);
      return trial.value;
    },

    /** Chooses in a native select. A closed one has no boxes to click. */
    select(select, wanted) {
      const [options, names] = [offered(select), namesFor(select, wanted)];
      const chosen = names.map((name) => named(options, name, optionLabel));
      if (chosen.includes(undefined))
        return { missing: names[chosen.indexOf(undefined)], labels: options.map(optionLabel) };
      const disabled = chosen.find((option) => option.matches(":disabled"));
      if (disabled) return { disabled: optionLabel(disabled) };
      select.focus();
      for (const option of select.options) option.selected = chosen.includes(option);
      announce(select);
      return {};
    },

    /** What a native select holds, if that is not what was wanted. */
    selectedInstead(select, wanted) {
      const held = [...select.selectedOptions];
      const names = namesFor(select, wanted);
      const kept = names.map((name) => named(held, name, optionLabel));
      const same = !kept.includes(undefined) && held.every((option) => kept.includes(option));
      return same ? null : held.map(optionLabel).join("|");
    },

    /** The visible option with this label in a list box, or in the one that a control opened. */
    option(owner, wanted) {
      const root = owner.getRootNode();
      const ids = tidy(
        `${owner.getAttribute("aria-controls") ?? ""} ${owner.getAttribute("aria-owns") ?? ""}`,
      );
      const lists =
        kind(owner) === "list"
          ? [owner]
          : ids.split(" ").flatMap((id) => root.getElementById(id) ?? []);
      const options = (lists.length ? lists : [root]).flatMap((list) => [
        ...list.querySelectorAll("[role=option]"),
      ]);
      const visible = options.filter((option) =>
        option.checkVisibility({ visibilityProperty: true }),
      );
      return named(visible, wanted, (option) => tidy(option.ariaLabel || shown(option)));
    },

    /** Whether a click on this option would take back a choice that is already made. */
    wouldDeselect: (option, inList) =>
      selectedState(option) === "true" &&
      (inList || !!option.closest("[aria-multiselectable=true]")),

    /** Whether the option with this label was taken, or null if a list box does not say. */
    taken(owner, wanted) {
      const option = this.option(owner, wanted);
      if (!option || selectedState(option) === "true") return true;
      if (kind(owner) === "list") return selectedState(option) ? false : null;
      return tidy(owner.value || shown(owner))
        .toLowerCase()
        .includes(tidy(wanted).toLowerCase());
    },

    expanded: (element) => element.ariaExpanded === "true",

    /** Whether the browser ignores Enter in this field, given that its form has no button. */
    ignoresEnter(own) {
      if (kind(own) !== "text") return true;
      if (own.localName !== "input" || !own.form) return false;
      const inputs = [...own.getRootNode().querySelectorAll("input")];
      return inputs.filter((it) => it.form === own.form && kind(it) === "text").length > 1;
    },

    /** The button that submits a field's form. */
    submitter(own) {
      const form = own.form ?? own.closest("form");
      return form
        ? [...own.getRootNode().querySelectorAll("button,input")].find(
            (it) => it.form === form && ["submit", "image"].includes(it.type),
          )
        : undefined;
    },
  };
})();
