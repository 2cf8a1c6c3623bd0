import { python } from "@codemirror/lang-python";
import { basicSetup, EditorView } from "codemirror";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import { add, model } from "./shared.jsx";

const script = new EditorView({
  doc: "old = 1",
  parent: add("<div></div>"),
  extensions: [
    basicSetup,
    python(),
    EditorView.contentAttributes.of({ "aria-label": "Script" }),
    EditorView.theme({ "&": { height: "200px" } }),
  ],
});
model.Script = () => script.state.doc.toString();

const letter = new Quill(add("<div><p>Old <b>words</b></p></div>"), { theme: "snow" });
letter.root.ariaLabel = "Letter";
// Quill ends every document with a line break.
model.Letter = () => letter.getText().slice(0, -1);
