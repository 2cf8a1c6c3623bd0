// Bundles the pages, and serves each at its name.
import { once } from "node:events";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";

export async function serve(pages) {
  const { outputFiles } = await build({
    entryPoints: pages.map((page) => join(import.meta.dirname, "pages", `${page}.jsx`)),
    bundle: true,
    write: false,
    outdir: "unwritten",
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
    loader: { ".ttf": "dataurl" },
  });
  const files = new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
  let posted;
  const server = createServer(async (request, response) => {
    const name = request.url.slice(1);
    if (name === "model") posted = Buffer.concat(await request.toArray()).toString();
    if (name === "slow") await sleep(300);
    const type = { js: "text/javascript", css: "text/css" }[name.split(".")[1]] ?? "text/html";
    response.setHeader("Content-Type", `${type}; charset=utf-8`);
    const page = `<!doctype html><html lang="en"><title>${name}</title>
      <link rel="stylesheet" href="${name}.css"><body><script src="${name}.js"></script>`;
    response.end(files.get(name) ?? (pages.includes(name) ? page : ""));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, posted: () => posted };
}
