//! The commands that read capture files.

use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

const SHOP: &str = "examples/shop.ax.json";

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_axsnap"));
    command.args(arguments).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(arguments: &[&str], input: &str) -> Output {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn stdout(arguments: &[&str], input: &str) -> String {
    let output = run(arguments, input);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Every `console` block of the documentation is a transcript: `$ axsnap ...`, then its output.
#[test]
fn the_documentation_shows_real_output() {
    let mut commands = 0;
    for page in ["README.md", "docs/format.md", "docs/views.md"].map(read) {
        for block in page.split("\n```console").skip(1) {
            for example in block.split("\n```\n").next().unwrap().split("\n$ axsnap ").skip(1) {
                let (line, expected) = example.split_once('\n').unwrap();
                let words = |(index, piece): (usize, &'_ str)| match index % 2 {
                    0 => piece.split_whitespace().map(str::to_owned).collect(),
                    _ => vec![piece.to_owned()],
                };
                let arguments: Vec<String> = line.split('"').enumerate().flat_map(words).collect();
                let output = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), "");
                let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
                assert_eq!(shown.trim_end(), expected.trim_end(), "axsnap {line}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 10, "{commands}");
}

#[test]
fn standard_input_and_a_file_give_the_same() {
    assert_eq!(stdout(&["snapshot", "-"], &read(SHOP)), stdout(&["snapshot", SHOP], ""));
    assert_eq!(stdout(&["diff", SHOP, "-"], &read(SHOP)), "unchanged\n");
}

#[test]
fn out_takes_the_view_and_stats_go_to_standard_error() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("page.txt");
    let output = run(&["snapshot", SHOP, "--stats", "--out", out.to_str().unwrap()], "");
    let text = fs::read_to_string(out).unwrap();
    assert_eq!((&output.stdout[..], &text), (&[][..], &stdout(&["snapshot", SHOP], "")));

    let stats = String::from_utf8(output.stderr).unwrap();
    for counted in [read(SHOP).as_str(), text.trim_end()] {
        let tokens = stdout(&["count"], counted);
        assert!(
            stats.contains(&format!("{} bytes, {} tokens", counted.len(), tokens.trim())),
            "{stats}"
        );
    }
}

#[test]
fn out_never_overwrites_the_source() {
    let capture = tempfile::NamedTempFile::new().unwrap();
    fs::write(&capture, read(SHOP)).unwrap();
    let path = capture.path().to_str().unwrap();
    assert_eq!(run(&["snapshot", path, "--out", path], "").status.code(), Some(2));
    assert_eq!(fs::read_to_string(path).unwrap(), read(SHOP));
}

#[test]
fn count_prints_one_number() {
    assert_eq!(stdout(&["count"], "hello world"), "2\n");
    assert_eq!(stdout(&["count"], "<|endoftext|>"), "7\n");
    assert_eq!(stdout(&["count", "--encoding", "bytes4"], "hello world"), "3\n");
}

#[test]
fn finding_nothing_exits_with_1() {
    let output = run(&["find", SHOP, "zeppelin"], "");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b"no match\n"[..]));
}

#[test]
fn an_error_names_its_cause_and_exits_with_2() {
    for (arguments, cause) in [
        (&["snapshot", "missing.json"][..], "cannot read missing.json"),
        (&["snapshot", "docs"], "cannot read docs"),
        (&["snapshot", "-"], "standard input: the input is empty"),
        (&["snapshot", SHOP, "--ref", "e999"], "no ref \"e999\""),
        (&["snapshot", SHOP, "--max-bytes", "100"], "max bytes limit of 100"),
        (&["snapshot", SHOP, "--max-nodes", "10"], "max nodes limit of 10"),
        (&["snapshot", SHOP, "--max-depth", "2"], "max depth limit of 2"),
        (&["snapshot", SHOP, "--format", "yaml"], "compact, aria, json, xml"),
        (&["snapshot", SHOP, "--out", "missing/page.txt"], "cannot write missing/page.txt"),
        (&["outline", SHOP, "--max-tokens", "3"], "the minimum is"),
        (&["diff", "-", "-"], "only one"),
    ] {
        let output = run(arguments, "");
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &[][..]), "{arguments:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = command(&["snapshot", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(read(SHOP).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    for name in ["snapshot", "outline", "find", "diff", "count"] {
        assert!(stdout(&[name, "--help"], "").contains(&format!("  axsnap {name} ")), "{name}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(stdout(&["completions", shell], "").contains("max-tokens"), "{shell}");
    }
}
