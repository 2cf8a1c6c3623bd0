//! A trial in progress. It lives in a scratch folder, since each turn is a process of its own.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, iter};

use anyhow::{Context, Result, ensure};

use super::DEFAULT_FOLDER;
use super::apps::{self, App};
use super::record::{Cost, RULES, Record, Turn, picture_tokens};
use super::tool::{self, Choice};
use crate::drivers::{Reply, Workspace, capture, image_type};
use crate::machine::Machine;
use crate::model::Spending;
use crate::output::{read, write_atomically};
use crate::runtime;

const PREFIX: &str = "trial-";
const SAVED: &str = "state/trial.json";
const TURNS: &str = "state/turns.jsonl";
/// Made when the first turn ends, since a trial may wait long for its player.
const CLOCK: &str = "state/clock";
const INSTRUCTIONS: &str = "state/instructions";
const LONGEST_TURN: Duration = Duration::from_secs(240);
/// Agents' shells cut long output, commonly at 30,000 characters. What is cut is not read.
const LONGEST_OUTPUT: usize = 29_000;

#[derive(clap::Args)]
pub struct Plan {
    /// As `bench-runner play list` names it
    pub job: String,
    #[command(flatten)]
    pub choice: Choice,
    /// Chooses the job's values; give every tool the same [default: a random one]
    #[arg(long)]
    pub seed: Option<u32>,
    /// Who plays, for the report
    #[arg(long, value_name = "NAME", default_value = "an unnamed player")]
    pub player: String,
    /// The folder for the trial's results and transcript
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    pub out: PathBuf,
}

pub struct Trial {
    folder: PathBuf,
    /// The folder for its results.
    out: PathBuf,
    pub record: Record,
    pub workspace: Workspace,
}

impl Trial {
    pub fn start(plan: &Plan) -> Result<Self> {
        let app = App::of(&plan.job)?;
        fs::create_dir_all(&plan.out)
            .with_context(|| format!("cannot create {}", plan.out.display()))?;
        let scratch = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        let (state, work) = (scratch.path().join("state"), scratch.path().join("work"));
        fs::create_dir_all(scratch.path().join(INSTRUCTIONS))?;
        fs::create_dir(&work)?;
        File::create(scratch.path().join(TURNS))?;
        let workspace = Workspace::lasting(scratch.path().join("home"))?;
        let tool = plan.choice.tool;
        plan.choice.equip(&workspace, &work)?;
        if !tool.is_server() {
            fs::copy(work.join(tool::SKILL), scratch.path().join(INSTRUCTIONS).join("skill"))?;
        }

        let seed = plan.seed.unwrap_or_else(|| fastrand::u32(..1_000_000));
        let name = scratch.path().file_name().unwrap_or_default().to_string_lossy();
        let record = Record {
            name: name[PREFIX.len()..].to_owned(),
            job: plan.job.clone(),
            seed,
            text: app.host(&plan.job, seed, &state, &work)?,
            tool,
            versions: [app.version(), format!("{} {}", tool.name(), tool.version())],
            player: plan.player.clone(),
            machine: Machine::describe(),
            // Until it is, so that giving up cannot hide.
            fault: Some("the trial was not finished".to_owned()),
            ..Record::default()
        };
        let out = plan.out.canonicalize()?;
        record.write(&out, &[])?;
        let folder = scratch.keep();
        write_atomically(&folder.join(SAVED), serde_json::to_vec(&(&record, &out))?)?;
        Ok(Self { folder, out, record, workspace })
    }

    pub fn open(name: &str) -> Result<Self> {
        let folder = env::temp_dir().join(format!("{PREFIX}{name}"));
        let is_name = name.chars().all(|it| it.is_ascii_alphanumeric());
        let saved = fs::read(folder.join(SAVED)).ok().filter(|_| is_name);
        let saved = saved.with_context(|| format!("no trial named {name:?} is in progress"))?;
        let workspace = Workspace::lasting(folder.join("home"))?;
        let (record, out) = serde_json::from_slice(&saved)?;
        Ok(Self { folder, out, record, workspace })
    }

    pub fn work(&self) -> PathBuf {
        self.folder.join("work")
    }

    /// All that a player must be told.
    pub fn briefing(&self) -> Result<String> {
        let Record { name, text, tool, .. } = &self.record;
        let runner = format!("{} play", shlex::try_quote(&env::current_exe()?.to_string_lossy())?);
        let tool = match tool.is_server() {
            true => {
                format!("Your browser tool is this MCP server, on stdio:\n  {runner} mcp {name}")
            }
            false => format!(
                "Your browser tool is the command {}. Read its instructions first, which is no turn:\n  {}",
                tool.name(),
                self.work().join(tool::SKILL).display()
            ),
        };
        Ok(format!(
            "Trial {name}\n\n{text}\n\n{RULES}\n\n{tool}\n\
             Run every shell line like this. Each is one turn, in a new shell in your working folder:\n  \
             {runner} do {name} 'LINE'    (or with a script on standard input)\n\
             Before you open a picture, which is a turn too:\n  {runner} see {name} FILE\n\
             When the job is done, or you give up:\n  {runner} finish {name} ['ANSWER']\n"
        ))
    }

