// Set AXSNAP_SCREENSHOT=docs/playground.png to take the documentation's picture again.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { countTokens, Snapshot } from "axsnap";
import { chromium } from "playwright-core";
import { LAUNCH, serve } from "./support/browser.mjs";
import { ROOT, read, SHOP, SHOP_LATER } from "./support/project.mjs";

const { origin } = await serve();
const browser = await chromium.launch(LAUNCH);
after(() => browser.close());

async function open() {
  const page = await browser.newPage({ viewport: { width: 1040, height: 620 } });
  await page.goto(`${origin}/examples/playground/`);
  const shows = (view) =>
    page.waitForFunction(
      (text) =>
        [...document.querySelectorAll("pre > span")].map((line) => line.textContent).join("\n") ===
        text,
      view.text,
    );
  await shows(Snapshot.parse(SHOP).render());
  return { page, shows };
}

test("shows each view of a sample, with its cost", async () => {
  const { page, shows } = await open();
  if (process.env.AXSNAP_SCREENSHOT) await page.screenshot({ path: process.env.AXSNAP_SCREENSHOT });
  const shop = Snapshot.parse(SHOP);

  await page.getByLabel("Query").fill("order");
  await shows(shop.find("order"));
  const views = {
    Snapshot: shop.render(),
    Outline: shop.outline(),
    Find: shop.find("order"),
    Diff: shop.diff(SHOP_LATER),
  };
  for (const [name, view] of Object.entries(views)) {
    await page.locator(".views").getByText(name).click();
    await shows(view);
  }
  const costs = [countTokens(`${SHOP}`), ...Object.values(views).map((view) => view.tokens)];
  assert.deepEqual(
    await page.locator("dd").allTextContents(),
    costs.map((cost) => cost.toLocaleString("en")),
  );

  await page.getByLabel("Format").selectOption("xml");
  await shows(shop.diff(SHOP_LATER, { format: "xml" }));
});

test("opens the other samples", async () => {
  const { page, shows } = await open();
  for (const [at, name] of ["control-states", "table-empty-cells"].entries()) {
    await page.getByLabel("Sample").selectOption({ index: at + 1 });
    await shows(Snapshot.parse(read(`fixtures/cases/${name}.ax.json`)).render());
  }
});

test("takes a dropped file, keeps its text as text, and survives a bad one", async () => {
  const { page, shows } = await open();
  const capture = JSON.stringify([
    { nodeId: "1", role: { value: "RootWebArea" }, name: { value: "<img src=x>" } },
  ]);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.json"));
    return transfer;
  }, capture);
  await page.dispatchEvent("pre", "drop", { dataTransfer });
  await shows(Snapshot.parse(capture).render());
  assert.equal(await page.locator("img").count(), 0);

  await page.setInputFiles("#page-file", join(ROOT, "LICENSE"));
  await page.getByRole("alert").getByText("getFullAXTree").waitFor();
  await shows(Snapshot.parse(capture).render());
});
