//! What a run was measured on.

use std::fmt;
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::{chromium, install};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Machine {
    pub system: String,
    pub processor: Option<String>,
    pub cores: usize,
    pub browser: Option<String>,
    /// "release" or "debug": only the first gives times worth quoting. Empty if it is not known.
    pub build: String,
}

impl Machine {
    pub fn describe() -> Self {
        let browser = chromium::executable()
            .and_then(|path| install::run(Command::new(path).arg("--version")))
            .map(|version| version.split(" built on").next().unwrap_or_default().to_owned());
        Self {
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            processor: processor(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            browser: browser.ok(),
            build: if cfg!(debug_assertions) { "debug" } else { "release" }.to_owned(),
        }
    }

    pub fn note(&self) -> String {
        format!("Measured on {self}.")
    }
}

fn processor() -> Option<String> {
    let Ok(description) = std::fs::read_to_string("/proc/cpuinfo") else {
        return install::run(Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"])).ok();
    };
    let line = description.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

impl fmt::Display for Machine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let processor = self.processor.as_deref().unwrap_or("an unknown processor");
        write!(out, "{} cores of {processor}, {}", self.cores, self.system)?;
        if !self.build.is_empty() {
            write!(out, ", {} build", self.build)?;
        }
        self.browser.iter().try_for_each(|browser| write!(out, ", {browser}"))
    }
}
