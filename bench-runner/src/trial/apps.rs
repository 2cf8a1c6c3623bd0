//! The pinned apps. The Python in `apps/` seeds them, sets their jobs and checks their state.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::install::{self, Package};
use crate::output::write_atomically;

macro_rules! sources {
    ($($path:literal),* $(,)?) => {
        [$((concat!("apps/", $path), include_str!(concat!("apps/", $path)))),*]
    };
}

const SOURCES: &[(&str, &str)] = &sources![
    "__init__.py",
    "__main__.py",
    "board.cjs",
    "bullboard_jobs.py",
    "django_jobs.py",
    "forge.py",
    "gitea_jobs.py",
    "jupyter_jobs.py",
    "kit.py",
    "newsroom.py",
    "nodered_jobs.py",
    "office.py",
    "press/__init__.py",
    "press/__main__.py",
    "press/models.py",
    "press/settings.py",
    "press/templates/page.html",
    "press/urls.py",
    "shop/__init__.py",
    "shop/admin.py",
    "shop/models.py",
    "shop/settings.py",
    "shop/templates/delivery.html",
    "shop/urls.py",
    "streamlit_jobs.py",
    "tiddlywiki_jobs.py",
    "wagtail_jobs.py",
];
const HOST_LOG: &str = "host.log";
/// What Bull Board's queues run on.
const BULLMQ: Package = Package { name: "bullmq", version: "6.9.0" };
const IOREDIS: Package = Package { name: "ioredis", version: "6.2.0" };
const VALKEY: Package = Package { name: "valkey-server", version: "9.1.0" };

/// The name that starts those of its jobs, its package and version, and where that comes from.
#[derive(Clone, Copy)]
pub struct App(pub &'static str, &'static str, &'static str, Registry);

#[derive(Clone, Copy)]
enum Registry {
    Npm,
    Pip,
    Conda,
}

pub const APPS: [App; 8] = [
    App("bullboard", "@bull-board/express", "9.10.1", Registry::Npm),
    App("django", "django", "5.2.20", Registry::Pip),
    App("gitea", "gitea", "1.25.5", Registry::Conda),
    App("jupyter", "jupyterlab", "4.7.0", Registry::Pip),
    App("nodered", "node-red", "4.1.18", Registry::Npm),
    App("streamlit", "streamlit", "1.69.0", Registry::Pip),
    App("tiddlywiki", "tiddlywiki", "5.4.1", Registry::Npm),
    App("wagtail", "wagtail", "8.1.1", Registry::Pip),
];

impl App {
    pub fn named(name: &str) -> Result<Self> {
        let known = || format!("choose from {}", APPS.map(|app| app.0).join(", "));
        APPS.into_iter().find(|app| app.0 == name).with_context(known)
    }

    pub fn of(job: &str) -> Result<Self> {
        let is_known = jobs()?.iter().any(|(name, _)| name == job);
        ensure!(is_known, "there is no job {job:?}: `bench-runner play list` names them");
        Self::named(job.split('-').next().unwrap_or_default())
    }

    pub fn version(self) -> String {
        format!("{} {}", self.1, self.2)
    }

    /// Gives the program that runs the app, and then the packages that it must be told of.
    pub fn install(self) -> Result<Vec<PathBuf>> {
        let package = Package { name: self.1, version: self.2 };
        let mut paths = match self.3 {
            Registry::Npm => vec![install::node()?.to_owned(), package.install()?],
            Registry::Pip => vec![package.install_with_pip()?],
            Registry::Conda => vec![package.install_with_conda()?],
        };
        if self.0 == "bullboard" {
            paths.extend([BULLMQ.install()?, IOREDIS.install()?, VALKEY.install_with_conda()?]);
        }
        Ok(paths)
    }

    /// Leaves the app running with its data in `state`, and gives the job's text.
    pub fn host(self, job: &str, seed: u32, state: &Path, work: &Path) -> Result<String> {
        let mut command = python(state)?;
        command.args(["host", job, &seed.to_string()]).args([state, work]).args(self.install()?);
        let log = state.join(HOST_LOG);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(File::create(&log)?);
        let mut host = command.process_group(0).spawn().context("cannot run python3")?;
        let mut line = String::new();
        BufReader::new(host.stdout.take().context("no output")?).read_line(&mut line)?;
        if line.is_empty() {
            host.wait()?;
            bail!("the app did not start: {}", fs::read_to_string(log)?);
        }
        Ok(serde_json::from_str(&line)?)
    }

    pub fn verify(self, seed: u32) -> Result<String> {
        let folder = tempfile::tempdir()?;
        let words = ["verify", self.0, &seed.to_string()];
        install::run(python(folder.path())?.args(words).args(self.install()?))
    }
}

/// The name of each job, and what it takes.
pub fn jobs() -> Result<Vec<(String, String)>> {
    let folder = tempfile::tempdir()?;
    let listed = install::run(python(folder.path())?.arg("list").args(APPS.map(|app| app.0)))?;
    Ok(serde_json::from_str(&listed)?)
}

/// Stops the app that `host` started, and gives what is wrong with its state or the answer.
pub fn judge(state: &Path, answer: &str) -> Result<Option<String>> {
    let ask = || -> Result<Option<String>> {
        let mut referee = UnixStream::connect(state.join("referee"))?;
        referee.write_all(answer.as_bytes())?;
        referee.shutdown(Shutdown::Write)?;
        Ok(serde_json::from_reader(referee)?)
    };
    ask().with_context(|| {
        let log = fs::read_to_string(state.join(HOST_LOG)).unwrap_or_default();
        format!("the app could not be checked: {}", log.trim())
    })
}

fn python(folder: &Path) -> Result<Command> {
    for (path, source) in SOURCES {
        write_atomically(&folder.join(path), source)?;
    }
    let mut command = Command::new("python3");
    command.current_dir(folder).args(["-m", "apps"]);
    Ok(command)
}
