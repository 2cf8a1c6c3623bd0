// Helpers of an exported test, which gets those that it calls. Each calls only those after it.
import { expect, test } from "@playwright/test";

/** Answers each confirm or prompt in turn: false dismisses it, and a string is typed. */
export function answerDialogs(page, answers) {
  const messages = [""];
  page.context().on("dialog", (dialog) => {
    messages.push(dialog.message());
    const answer = dialog.type() === "alert" || answers.shift();
    if (answer === false) return dialog.dismiss();
    return dialog.accept(answer === true ? dialog.defaultValue() : answer);
  });
  return messages;
}

/** Runs steps whose element may not be there. */
export async function ifThere(page, steps) {
  page.setDefaultTimeout(2000);
  await steps().catch((error) => {
    if (error.name !== "TimeoutError") throw error;
  });
  page.setDefaultTimeout(0);
}

/** The tab with this number, once so many are open. */
export async function tabNumber(page, number, open) {
  await expect.poll(() => page.context().pages().length).toBe(open);
  return page.context().pages()[number - 1];
}

/** Makes a call of the DevTools protocol. What it emulates lasts as long as its session. */
export async function emulate(page, method, params) {
  page.emulating ??= await page.context().newCDPSession(page);
  await page.emulating.send("Network.enable");
  await page.emulating.send(method, params);
}
test.use({ locale: "" }); // Playwright's own locale could not be changed later.

/** Presses a key several times. */
export async function pressTimes(page, key, times) {
  for (let count = 0; count < times; count++) await page.keyboard.press(key);
}

/** Replaces a field's text key by key, which masks and lists of suggestions follow. */
export async function typeOver(field, text) {
  await expect(field).toBeEnabled();
  // A page may move the focus on a timer, just after a field gets it.
  await expect(async () => {
    await field.selectText({ force: true });
    await field.evaluate(() => new Promise((done) => setTimeout(done)));
    await expect(field).toBeFocused({ timeout: 1 });
  }).toPass({ timeout: 5000 });
  await field.page().keyboard.type(text);
}

/** Types characters that a US keyboard lacks as keys too, which Playwright would only insert. */
export async function typeKeys(page, text) {
  const cdp = await page.context().newCDPSession(page);
  for (const key of text) {
    if (key <= "~" || key.length > 1) await page.keyboard.type(key);
    else {
      await cdp.send("Input.dispatchKeyEvent", { type: "keyDown", key, text: key });
      await cdp.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }
}

/** Gives a field the focus, with the caret at the end. */
export function focusAtEnd(field) {
  return field.evaluate((it) => {
    it.focus();
    getSelection().modify("move", "forward", "documentboundary");
  });
}

/** Offers an editor text as a paste, without the system's clipboard. */
export function paste(editor, text, html) {
  const send = (it, parts) => {
    const clipboardData = new DataTransfer();
    for (const [type, data] of parts) if (data) clipboardData.setData(type, data);
    const options = { clipboardData, bubbles: true, cancelable: true, composed: true };
    it.focus();
    it.dispatchEvent(new ClipboardEvent("paste", options));
  };
  return editor.evaluate(send, Object.entries({ "text/plain": text, "text/html": html }));
}

/** Drags an element by so many pixels. */
export async function dragBy(element, x, y, { position } = {}) {
  const { mouse } = element.page();
  await element.hover({ position });
  const box = await element.boundingBox();
  const from = position ?? { x: box.width / 2, y: box.height / 2 };
  await mouse.down();
  await mouse.move(box.x + from.x + x, box.y + from.y + y, { steps: 10 });
  await mouse.up();
}

/** Clicks a button that asks for files, and gives it these. */
export async function chooseFiles(button, paths) {
  const [chooser] = await Promise.all([button.page().waitForEvent("filechooser"), button.click()]);
  await chooser.setFiles(paths);
}

/** Drops files on an element. */
export async function dropFiles(zone, paths) {
  const [{ readFileSync }, { basename }] = [await import("node:fs"), await import("node:path")];
  const files = paths.map((path) => [basename(path), [...readFileSync(path)]]);
  const carry = (_, given) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of given) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  };
  const dataTransfer = await zone.evaluateHandle(carry, files);
  for (const type of ["dragenter", "dragover", "drop"])
    await zone.dispatchEvent(type, { dataTransfer });
}

/** Runs an expression, or a function that gets the element. */
export function runScript(element, script) {
  return element.evaluate((it, source) => {
    // biome-ignore lint/security/noGlobalEval: the script is the test's own
    const value = globalThis.eval(source.startsWith("function") ? `(${source})` : source);
    return typeof value === "function" ? value(it) : value;
  }, script);
}

/** What the page or an element shows: its text, and the names and values of its controls. */
export async function shownText(scope) {
  const read = async (element) => {
    const tree = await element.ariaSnapshot({ timeout: 1000 });
    const words = tree.replace(/^ *- (\/url: .*|'?\w+)|\[[a-z]+(=\w+)?\]|"/gm, "");
    return `${await element.innerText()}\n${words.replace(/^ *:? */gm, "")}`;
  };
  const elements = scope.frames?.().map((frame) => frame.locator("body")) ?? [scope];
  return (await Promise.all(elements.map((it) => read(it).catch(() => "")))).join("\n");
}

/** Matches these texts as whole words, in any case and spacing, and near each other in order. */
export function words(...given) {
  const texts = given.map((it) => it.replace(/^\*+(?=[^*])|(?<=[^*])\*+$/g, ""));
  const spaced = "[\\p{N}\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}]";
  const pattern = (text) => {
    const parts = text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [
      text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"),
    ];
    return parts.join("[^\\p{L}\\p{N}]*");
  };
  const edge = (text, side) => (new RegExp(spaced, "u").test(text) ? `(?${side}${spaced})` : "");
  const [start, end] = [edge(texts[0].at(0), "<!"), edge(texts.at(-1).at(-1), "!")];
  return new RegExp(start + texts.map(pattern).join(".{0,100}?") + end, "isu");
}
