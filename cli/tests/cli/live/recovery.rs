//! Crashes, hangs and signals. A test kills only processes that name its own scratch folder.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::client::{Mcp, at, entries, eventually, has, lacks, offline, reference};
use super::shell::Shell;
use super::site::Site;

const HANGS: &str = "<button onclick='const r = new XMLHttpRequest(); r.open(\"GET\", \"hang?delay=600000\", false); r.send()'>Hang</button>";

/// The living processes whose command line or environment names the folder, with the former.
fn processes(scratch: &Path) -> Vec<(Pid, String)> {
    let process = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let read = |name| {
            Some(String::from_utf8_lossy(&fs::read(entry.path().join(name)).ok()?).into_owned())
        };
        let command = read("cmdline")?;
        (command.clone() + &read("environ").unwrap_or_default())
            .contains(scratch.to_str()?)
            .then_some((pid, command))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(process).collect()
}

#[track_caller]
fn kill(scratch: &Path, chosen: impl Fn(&str) -> bool) {
    send(Signal::KILL, scratch, chosen);
}

#[track_caller]
fn send(signal: Signal, scratch: &Path, chosen: impl Fn(&str) -> bool) {
    let victims: Vec<_> =
        processes(scratch).into_iter().filter(|(_, command)| chosen(command)).collect();
    assert!(!victims.is_empty());
    for (pid, _) in victims {
        kill_process(pid, signal).ok();
    }
}

#[track_caller]
fn nothing_is_left(scratch: &Path) {
    eventually("all processes end", || processes(scratch).is_empty());
    // The folder of sockets stays, for other names.
    let left: Vec<_> =
        entries(scratch).into_iter().filter(|path| !path.join("default.lock").exists()).collect();
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn a_tab_or_browser_killed_in_mid_call_is_reported_and_replaced() {
    let tab: fn(&str) -> bool = |command| command.contains("--type=renderer");
    let browser: fn(&str) -> bool =
        |command| command.contains("--remote-debugging-pipe") && !command.contains("--type=");
    for (victim, words) in [(tab, "the tab crashed"), (browser, "the browser crashed")] {
        let mut mcp = Mcp::start();
        let page = mcp.show(HANGS);
        let call = mcp.begin("click", at(&page, "Hang"));
        eventually("the click arrives", || mcp.site.was_asked("hang"));
        kill(mcp.scratch.path(), victim);
        let error = mcp.finish(call).unwrap_err();
        has(&error, words);
        has(&error, "navigate");
        has(&mcp.fail("snapshot", json!({})), words);

        let fresh = mcp.visit("diff-insert.html");
        has(&mcp.fail("click", at(&page, "Hang")), "stale");
        has(&mcp.click(&fresh, "Add on top"), "Fresh entry");
        assert!(mcp.stop());
        nothing_is_left(mcp.scratch.path());
    }
}

#[test]
fn a_frozen_browser_is_replaced_by_the_next_navigation() {
    let mut mcp = Mcp::with(Site::start(), &["--timeout", "45"]);
    mcp.visit("diff-insert.html");
    send(Signal::STOP, mcp.scratch.path(), |command| command.contains("--user-data-dir"));
    let fresh = mcp.visit("diff-insert.html");
    has(&fresh, "the browser had stopped answering");
    has(&mcp.click(&fresh, "Add on top"), "Fresh entry");
    assert!(mcp.stop());
    nothing_is_left(mcp.scratch.path());
}

#[test]
fn a_background_process_killed_in_mid_call_is_reported_and_replaced() {
    let (site, shell) = (Site::start(), Shell::new());
    let page = shell.run(&["navigate", &site.page("a", HANGS), &offline()]);
    let click = shell
        .command(&["click", &reference(&page, "Hang")])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    eventually("the click arrives", || site.was_asked("hang"));
    kill(shell.scratch.path(), |command| command.contains("background-process"));
    let output = click.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    has(&String::from_utf8_lossy(&output.stderr), "ended during the call");
    nothing_is_left(shell.scratch.path());

    has(&shell.run(&["navigate", &site.url("a"), &offline()]), "Hang");
    shell.run(&["close"]);
    nothing_is_left(shell.scratch.path());
}

#[test]
fn no_signal_leaves_a_process_or_a_profile_and_no_port_is_open() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let mut mcp = Mcp::start();
        mcp.visit("diff-insert.html");
        processes(mcp.scratch.path())
            .iter()
            .for_each(|(_, command)| lacks(command, "debugging-port"));
        kill_process(Pid::from_child(&mcp.process), signal).unwrap();
        nothing_is_left(mcp.scratch.path());
    }
}

#[test]
fn a_page_stuck_in_a_loop_times_out_and_is_replaced() {
    let mut mcp = Mcp::with(Site::start(), &["--timeout", "10"]);
    let page = mcp.show("<button onclick='for (;;);'>Spin</button>");
    let error = mcp.fail("click", at(&page, "Spin"));
    has(&error, "did not answer within 10s");
    has(&error, "navigate");
    has(&mcp.visit("diff-insert.html"), "Add on top");
    assert!(mcp.stop());
    nothing_is_left(mcp.scratch.path());
}
