//! `axsnap proxy`: stands between an MCP client and another browser server, and shrinks snapshots.
//!
//! This file moves lines and ends the process. [`relay`] decides what becomes of each message.

mod call;
mod detail;
mod files;
mod log;
mod pages;
mod relay;
mod reply;
mod server;
mod upstream;
mod wire;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use self::files::OutputFolder;
use self::log::Log;
use self::pages::{Pages, Style};
use self::relay::{Output, Relay};
use self::upstream::Upstream;
use self::wire::{Event, Writer};

/// How often time-outs and the server's exit are looked for.
const TICK: Duration = Duration::from_millis(50);

/// For the last words of a server that has exited, when a child of its own holds its output open.
const DRAINING_TIME: Duration = Duration::from_millis(500);

/// Run another browser MCP server, and shrink its snapshots
#[derive(clap::Args)]
#[command(after_help = "Examples:
  axsnap proxy -- npx @playwright/mcp
  axsnap proxy --log tokens.jsonl -- npx chrome-devtools-mcp")]
pub struct Arguments {
    /// The most tokens in one snapshot; a longer page becomes an outline
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = clap::value_parser!(u32).range(200..))]
    max_tokens: u32,

    /// Show the target of every link
    #[arg(long)]
    urls: bool,

    /// Append each call's tokens before and after to FILE, as JSON lines without page text
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Where the server writes snapshot files, if only its configuration file says so
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,

    /// Fail a call once the server has been silent for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// The command that starts the server, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let log = arguments.log.as_deref().map(Log::open).transpose()?;
    let style = Style { max_tokens: arguments.max_tokens as usize, urls: arguments.urls };
    let folder = OutputFolder::new(arguments.output_dir.clone(), &arguments.command);
    let timeout = Duration::from_secs(arguments.timeout.into());
    let relay = Relay::new(Pages::new(style, folder), timeout, log.is_some());

    let (sender, events) = mpsc::sync_channel(16);
    upstream::forward_signals(sender.clone())?;
    let upstream = Upstream::start(&arguments.command, sender.clone())?;
    wire::read_lines(io::stdin(), sender, Event::Client, Event::ClientClosed);
    Proxy { relay, upstream, client: Writer::new(io::stdout()), log }.serve(&events)
}

struct Proxy {
    relay: Relay,
    upstream: Upstream,
    client: Writer,
    log: Option<Log>,
}

impl Proxy {
    fn serve(mut self, events: &Receiver<Event>) -> Result<()> {
        let (mut was_dismissed, mut is_drained) = (false, false);
        let mut exited_at = None;
        let status = loop {
            let event = events.recv_timeout(if is_drained { TICK / 10 } else { TICK });
            was_dismissed |= matches!(event, Ok(Event::ClientClosed | Event::Signal));
            let is_idle = event.is_err();
            match event {
                Ok(Event::Client(line)) => self.relay.hear_client(line),
                Ok(Event::Upstream(line)) => self.relay.hear_upstream(line),
                Ok(Event::ClientClosed) => self.upstream.close(),
                Ok(Event::Signal) => self.upstream.terminate(),
                Ok(Event::UpstreamClosed) => {
                    is_drained = true;
                    self.upstream.close();
                }
                Err(_) => {}
            }
            if self.client.is_broken() {
                was_dismissed = true;
                self.upstream.close();
            }
            self.relay.fail_overdue();
            self.deliver();
            if let Some(status) = self.upstream.poll()? {
                let waited = exited_at.get_or_insert_with(Instant::now).elapsed();
                if is_drained || (is_idle && waited > DRAINING_TIME) {
                    break status;
                }
            }
        };
        let ending = format!("the server ended ({status})");
        let unanswered = self.relay.fail_all(&ending);
        self.deliver();
        self.client.finish();
        ensure!(was_dismissed || (status.success() && unanswered == 0), ending);
        Ok(())
    }

    fn deliver(&mut self) {
        for output in self.relay.take_outputs() {
            match output {
                Output::Client(line) => self.client.send(line),
                Output::Upstream(line) => self.upstream.send(line),
                Output::Log(entry) => self.log.iter_mut().for_each(|log| log.write(&entry)),
            }
        }
    }
}
