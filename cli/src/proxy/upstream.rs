//! The server's process, which ends with the proxy however the proxy ends.

use std::ffi::{OsStr, OsString};
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::wire::{self, Event, Writer};

/// For a server to close its browser once its input has ended.
const CLOSING_TIME: Duration = Duration::from_secs(3);

/// Under the two seconds that MCP's own clients leave the proxy between SIGTERM and SIGKILL.
const TERMINATING_TIME: Duration = Duration::from_millis(1500);

pub struct Upstream {
    child: Child,
    input: Option<Writer>,
    terminate_at: Option<Instant>,
    kill_at: Option<Instant>,
}

impl Upstream {
    pub fn start(command: &[OsString], events: SyncSender<Event>) -> Result<Self> {
        let (program, arguments) = command.split_first().context("no server command was given")?;
        let mut child = spawn(program, arguments)
            .or_else(|error| {
                // `npx` is `npx.cmd` there, and only `.exe` is tried by itself.
                let script = OsString::from_iter([program.as_os_str(), OsStr::new(".cmd")]);
                if cfg!(windows) { spawn(&script, arguments) } else { Err(error) }
            })
            .with_context(|| format!("cannot start the server {}", program.display()))?;
        let output = child.stdout.take().context("the server has no output")?;
        wire::read_lines(output, events, Event::Upstream, Event::UpstreamClosed);
        let input = child.stdin.take().map(Writer::new);
        Ok(Self { child, input, terminate_at: None, kill_at: None })
    }

    pub fn send(&self, line: Vec<u8>) {
        if let Some(input) = &self.input {
            input.send(line);
        }
    }

    /// Ends the server's input, which is how MCP asks it to exit.
    pub fn close(&mut self) {
        self.input = None;
        self.terminate_at.get_or_insert_with(|| Instant::now() + CLOSING_TIME);
    }

    pub fn terminate(&mut self) {
        self.input = None;
        if self.kill_at.is_none() {
            self.kill_at = Some(Instant::now() + TERMINATING_TIME);
            system::terminate(&mut self.child);
        }
    }

    /// The exit status, once there is one. Insists, if the server was asked to end and is late.
    pub fn poll(&mut self) -> Result<Option<ExitStatus>> {
        let is_due = |time: Option<Instant>| time.is_some_and(|time| time <= Instant::now());
        if is_due(self.kill_at) {
            system::kill(&mut self.child);
        } else if is_due(self.terminate_at) {
            self.terminate();
        }
        self.child.try_wait().context("cannot wait for the server")
    }
}

impl Drop for Upstream {
    /// A launcher such as `npx` can exit and leave the server that it started.
    fn drop(&mut self) {
        system::kill(&mut self.child);
        let _ = self.child.wait();
    }
}

fn spawn(program: &OsStr, arguments: &[OsString]) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    system::prepare(&mut command);
    command.spawn()
}

/// Turns the signals that would end the proxy into [`Event::Signal`].
pub fn forward_signals(events: SyncSender<Event>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let signal = runtime.block_on(async { system::ending_signal() })?;
    std::thread::spawn(move || {
        runtime.block_on(signal);
        events.send(Event::Signal)
    });
    Ok(())
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process_group};
    use tokio::signal::unix::{SignalKind, signal};

    pub fn prepare(command: &mut Command) {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code, reason = "only the child can ask to be told of its parent's death")]
        // SAFETY: between fork and exec this makes one system call, and allocates nothing.
        unsafe {
            command.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(Signal::TERM))?)
            });
        }
    }

    // Both fail only when nothing of the group is left.
    pub fn terminate(child: &mut Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::TERM);
    }

    pub fn kill(child: &mut Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }

    pub fn ending_signal() -> io::Result<impl Future<Output = ()>> {
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut hangup = signal(SignalKind::hangup())?;
        Ok(async move {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
                _ = hangup.recv() => {}
            }
        })
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::{Child, Command};

    pub use self::kill as terminate;

    pub fn prepare(_: &mut Command) {}

    pub fn kill(child: &mut Child) {
        let _ = child.kill();
    }

    pub fn ending_signal() -> io::Result<impl Future<Output = ()>> {
        Ok(async { drop(tokio::signal::ctrl_c().await) })
    }
}
