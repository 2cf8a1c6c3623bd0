"""Each guard notices a removal, and lets an addition pass."""

import subprocess
import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from cycles import rings
from released import breaks
from surfaces import CRATES, command_facts, python_facts, rust_facts, schema_facts


class Guards(unittest.TestCase):
    def folder(self, files: dict[str, str]) -> Path:
        root = Path(self.enterContext(TemporaryDirectory()))
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        return root

    def test_rust(self) -> None:
        def facts(source: str) -> set[str]:
            root = self.folder({"lib.rs": source})
            rustdoc = ["rustdoc", "lib.rs", "--crate-name", CRATES[0]]
            subprocess.run(rustdoc, cwd=root, check=True)
            for other in CRATES[1:]:
                (root / "doc" / other).mkdir()
                (root / "doc" / other / "all.html").touch()
            return set(rust_facts(str(root / "doc")))

        source = """#[derive(Clone)] pub struct Page { pub title: u8 }
            impl Page { pub fn find(&self, query: u8) {} }
            #[non_exhaustive] pub enum Kind { Diff, Find }"""
        released = facts(source)
        wider = source.replace("Diff,", "Diff, Table,").replace("query", "words") + "pub fn f() {}"
        self.assertEqual(breaks(released, facts(wider)), [])
        narrower = source.replace("query: u8", "query: u16").replace("Diff,", "")
        narrower = narrower.replace("#[derive(Clone)]", "").replace("u8 }", "u8, pub url: u8 }")
        expected = [
            "a new demand: axsnap::Page needs url: u8",
            "no longer true: axsnap::Kind has Diff",
            "no longer true: axsnap::Page has impl Clone for Page",
            "no longer true: axsnap::Page has pub fn find(&self, u8)",
        ]
        self.assertEqual(breaks(released, facts(narrower)), expected)

    def test_python(self) -> None:
        def facts(parameters: str) -> set[str]:
            root = self.folder({"axsnap/__init__.py": f"def find({parameters}): ..."})
            return set(python_facts(str(root)))

        released = facts("query, *, role=None")
        self.assertEqual(breaks(released, facts("query, limit=5, *, role=None")), [])
        expected = [
            "a new demand: axsnap.find needs limit",
            "no longer true: axsnap.find takes role by name",
        ]
        self.assertEqual(breaks(released, facts("query, limit")), expected)

    def test_commands(self) -> None:
        def facts(*flags: str) -> set[str]:
            text = "Usage: axsnap\n\nOptions:" + "".join(f"\n      {it}  Help" for it in flags)
            program = self.folder({"axsnap": f"#!{sys.executable}\nprint({text!r})"}) / "axsnap"
            program.chmod(0o700)
            return set(command_facts(str(program)))

        released = facts("--urls")
        self.assertEqual(breaks(released, facts("--depth <N>", "--urls")), [])
        self.assertEqual(breaks(released, facts()), ["no longer true: axsnap takes --urls"])

    def test_tools(self) -> None:
        def facts(modes: list[str], *required: str) -> set[str]:
            schema = {"properties": {"mode": {"enum": modes}}, "required": required}
            return set(schema_facts("click", schema))

        released = facts(["hover"], "ref")
        self.assertEqual(breaks(released, facts(["hover", "single"])), [])
        expected = ["a new demand: click needs mode", "no longer true: click.mode may be hover"]
        self.assertEqual(breaks(released, facts([], "ref", "mode")), expected)

    def test_cycles(self) -> None:
        files = {
            "lib.rs": "mod a; mod b; mod c; pub use b::B;",
            "a.rs": "use crate::{B, c};",
            "b.rs": "pub struct B(super::a::A);",
            "c.rs": "// use crate::a;",
            "a.ts": 'import "./b.js";',
            "b.ts": 'import type { A } from "./a.js";',
            "a.py": "import b",
            "b.py": "from a import A",
        }
        root = self.folder(files)
        found = sorted(sorted({it.name for it in ring}) for ring in rings([*root.iterdir()]))
        self.assertEqual(found, [["a.py", "b.py"], ["a.rs", "b.rs"], ["a.ts", "b.ts"]])