    /// A program that starts in the working folder, with the tool on PATH.
    pub fn command(&self, program: &Path) -> Result<Command> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let own = self.workspace.path().join(tool::COMMANDS);
        let path = env::join_paths(iter::once(own).chain(env::split_paths(&inherited)))?;
        let mut command = self.workspace.command(program);
        command.current_dir(self.work()).env("PATH", path);
        Ok(command)
    }

    /// Takes a turn in the shell.
    pub fn run(&self, line: &str) -> Result<Reply> {
        let start = Instant::now();
        let reply = self.shell(line)?;
        let milliseconds = runtime::milliseconds_since(start);
        let (sent, read) = (line.to_owned(), reply.text.clone());
        self.add(&Turn { sent, read, picture_tokens: 0, milliseconds })?;
        Ok(reply)
    }

    fn shell(&self, line: &str) -> Result<Reply> {
        let mut bash = self.command(Path::new("bash"))?;
        bash.args(["-c", "--", line]);
        let (status, output) = capture(bash, LONGEST_TURN).context("cannot run bash")?;
        let ending = match status {
            Ok(status) => (!status.success()).then(|| status.to_string()),
            Err(time_out) => Some(time_out.to_string()),
        };
        let mut printed = Vec::new();
        (&output).take(4 * LONGEST_OUTPUT as u64 + 4).read_to_end(&mut printed)?;
        let mut text = String::from_utf8_lossy(&printed).trim_end().to_owned();
        if let Some((end, _)) = text.char_indices().nth(LONGEST_OUTPUT) {
            text.truncate(end);
            let rest = output.metadata()?.len().saturating_sub(end as u64);
            text += &format!("\n[{rest} more bytes were cut]");
        }
        text.extend(ending.iter().map(|ending| format!("\n[{ending}]")));
        let text = text.trim_start_matches('\n').to_owned();
        Ok(Reply { is_error: ending.is_some(), ..Reply::text(text) })
    }

    /// Takes a turn to look at a picture, and gives its path and content.
    pub fn see(&self, picture: &Path) -> Result<(PathBuf, Vec<u8>)> {
        let path = self.work().join(picture);
        let file = read(&path)?;
        ensure!(image_type(&file).is_some(), "{} is not a PNG, JPEG or WebP", path.display());
        let (sent, picture_tokens) = (format!("see {}", picture.display()), picture_tokens(&file));
        self.add(&Turn { sent, picture_tokens, ..Turn::default() })?;
        Ok((path, file))
    }

    pub fn add(&self, turn: &Turn) -> Result<()> {
        File::options().create(true).append(true).open(self.folder.join(CLOCK))?;
        let mut turns = File::options().append(true).open(self.folder.join(TURNS))?;
        Ok(turns.write_all(format!("{}\n", serde_json::to_string(turn)?).as_bytes())?)
    }

    /// Counts text that the player is given before its turns. A `part` that comes again counts once.
    pub fn instruct(&self, part: &str, text: &str) -> Result<()> {
        write_atomically(&self.folder.join(INSTRUCTIONS).join(part), text)
    }

    /// `answer` is an error if the player broke off.
    pub fn finish(self, answer: Result<String>, model: Option<Spending>) -> Result<Record> {
        let clock = fs::metadata(self.folder.join(CLOCK)).and_then(|file| file.modified());
        let later = clock.ok().and_then(|start| start.elapsed().ok()).unwrap_or_default();
        let judged = apps::judge(&self.folder.join("state"), answer.as_deref().unwrap_or_default());
        self.shell(self.record.tool.closing_line())?;

        let turns = fs::read_to_string(self.folder.join(TURNS))?;
        let turns: Vec<Turn> = turns.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let parts = fs::read_dir(self.folder.join(INSTRUCTIONS))?;
        let instructions: String =
            parts.map(|part| fs::read_to_string(part?.path())).collect::<Result<_, _>>()?;
        let mut record = self.record;
        record.fault = answer.as_ref().err().or(judged.as_ref().err()).map(|it| format!("{it:#}"));
        record.fault = record.fault.or(judged.unwrap_or_default());
        record.answer = answer.unwrap_or_default();
        record.cost = Cost::of(&instructions, &record.request(), &turns);
        record.tool_seconds = turns.iter().map(|turn| turn.milliseconds / 1e3).sum();
        let first = turns.first().map_or(0.0, |turn| turn.milliseconds / 1e3);
        (record.seconds, record.model) = (first + later.as_secs_f64(), model);
        record.write(&self.out, &turns)?;
        // A browser that is still closing may write to its profile, but the trial must be over.
        fs::remove_file(self.folder.join(SAVED))?;
        fs::remove_dir_all(&self.folder).ok();
        Ok(record)
    }
}
