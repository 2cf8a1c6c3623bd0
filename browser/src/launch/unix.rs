//! On Unix the browser speaks over pipes, and a watcher cleans up however we end.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, iter};

use tempfile::TempDir;
use tokio::process::{ChildStdin, ChildStdout};

use super::Launch;
use crate::cdp::Transport;

/// Chromium reads descriptor 3 and writes 4. A shell can arrange that without unsafe code.
const WITH_PIPES: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#;

/// Waits for a line from us, or for the end of input that our death brings, even by SIGKILL. In
/// that case the browser sees its pipe close too, and gets `$3` seconds to save a kept profile.
const WATCHER: &str = r#"
trap '' HUP INT TERM
read -r _ || { n=$3; while [ "$n" -gt 0 ] && kill -0 "$1"; do sleep 1; n=$((n - 1)); done; }
kill -s KILL -- "-$1"
rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }
"#;

/// Chromium adds about 45 bytes to name a socket, whose path holds at most 104.
const LONGEST_TEMPORARY_PATH: usize = 55;
const LONGEST_SCRIPT: u64 = 16 << 10;

#[derive(Debug)]
pub(super) struct Running {
    /// Not reaped before the watcher acts, so that its id cannot pass to another process.
    pub(super) browser: Child,
    watcher: Child,
}

pub(super) fn scratch_folder(executable: &Path) -> io::Result<TempDir> {
    let parent = match snap_name(executable).zip(env::home_dir()) {
        Some((snap, home)) => {
            // A snap has a /tmp of its own, which we cannot see. This folder is open to both.
            let shared = home.join("snap").join(snap).join("common");
            fs::create_dir_all(&shared).map(|()| shared)?
        }
        None => env::temp_dir(),
    };
    let private = Permissions::from_mode(0o700);
    tempfile::Builder::new().prefix("axsnap-").permissions(private).tempdir_in(parent)
}

/// A snap's command is a link to the program `snap`. Ubuntu's `chromium-browser` is a script that
/// ends by running one.
fn snap_name(executable: &Path) -> Option<String> {
    let command = if executable.canonicalize().ok()?.ends_with("snap") {
        let link = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
        let links = iter::successors(Some(executable.to_owned()), link);
        links.take_while(|path| path.is_symlink()).last()?.file_name()?.to_str()?.to_owned()
    } else {
        let mut script = String::new();
        File::open(executable).ok()?.take(LONGEST_SCRIPT).read_to_string(&mut script).ok()?;
        script.split_once("exec /snap/bin/")?.1.split_whitespace().next()?.to_owned()
    };
    command.split('.').next().map(str::to_owned)
}

pub(super) async fn start(launch: Launch<'_>) -> io::Result<(Running, Transport)> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", WITH_PIPES]).arg(launch.executable).arg("--remote-debugging-pipe");
    // Chromium's sandbox refuses to run as root. The folder is ours, so its owner is who we are.
    if fs::metadata(launch.scratch)?.uid() == 0 {
        command.arg("--no-sandbox");
    }
    let short = launch.scratch.as_os_str().len() <= LONGEST_TEMPORARY_PATH;
    let mut browser = command
        .args(launch.arguments)
        .env("TMPDIR", if short { launch.scratch } else { "/tmp".as_ref() })
        .env("BREAKPAD_DUMP_LOCATION", launch.scratch)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(launch.log)
        .spawn()?;
    let pipes = browser.stdin.take().zip(browser.stdout.take());

    let patience = if launch.profile.starts_with(launch.scratch) { "0" } else { "5" };
    let watcher = Command::new("/bin/sh")
        .args(["-c", WATCHER, "axsnap-watcher", &browser.id().to_string()])
        .arg(launch.scratch)
        .arg(patience)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let running = Running { browser, watcher };
    let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    Ok((running, Transport::Pipe(ChildStdin::from_std(input)?, ChildStdout::from_std(output)?)))
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut line) = self.watcher.stdin.take() {
            line.write_all(b"\n").ok();
        }
        self.watcher.wait().ok();
        self.browser.kill().ok();
        self.browser.wait().ok();
    }
}
