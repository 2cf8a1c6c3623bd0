// Finds the field that an element stands for, and tells how it takes a value.
globalThis.axsnapActions.extend("fields", (actions) => {
  const { FIELDS, TOGGLES, control, kind, outwards, tidy } = actions;
  const { around, frameOf, inside, isClear, isSeen, outer, rect, style } = actions;
  const LISTS = "[role=listbox],[role=radiogroup]";
  const OPENERS = "[role=combobox],[aria-haspopup]:not([aria-haspopup=false])";
  const SLIDERS = "[role=slider],input[type=range]";
  const CELLS = "[role=gridcell],[role=grid] td";
  const WIDGETS = `${FIELDS},${TOGGLES},${LISTS},[role=combobox],[role=slider],[role=spinbutton],[role=textbox]`;

  const isLine = (it) => it.localName === "input" && kind(it) === "text";

  /** Whether an element only takes the keys for an editor, which draws its text elsewhere. */
  function isProxy(it) {
    if (it.editContext) return true;
    if (it.localName !== "textarea" || !it.checkVisibility() || around(it, "[role=combobox]"))
      return false;
    return !isSeen(it) || rect(it).width < 15 || isClear(style(it).color);
  }

  /** Whether a field only holds the value of a widget that is drawn in its place. */
  const isReplaced = (it) =>
    it.matches("select,textarea,input") &&
    !["toggle", "file"].includes(kind(it)) &&
    !it.matches(`${SLIDERS},[role=combobox]`) &&
    !isSeen(it) &&
    (it.ariaHidden === "true" ||
      it.tabIndex < 0 ||
      !it.checkVisibility({ visibilityProperty: true }));

  /** The outermost fields under an element that a person could use. */
  function fieldsIn(element) {
    const isUsable = (it) =>
      it.matches(WIDGETS) &&
      !isReplaced(it) &&
      (it.checkVisibility({ visibilityProperty: true }) || kind(it) === "toggle");
    const found = inside(element, (it) => !it.matches("[role=menu]")).filter(isUsable);
    const all = new Set(found);
    return found.filter((it) => ![...outwards(it)].slice(1).some((above) => all.has(above)));
  }

  function onlyField(element) {
    const found = fieldsIn(element);
    const sliders = found.filter((it) => it.matches(SLIDERS));
    if (found.length === 1) return field(found[0]);
    if (sliders.length && sliders.length === found.length) return sliders[0];
    const parts =
      found.length && (actions.segments(found[0]).length || actions.boxes(found[0]).length);
    return parts && parts === found.length ? found[0] : undefined;
  }

  /** A widget is put beside the field that it replaces, or around it. */
  function standIn(hidden) {
    const beside = [hidden.nextElementSibling, hidden.previousElementSibling].filter(
      (it) => it && !it.matches("label,a") && isSeen(it) && !it.labels?.length,
    );
    for (const it of beside) {
      if (it.matches(WIDGETS) && (it.localName !== "input" || !it.name)) return field(it);
      const inner = it.querySelector("label") ? undefined : onlyField(it);
      if (inner && !["toggle", "file"].includes(kind(inner))) return inner;
    }
    const frame = frameOf(hidden);
    return frame === hidden ? hidden : (onlyField(frame) ?? frame);
  }

  function field(element) {
    const caption = element.matches(WIDGETS) ? undefined : around(element, "label,legend");
    const own = caption?.control ?? element;
    if (isReplaced(own)) return standIn(own);
    if (own.matches(`${FIELDS},${TOGGLES},${LISTS}`) || own.isContentEditable) return own;
    if (own.editContext || own.matches("[role=slider]")) return own;
    // A box that only shows what a dropdown holds stands for the dropdown.
    if (own.matches("[role=combobox] [role=textbox]")) return around(own, "[role=combobox]");
    if (own.matches("[role=combobox],[role=searchbox],[role=textbox],[role=spinbutton]"))
      return fieldsIn(own).find((it) => kind(it) === "text") ?? own;
    if (own.matches(`button,a[href],${OPENERS}`)) return own;
    if (!caption) return onlyField(own) ?? around(own, `${OPENERS},${CELLS}`) ?? own;
    // A caption that is tied to nothing stands for what follows it.
    const next = caption.nextElementSibling;
    const named = caption.htmlFor && caption.getRootNode().getElementById(caption.htmlFor);
    if (named) return onlyField(named) ?? named;
    return (
      onlyField(outer(caption)) ??
      (next && (caption.localName === "legend" ? outer(caption) : next)) ??
      own
    );
  }

  /** Whether a text field only filters a list, so that its text is no value. */
  function onlyFilters(input) {
    const frame = frameOf(input);
    if (frame === input) return false;
    const isFolded = (it) =>
      !it.checkVisibility() && it.children.length > 1 && tidy(it.textContent);
    const hidesList =
      frame.querySelector("input[type=hidden]") && [...frame.children].some(isFolded);
    if (hidesList || [...frame.querySelectorAll("select")].some(isReplaced)) return true;
    const isSliver = !input.value && rect(input).width < 20;
    return !!around(input, OPENERS) && (isSliver || actions.tags(input).length > 0);
  }

  function isSearch(input) {
    const landmark = around(input, "search,[role=search]");
    const name = tidy(input.ariaLabel || input.labels?.[0]?.textContent || input.placeholder);
    const isCombobox = !!around(input, "[role=combobox]");
    return (
      (input.matches("[role=searchbox],[type=search]") && !isCombobox) ||
      /^(q|query|search)$/.test(input.name) ||
      (input.type === "search" ? /^search/i : /^search\W*$/i).test(name) ||
      (!!landmark && inside(landmark).filter((it) => isLine(it) && isSeen(it)).length === 1)
    );
  }

  const suggests = (input) =>
    !!around(input, "[role=combobox]") ||
    input.matches("[aria-autocomplete=list],[aria-autocomplete=both],[aria-haspopup=listbox]") ||
    /auto-?complete|typeahead|suggest/i.test(`${input.className} ${outer(input).className}`);

  function textNature(it, value) {
    const isDate = actions.isDate(it, value);
    if (it.readOnly || (it.inputMode === "none" && it.ariaReadOnly === "true")) {
      const opens = around(it, OPENERS) || style(it).cursor === "pointer" || onlyFilters(it);
      return opens || (isDate && isLine(it)) ? "menu" : "text";
    }
    if (onlyFilters(it)) return "menu";
    if (it.localName === "textarea" && (value.includes("\n") || !around(it, "[role=combobox]")))
      return "text";
    if (isSearch(it)) return "text";
    return suggests(it) && !isDate && !it.list && it.type !== "password" ? "menu" : "text";
  }

  /** A click on these does something of its own, so it is no way to look for a list. */
  const isCommand = (it) =>
    !it.matches("[aria-expanded],[popovertarget]") &&
    ((it.matches("button,input") && !!it.form && it.type !== "button") ||
      it.matches("a[href]:not([href^='#'],[href^=javascript])"));

  return {
    field,
    isSearch,
    isProxy,
    onlyFilters,
    onlyField,
    SLIDERS,

    /** Which routine gives the field this value. */
    nature(it, value) {
      if (it.matches(SLIDERS)) return "slider";
      if (actions.segmentTexts(it, value)) return "segments";
      if (it.matches("[role=spinbutton]:not(input)"))
        return it.isContentEditable ? "editor" : "slider";
      if (isProxy(it) || it.isContentEditable) return "editor";
      if (kind(it) === "text") return textNature(it, value);
      if (it.matches(LISTS)) return "list";
      if (it.matches(OPENERS) && !it.matches("input,select")) return "menu";
      if (kind(it) !== "other") return kind(it);
      if (it.matches(CELLS)) return "cell";
      const parts = fieldsIn(it);
      if (parts.length > 1 && parts.every((part) => kind(part) === "toggle")) return "list";
      const isProse = it.matches("p,h1,h2,h3,h4,h5,h6") && style(it).cursor !== "pointer";
      return isCommand(control(it)) || isProse || parts.length > 1 ? "none" : "other";
    },

    /** The editor that a cell has opened, in it or over it. */
    cellEditor(cell) {
      const active = actions.focused(cell);
      const isOver =
        !actions.within(active, cell) && (active.matches(WIDGETS) || active.editContext);
      return onlyField(cell) ?? (isOver ? active : undefined);
    },

    isEditing: (cell) => !!actions.cellEditor(cell),
    hasEdited: (cell) =>
      !fieldsIn(cell).length &&
      !(
        actions.isEditing(cell) &&
        isSeen(actions.cellEditor(cell)) &&
        (actions.isDrawn(cell) || actions.covers(rect(cell), actions.cellEditor(cell)))
      ),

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
      const submits = (it) => it.form === form && ["submit", "image"].includes(it.type);
      return form
        ? [...own.getRootNode().querySelectorAll("button,input")].find(submits)
        : undefined;
    },
  };
});
