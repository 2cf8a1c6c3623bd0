// What `export` prints is run: by `run` in a fresh browser, and by Playwright's test runner.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { AXSNAP, listen, OFFLINE, refAfter, scratchFolder } from "./support.mjs";

const row = (id) =>
  `<tr><td>${id}<td><button onclick="confirm('Sure?') && note('deleted ${id}')">Delete</button>`;
const PAGE = `<!doctype html><title>Desk "one"</title>
  <form onsubmit="note([...new FormData(this)].join(';')); return false">
    <label>Full name <input name="name"></label><input name="pin" type="password" placeholder="PIN">
    <label>Size <select name="size"><option>S<option>L</select></label>
    <label><input type="checkbox" name="gift"> Gift</label><button>Save</button></form>
  <table><tr><th>Invoice<th>${["INV-1", "INV-2", "INV-3"].map(row).join("")}</table>
  <textarea aria-label="Notes" onkeydown="event.key == 'Escape' && note(value)"></textarea>
  <p ondblclick="note('twice ' + innerWidth)">Tap twice</p><a href="/help" target="_blank">Help</a>
  <div id="log"></div>
  <script>
    function note(text) {
      const request = new XMLHttpRequest();
      request.open("POST", "/note", false);
      request.send(text);
      log.append(" Noted");
    }
  </script>`;
const EXPECTED = [
  'name,Ann "O\'Hara" $x `y`;pin,plum-42;size,L;gift,on',
  "deleted INV-2",
  "-a",
  "twice 900",
  "twice 900",
];

const notes = [];
const site = await listen(async (request, response) => {
  if (request.method === "POST") notes.push((await request.toArray()).join(""));
  response.setHeader("Content-Type", "text/html").end(PAGE);
});

test("an export repeats the job", async (t) => {
  const cwd = scratchFolder(t);
  const env = { ...process.env, AXSNAP_NAME: `export-${process.pid}`, PASSWORD: "plum-42" };
  delete env.NODE_TEST_CONTEXT;
  async function shell(words, input = "") {
    const running = promisify(execFile)(AXSNAP, ["browser", ...words], { env });
    running.child.stdin.end(input);
    return (await running).stdout;
  }
  t.after(() => shell(["close"]));

  const page = await shell(["navigate", site, OFFLINE]);
  const name = `${refAfter(page, "Full name")}=Ann "O'Hara" $x \`y\``;
  await shell(["fill", name, "PIN=plum-42", "Size=L", "Gift=true", "--click", "Save"]);
  await shell(["click", refAfter(page, "INV-2")]);
  const rest = ["dialog true", "type --ref Notes -- -abc", "press 'Backspace*2 Escape'"];
  const twice = "click 'Tap twice' --mode double";
  await shell(["run", ...rest, "resize 900 600", twice, "click Help", "resize 900 500", twice]);
  const steps = await shell(["export"]);
  const script = await shell(["export", "--as", "playwright"]);
  await shell(["close"]);
  assert.deepEqual(notes.splice(0), EXPECTED);
  assert.doesNotMatch(steps + script, /plum-42|\be\d+\b(?!;)/);

  writeFileSync(join(cwd, ".env"), "PASSWORD=plum-42\n");
  await shell(["run", "-", OFFLINE, "--secrets", join(cwd, ".env")], steps);
  assert.deepEqual(notes.splice(0), EXPECTED);

  const use = { launchOptions: { executablePath: process.env.AXSNAP_BROWSER } };
  writeFileSync(join(cwd, "playwright.config.mjs"), `export default ${JSON.stringify({ use })};`);
  writeFileSync(join(cwd, "job.spec.mjs"), script);
  symlinkSync(resolve("node_modules"), join(cwd, "node_modules"));
  const runner = resolve("node_modules/@playwright/test/cli.js");
  await promisify(execFile)(process.execPath, [runner, "test"], { cwd, env }).catch((error) =>
    assert.fail(error.stdout + error.stderr),
  );
  assert.deepEqual(notes, EXPECTED);
});
