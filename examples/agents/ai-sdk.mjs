// A browsing agent on the Vercel AI SDK. `model` is any of its models, or a name for its gateway.

import { generateText, jsonSchema, stepCountIs, tool } from "ai";
import { Browser } from "axsnap/browser";

/**
 * @param {import("ai").LanguageModel} model
 * @param {string} task
 * @param {import("axsnap/browser").BrowserOptions} [options]
 */
export async function browse(model, task, options) {
  const browser = await Browser.launch(options);
  const tools = browser.tools.map(({ name, description, inputSchema }) => [
    name,
    tool({
      description,
      inputSchema: jsonSchema(inputSchema),
      execute: (input, { abortSignal }) => browser.call(name, input, { signal: abortSignal }),
      toModelOutput({ output: { text, failed, image } }) {
        if (!image) return { type: failed ? "error-text" : "text", value: text };
        const data = Buffer.from(image).toString("base64");
        return { type: "content", value: [{ type: "image-data", data, mediaType: "image/png" }] };
      },
    }),
  ]);
  try {
    const stopWhen = stepCountIs(30);
    const { text } = await generateText({
      model,
      prompt: task,
      tools: Object.fromEntries(tools),
      stopWhen,
    });
    return text;
  } finally {
    await browser.close();
  }
}
