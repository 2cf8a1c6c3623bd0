// Both adapters, in a real Chromium.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { backend, Snapshot } from "axsnap";
import * as withPlaywright from "axsnap/playwright";
import * as withPuppeteer from "axsnap/puppeteer";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { LAUNCH, serve } from "./support/browser.mjs";
import { refAfter } from "./support/project.mjs";

const { origin } = await serve();
const LIBRARIES = [
  { name: "Playwright", launcher: chromium, attach: withPlaywright.attach },
  { name: "Puppeteer", launcher: puppeteer, attach: withPuppeteer.attach },
];

for (const { name, launcher, attach } of LIBRARIES) {
  describe(`${name} on the ${backend} engine`, () => {
    let browser;
    before(async () => {
      browser = await launcher.launch(LAUNCH);
    });
    after(() => browser.close());

    /** Opens one of fixtures/cases, or some HTML. */
    async function open(context, source, options) {
      const page = await browser.newPage();
      context.after(() => page.isClosed() || page.close());
      if (source.startsWith("<")) await page.setContent(source);
      else await page.goto(`${origin}/fixtures/cases/${source}.html`);
      const tab = await attach(page, { timeout: 120_000, ...options });
      const element = async (label) =>
        tab.element(refAfter((await tab.snapshot()).render().text, label));
      const click = async (label) => (await element(label)).click();
      return { page, tab, element, click };
    }

    test("observes a page, then nothing, then what a click changed", async (context) => {
      const { tab, click } = await open(context, "diff-insert");
      const [first, second] = await Promise.all([tab.observe(), tab.observe()]);
      assert.deepEqual([first.kind, second.kind], ["snapshot", "unchanged"]);
      await click("Add on top");
      const { text } = await tab.snapshot().then((page) => page.render());
      assert.equal(refAfter(text, "Older entry"), refAfter(first.text, "Older entry"));
      const diff = await tab.observe();
      assert.equal(diff.kind, "diff");
      assert.match(diff.text, /^\+ .*Fresh entry/m);
      assert.equal((await tab.show()).text, text);
    });

    test("reaches into frames of the same process", async (context) => {
      const { tab, click } = await open(context, "iframe-same-process");
      await click("Book table");
      const { text } = await tab.show();
      assert.match(text, /Table booked/);
      assert.doesNotMatch(text, /Undisplayed frame button/);
    });

    test("reaches into a frame of another process, also after a reload", async (context) => {
      const { page, tab, element } = await open(context, "iframe-out-of-process");
      for (let load = 0; load < 2; load++) {
        await (await element("Apply voucher")).evaluate((button) => button.click());
        const { text } = await tab.show();
        assert.match(text, /Voucher applied/);
        assert.match(text, /Empty basket/);
        await page.reload();
      }
    });

    test("reads a frame that left its process and came back", async (context) => {
      const { page, tab } = await open(context, "iframe-out-of-process");
      assert.match((await tab.show()).text, /Apply voucher/);
      await page.evaluate(async () => {
        const frame = document.querySelector("iframe");
        for (const src of ["diff-insert.html", frame.src]) {
          await new Promise((onload) => Object.assign(frame, { onload, src }));
        }
      });
      assert.match((await tab.show()).text, /Apply voucher/);
    });

    test("finds what only the DOM marks as clickable", async (context) => {
      const { tab, click } = await open(context, "clickable-divs");
      for (const label of ["Listener only", "Delegated card", "pointer span"]) {
        await click(label);
        assert.match((await tab.show()).text, new RegExp(`Hit: ${label}`));
      }
    });

    test("reaches a closed shadow root and leaves nothing on the window", async (context) => {
      const html = `<div id="host"></div><script>
        host.attachShadow({ mode: "closed" }).innerHTML = "<button id=inner>Inside</button>"</script>`;
      const { page, tab, element } = await open(context, html);
      assert.equal(await (await element("Inside")).evaluate((node) => node.id), "inner");
      assert.equal(await (await tab.element("e1")).evaluate((node) => node.nodeName), "HTML");
      const names = await page.evaluate(() => Object.getOwnPropertyNames(window));
      assert.deepEqual(
        names.filter((each) => each.includes("axsnap")),
        [],
      );
    });

    test("an ended ref never reaches another element", async (context) => {
      const { page, tab } = await open(context, "stale-refs");
      const reload = () => page.reload();
      for (const change of [() => page.click("#drop"), () => page.click("#turn"), reload]) {
        await reload();
        const ref = refAfter((await tab.show()).text, "Anvil");
        await change();
        await assert.rejects(tab.element(ref), { code: "STALE_REF" });
      }
      await assert.rejects(tab.element("e99999"), { code: "UNKNOWN_REF" });
    });

    test("a capture file reads back, and holds no secret", async (context) => {
      const { tab } = await open(context, "password-values");
      const file = await tab.capture();
      assert.doesNotMatch(Buffer.from(file).toString(), /FAKE-/);
      const { text } = await tab.show();
      assert.equal(Snapshot.parse(file).render().text, text);
      assert.equal(Snapshot.parse(JSON.parse(Buffer.from(file))).render().text, text);
    });

    test("a large page is re-read only where it changed", async (context) => {
      const rows = Array.from(
        { length: 1500 },
        (_, row) => `<p id="p${row}">Row <a href="#">${row}</a></p>`,
      );
      const page = await browser.newPage();
      context.after(() => page.close());
      await page.setContent(`<main>${rows.join("")}</main>`);
      const methods = recordMethods(page);
      const tab = await attach(page, { timeout: 120_000 });
      await tab.observe();
      assert.ok(methods.splice(0).includes("Accessibility.getFullAXTree"));
      await page.evaluate(() => document.getElementById("p700").append(" was edited"));
      assert.match((await tab.observe()).text, /was edited/);
      assert.ok(!methods.includes("Accessibility.getFullAXTree"));
      const whole = await attach(page, { timeout: 120_000, incremental: false });
      assert.equal((await tab.snapshot()).render().text, (await whole.snapshot()).render().text);
    });

    test("a page that is blocked, detached or closed gives an error", async (context) => {
      const { page, tab } = await open(context, "diff-insert");
      const hasty = await attach(page, { timeout: 200 });
      const opened = new Promise((resolve) => page.once("dialog", resolve));
      const asking = page.evaluate(() => confirm("Go on?"));
      const dialog = await opened;
      await assert.rejects(hasty.observe(), { code: "CAPTURE_FAILED", message: /dialog/ });
      await hasty.detach();
      await dialog.dismiss();
      await asking;
      await assert.rejects(hasty.observe(), { code: "CAPTURE_FAILED" });
      assert.equal((await tab.observe()).kind, "snapshot");
      await assert.rejects(attach(page, { timeout: 0 }), { code: "INVALID_ARGUMENT" });
      await page.close();
      await assert.rejects(tab.observe(), { code: "CAPTURE_FAILED" });
      await assert.rejects(attach(page), { code: "CAPTURE_FAILED" });
    });
  });
}

/** Lists the CDP methods called on the sessions that are opened on `page` from now on. */
function recordMethods(page) {
  const methods = [];
  const [owner, opener] = page.context
    ? [page.context(), "newCDPSession"]
    : [page, "createCDPSession"];
  const open = owner[opener].bind(owner);
  owner[opener] = async (...args) => {
    const session = await open(...args);
    const send = session.send.bind(session);
    session.send = (method, params) => {
      methods.push(method);
      return send(method, params);
    };
    return session;
  };
  return methods;
}
