// Serves Stagehand's page snapshot. Given no model and no trace endpoint, it contacts neither.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [library, executablePath] = process.argv.slice(2);
const { Stagehand, localBrowser } = await import(pathToFileURL(library).href);
const viewport = { width: 1280, height: 720 };
const browser = await localBrowser.launch({ executablePath, headless: true, viewport });

try {
  await Stagehand.create({ browser });
  const [page] = await browser.context.pages();
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, params } = JSON.parse(line);
    if (id === undefined) continue;
    if (params.name === "open") await page.goto(params.arguments.url);
    const text = params.name === "state" ? (await page.snapshot()).formattedTree : "";
    console.log(JSON.stringify({ id, result: { content: [{ text }] } }));
  }
} finally {
  await browser.close();
}
process.exit();
