import { editor } from "monaco-editor";
import { add, model } from "./shared.jsx";

// Without a worker Monaco only lacks its language services.
globalThis.MonacoEnvironment = { getWorker: () => new Worker("data:text/javascript,") };

for (const [ariaLabel, editContext] of [
  ["Script", true],
  ["Legacy", false],
]) {
  const settings = { ariaLabel, editContext, value: "old = 1", language: "python" };
  const script = editor.create(add('<div style="height: 200px"></div>'), settings);
  model[ariaLabel] = () => script.getValue();
}
