//! Installs pinned packages under `$AXSNAP_TOOLS`, once, outside the checkout.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

/// The oldest Node that every peer accepts.
const NODE_MAJOR: u32 = 24;

#[derive(Clone, Copy)]
pub struct Package {
    pub name: &'static str,
    pub version: &'static str,
}

impl Package {
    /// Installs from npm, and returns the package's own folder.
    pub fn install(self) -> Result<PathBuf> {
        let prefix = self.install_once(|prefix| {
            let mut npm = Command::new("npm");
            npm.env("PATH", path_with_node()?)
                .args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"])
                .arg("--prefix")
                .arg(prefix);
            run(npm.arg(format!("{}@{}", self.name, self.version)))
        })?;
        Ok(prefix.join("node_modules").join(self.name))
    }

    /// Installs from PyPI into a virtual environment, and returns its interpreter.
    pub fn install_with_pip(self) -> Result<PathBuf> {
        let environment = self.install_once(|environment| {
            run(Command::new("python3").args(["-m", "venv"]).arg(environment))?;
            let pin = format!("{}=={}", self.name, self.version);
            let install = ["install", "--quiet", "--no-compile", &pin];
            run(Command::new(environment.join("bin/pip")).args(install))
        })?;
        Ok(environment.join("bin/python"))
    }

    /// Installs from conda-forge, and returns the program that has the package's name.
    pub fn install_with_conda(self) -> Result<PathBuf> {
        let prefix = self.install_once(|prefix| {
            // It refuses a folder that exists.
            fs::remove_dir_all(prefix)?;
            run(&mut micromamba(prefix, &format!("{}={}", self.name, self.version)))
        })?;
        Ok(prefix.join("bin").join(self.name))
    }

    fn install_once(self, install: impl FnOnce(&Path) -> Result<String>) -> Result<PathBuf> {
        let name = self.name.trim_start_matches('@').replace('/', "-");
        let folder = tools_folder()?.join("peers").join(format!("{name}-{}", self.version));
        // Written last, so that an interrupted installation is repeated.
        let marker = folder.join("installed");
        if !marker.exists() {
            eprintln!("installing {} {}", self.name, self.version);
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
            install(&folder)
                .with_context(|| format!("cannot install {} {}", self.name, self.version))?;
            fs::write(marker, "")?;
        }
        Ok(folder)
    }
}

fn tools_folder() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let folder = variable("AXSNAP_TOOLS")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("axsnap")))
        .or_else(|| Some(variable("HOME")?.join(".cache/axsnap")))
        .context("set AXSNAP_TOOLS to a folder for the peers")?;
    Ok(std::path::absolute(folder)?)
}

/// A Node new enough for the peers: the one on PATH, or else conda-forge's.
pub fn node() -> Result<&'static Path> {
    static NODE: OnceLock<PathBuf> = OnceLock::new();
    if let Some(node) = NODE.get() {
        return Ok(node);
    }
    let prefix = tools_folder()?.join(format!("node-{NODE_MAJOR}"));
    let own = prefix.join("bin/node");
    let mut candidates = which::which("node").into_iter().chain([own.clone()]);
    if let Some(node) = candidates.find(|node| major_version(node) >= Some(NODE_MAJOR)) {
        return Ok(NODE.get_or_init(|| node));
    }
    eprintln!("installing Node {NODE_MAJOR}");
    run(&mut micromamba(&prefix, &format!("nodejs={NODE_MAJOR}")))
        .with_context(|| format!("the peers need Node {NODE_MAJOR} or micromamba on PATH"))?;
    Ok(NODE.get_or_init(|| own))
}

fn micromamba(prefix: &Path, pin: &str) -> Command {
    let mut command = Command::new("micromamba");
    command.args(["create", "--yes", "--override-channels", "--channel", "conda-forge", pin]);
    command.arg("--prefix").arg(prefix);
    command
}

fn major_version(node: &Path) -> Option<u32> {
    let version = run(Command::new(node).arg("--version")).ok()?;
    version.trim_start_matches('v').split('.').next()?.parse().ok()
}

/// PATH with that Node first, for programs that look it up themselves.
pub fn path_with_node() -> Result<std::ffi::OsString> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folder = node()?.parent().map(Path::to_owned);
    Ok(env::join_paths(folder.into_iter().chain(env::split_paths(&inherited)))?)
}

/// Runs a command to its end, and returns what it printed.
pub fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output =
        command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed ({}): {}", output.status, complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
