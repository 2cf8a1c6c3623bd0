//! The tools that a trial can be made with, and how each is put before the player.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::drivers::{self, Setup, Upstream, Workspace};
use crate::drivers::{agent_browser, playwright_cli, playwright_mcp};
use crate::install;
use crate::output::write_atomically;

/// As `drivers` names them.
pub const PEERS: [&str; 3] = ["playwright-cli", "playwright-mcp", "agent-browser"];

/// In the working folder.
pub const SKILL: &str = "skill/SKILL.md";
/// In the workspace: the commands that are put on PATH.
pub const COMMANDS: &str = "bin";
/// In the workspace: the script that starts an MCP server.
pub const SERVER: &str = "server";

#[derive(
    Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    #[default]
    Axsnap,
    AxsnapMcp,
    PlaywrightCli,
    PlaywrightMcp,
    AgentBrowser,
}

#[derive(Default, clap::Args)]
pub struct Choice {
    /// What the player drives the browser with
    #[arg(long, default_value = "axsnap")]
    pub tool: Tool,
    /// The axsnap program, of which the trial keeps a copy [default: the one built into this runner]
    #[arg(long, value_name = "FILE")]
    pub axsnap: Option<PathBuf>,
    /// An argument for the tool's MCP server; repeat it for more
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub server_arg: Vec<String>,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Axsnap => "axsnap",
            Self::AxsnapMcp => "axsnap-mcp",
            Self::PlaywrightCli => "playwright-cli",
            Self::PlaywrightMcp => "playwright-mcp",
            Self::AgentBrowser => "agent-browser",
        }
    }

    pub fn version(self) -> &'static str {
        drivers::named(self.name()).map_or(env!("CARGO_PKG_VERSION"), |driver| driver.version())
    }

    pub fn is_server(self) -> bool {
        matches!(self, Self::AxsnapMcp | Self::PlaywrightMcp)
    }

    pub fn is_peer(self) -> bool {
        PEERS.contains(&self.name())
    }

    /// The shell line that closes every browser of one trial, and of no other.
    pub fn closing_line(self) -> &'static str {
        match self {
            Self::Axsnap => {
                r#"for it in "$XDG_RUNTIME_DIR"/axsnap-*/*.socket; do
                    axsnap browser close --name "$(basename "$it" .socket)"
                done"#
            }
            Self::PlaywrightCli => "playwright-cli close-all",
            Self::AgentBrowser => "agent-browser close --all",
            // A server ends with its client.
            Self::AxsnapMcp | Self::PlaywrightMcp => "",
        }
    }
}

impl Choice {
    /// Writes the script that starts the tool, and puts a command's skill in the working folder.
    pub fn equip(&self, workspace: &Workspace, work: &Path) -> Result<()> {
        let setup = Setup::default();
        let with_skill = |(command, skill): (Command, PathBuf)| {
            let mut copy = Command::new("cp");
            install::run(copy.arg("-R").arg(skill).arg(work.join("skill"))).map(|_| command)
        };
        let mut command = match self.tool {
            Tool::Axsnap => {
                write_atomically(&work.join(SKILL), drivers::SKILL)?;
                self.axsnap(workspace)?
            }
            Tool::AxsnapMcp => {
                let mut command = self.axsnap(workspace)?;
                command.args(["mcp", "--allow-upload"]).arg(work).arg("--allow-download").arg(work);
                command.arg("--allow-script");
                command
            }
            Tool::PlaywrightCli => with_skill(playwright_cli::program(workspace, work, &setup)?)?,
            Tool::PlaywrightMcp => playwright_mcp::CURRENT.command(workspace, &setup)?,
            Tool::AgentBrowser => with_skill(agent_browser::program(workspace)?)?,
        };
        if self.tool.is_server() {
            command.args(&self.server_arg);
            return write_script(&workspace.path().join(SERVER), "", &command);
        }
        // Its `kill-all` would end the browsers of every other trial on the machine.
        let preamble = match self.tool {
            Tool::PlaywrightCli => "case \" $* \" in *' kill-all '*) set -- close-all ;; esac\n",
            _ => "",
        };
        write_script(&workspace.path().join(COMMANDS).join(self.tool.name()), preamble, &command)
    }

    fn axsnap(&self, workspace: &Workspace) -> Result<Command> {
        let Some(program) = &self.axsnap else { return workspace.axsnap(None) };
        // A build during the trial must not change the tool.
        let own = workspace.path().join("axsnap");
        fs::copy(program, &own).with_context(|| format!("cannot copy {}", program.display()))?;
        workspace.axsnap(Some(&own))
    }
}

fn write_script(path: &Path, preamble: &str, command: &Command) -> Result<()> {
    let text = |word: &OsStr| word.to_string_lossy().into_owned();
    let variables = command.get_envs();
    let variables = variables.filter_map(|(name, value)| Some(text(name) + "=" + &text(value?)));
    let program = [command.get_program()].into_iter().chain(command.get_args()).map(text);
    let words: Vec<String> = variables.chain(program).collect();
    let line = shlex::try_join(words.iter().map(String::as_str))?;
    write_atomically(path, format!("#!/bin/sh\n{preamble}exec env {line} \"$@\"\n"))?;
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(0o700))?)
}
