//! On Windows the standard library cannot pass Chromium its pipes, so it gets a loopback port.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, io};

use tempfile::TempDir;

use super::Launch;
use crate::cdp::Transport;

#[derive(Debug)]
pub(super) struct Running {
    pub(super) browser: Child,
}

pub(super) fn scratch_folder(_executable: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("axsnap-").tempdir()
}

pub(super) async fn start(launch: Launch<'_>) -> io::Result<(Running, Transport)> {
    let port_file = launch.profile.join("DevToolsActivePort");
    fs::remove_file(&port_file).ok();
    let browser = Command::new(launch.executable)
        .arg("--remote-debugging-port=0")
        .args(launch.arguments)
        .env("BREAKPAD_DUMP_LOCATION", launch.scratch)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(launch.log)
        .spawn()?;
    let mut running = Running { browser };
    while running.browser.try_wait()?.is_none() {
        if let Some((port, path)) =
            fs::read_to_string(&port_file).unwrap_or_default().split_once('\n')
        {
            let address = format!("ws://127.0.0.1:{}{}", port.trim(), path.trim());
            return Ok((running, Transport::connect(&address).await?));
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Err(io::Error::other("it ended at once; another browser may be using the profile"))
}

impl Drop for Running {
    fn drop(&mut self) {
        // The browser's other processes are in a job that ends with it.
        self.browser.kill().ok();
        self.browser.wait().ok();
    }
}
