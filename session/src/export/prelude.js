// Helpers of an exported test, which gets those that it calls. Each calls only those after it.
import { expect } from "@playwright/test";

/** Answers each confirm or prompt in turn: false dismisses it, and a string is typed. */
export function answerDialogs(page, answers) {
  page.context().on("dialog", (dialog) => {
    const answer = dialog.type() === "alert" || answers.shift();
    if (answer === false) return dialog.dismiss();
    return dialog.accept(answer === true ? dialog.defaultValue() : answer);
  });
}

/** The tab with this number, once so many are open. */
export async function tabNumber(page, number, open) {
  await expect.poll(() => page.context().pages().length).toBe(open);
  return page.context().pages()[number - 1];
}

/** Presses keys such as "ArrowDown*3 Enter". */
export async function pressKeys(page, keys) {
  for (const word of keys.split(/\s+/)) {
    const [, key, times = 1] = /^(.+?)(?:\*(\d+))?$/.exec(word);
    for (let count = 0; count < times; count++) await page.keyboard.press(key);
  }
}

/** Puts the caret at the end of an element. A terminal takes the focus only from a click. */
export async function typeIn(element) {
  await element.click({ force: true });
  if (await element.evaluate((it) => Boolean(it.value))) await element.press("ControlOrMeta+End");
}

/** Submits the form of a field. */
export async function submitForm(field) {
  const takesEnter = (it) => !it.form || it.matches("input:read-write");
  if (await field.evaluate(takesEnter)) await field.press("Enter");
  else
    await field.evaluate((it) =>
      it.form.requestSubmit(it.form.querySelector(":default:is(button, [type=submit])")),
    );
}

/** Scrolls the page or a pane by most of a screen, or to its end. */
export async function turnWheel(page, way, pane) {
  const { width, height } = page.viewportSize();
  await (pane ? pane.hover() : page.mouse.move(width / 2, height / 2));
  const far = { top: 1e6, bottom: 1e6 }[way] ?? height * 0.9;
  const distance = ["up", "top", "left"].includes(way) ? -far : far;
  await (["left", "right"].includes(way)
    ? page.mouse.wheel(distance, 0)
    : page.mouse.wheel(0, distance));
}

/** Runs an expression, or a function that gets the element. */
export function runScript(element, script) {
  return element.evaluate((it, source) => {
    // biome-ignore lint/security/noGlobalEval: the script is the test's own
    const value = globalThis.eval(source.startsWith("function") ? `(${source})` : source);
    return typeof value === "function" ? value(it) : value;
  }, script);
}

/** Gives a value to a field that is not plain text. */
export async function setField(field, value) {
  const type = await field.evaluate((element) => element.type ?? "");
  if (type === "file") return field.setInputFiles(value.split("|"));
  if (type.startsWith("select")) return field.selectOption(value.split("|"));
  const role = await field.getAttribute("role");
  const takesText = await field.evaluate((element) =>
    element.matches(":read-write, [type=range], [type=color]"),
  );
  if (takesText && role !== "combobox") return field.fill(value);
  for (const label of value.split("|")) {
    await field.click();
    if (takesText) await field.fill(label);
    const text = field.page().getByText(called(label)).filter({ visible: true });
    await field
      .page()
      .getByRole("option", { name: called(label) })
      .or(text)
      .last()
      .click();
  }
}

/** Of the elements, those in the smallest block that also holds the text. */
export function closest(page, text, elements) {
  const holds = { has: elements, hasText: text };
  const inner = page.locator("*").filter(holds);
  return page
    .locator("*")
    .filter({ ...holds, hasNot: inner })
    .locator(elements);
}

/** A control that has no name, but a tooltip, an icon or text beside it. */
export function near(scope, role, text) {
  const quoted = JSON.stringify(text);
  const icon = JSON.stringify(text.replaceAll(" ", "-"));
  const hinted = `[title=${quoted}], [data-testid*=${icon} i], [class*=${icon} i], [src*=${icon} i]`;
  const marked = scope.getByRole(role).and(scope.locator(`:is(${hinted}), :has(${hinted})`));
  const beside = scope.locator(`:near(:text(${quoted}))`).and(scope.getByRole(role));
  return marked.or(beside.first()).first();
}

/** An element without a role, by its text or else its label. */
export function showing(scope, text) {
  return scope.getByText(called(text)).filter({ visible: true }).or(labelled(scope, text)).first();
}

/** An element that a label, a placeholder or a tooltip names. */
export function labelled(scope, text) {
  const name = called(text);
  const roles = ["textbox", "combobox"].map((role) => scope.getByRole(role, { name }));
  const named = roles.reduce((all, one) => all.or(one), scope.getByLabel(name));
  return named.or(scope.getByTitle(name)).filter({ visible: true }).first();
}

/** Matches a name, whatever its case, its spacing and the signs around it. */
export function called(name) {
  const words = name.split(/\s+/).map((word) => word.replace(/[^\w\u0080-\uffff]/g, "\\$&"));
  const signs = "[^\\w\\u00c0-\\u1fff\\u3040-\\ud7ff]*";
  return new RegExp(`^${signs}${words.join("\\s*")}${name.length > 60 ? "" : `${signs}$`}`, "i");
}
