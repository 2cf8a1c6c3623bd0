//! A server that exits, hangs or will not die.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use serde_json::json;
use tempfile::TempDir;

use super::rig::{PATIENCE, Rig, lines_of, proxy_in, said};

#[test]
fn open_requests_fail_when_the_server_exits() {
    let mut rig = Rig::start("Playwright", &[]);
    rig.call("browser_click", json!({}));
    rig.server_hears();
    rig.end_server();
    assert!(rig.response()["error"]["message"].as_str().unwrap().contains("the server ended"));
    let (status, complaint) = rig.finish();
    assert!(status.code() == Some(2) && complaint.contains("the server ended"), "{complaint}");
}

#[test]
fn a_hung_call_fails_and_its_late_answer_is_dropped() {
    let mut rig = Rig::connect(&["--timeout", "1"]);
    let id = rig.call("browser_click", json!({}));
    rig.server_hears();
    assert!(rig.response()["error"]["message"].as_str().unwrap().contains("silent for 1 s"));
    assert_eq!(rig.next_request()["params"]["requestId"], id);
    rig.server_says(json!({"jsonrpc": "2.0", "id": id, "result": said("Late")}));
    rig.request("ping", json!({}));
    rig.serve(json!({}));
    assert_eq!(rig.response()["result"], json!({}));
}

#[test]
fn a_server_that_cannot_start_is_named() {
    let folder = TempDir::new().unwrap();
    let output = proxy_in(folder.path()).args(["--", "./no-such-server"]).output().unwrap();
    let complaint = fs::read_to_string(folder.path().join("stderr")).unwrap();
    assert!(output.status.code() == Some(2) && complaint.contains("no-such-server"), "{complaint}");
}

/// Every process of the server shares the proxy's standard error, so that ends when they all have.
fn start(script: &str) -> (Child, Receiver<String>) {
    let folder = TempDir::new().unwrap();
    let mut command = proxy_in(folder.path());
    command.current_dir("/").args(["--", "sh", "-c", script]).stderr(Stdio::piped());
    let mut proxy = command.spawn().unwrap();
    let errors = lines_of(proxy.stderr.take().unwrap());
    assert_eq!(errors.recv_timeout(PATIENCE).unwrap(), "ready");
    (proxy, errors)
}

const STUBBORN: &str = "trap '' TERM; sleep 600 & echo ready >&2; wait";

#[test]
fn a_stubborn_server_and_its_children_end_with_the_input() {
    let (mut proxy, errors) = start(STUBBORN);
    drop(proxy.stdin.take());
    assert_eq!(errors.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected));
    assert!(proxy.wait().unwrap().success());
}

#[test]
fn they_end_when_the_proxy_is_told_to() {
    let (mut proxy, errors) = start(STUBBORN);
    let terminate = format!("kill {}", proxy.id());
    assert!(Command::new("sh").args(["-c", &terminate]).status().unwrap().success());
    assert_eq!(errors.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected));
    proxy.wait().unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_that_reads_no_input_ends_when_the_proxy_is_killed() {
    let (mut proxy, errors) = start("echo ready >&2; exec sleep 600");
    proxy.kill().unwrap();
    assert_eq!(errors.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected));
    proxy.wait().unwrap();
}
