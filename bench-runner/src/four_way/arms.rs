//! The things compared, and keeping each one running.

use anyhow::{Result, anyhow, bail};

use super::results::{self, Kind};
use super::{states, ways};
use crate::drivers::{self, Driver, Setup, Tool};
use crate::tokens::Size;

pub struct Arm {
    pub tool: &'static dyn Tool,
    pub kind: Kind,
    setup: Setup,
    driver: Option<Driver>,
    /// Why it could not start. It is not tried again.
    refusal: Option<String>,
}

/// The arms named in `only`; or, if none are, all that `peers` allows but the proxies.
pub fn choose(only: &[String], peers: bool, setup: &Setup) -> Result<Vec<Arm>> {
    let groups = [(ways::ALL, Kind::Way), (drivers::TOOLS, Kind::Tool), (states::ALL, Kind::State)];
    let all: Vec<_> = groups
        .iter()
        .flat_map(|&(tools, kind)| tools.iter().map(move |&tool| (tool, kind)))
        .collect();
    let known: Vec<&str> = all.iter().map(|(tool, _)| tool.id()).collect();
    if let Some(unknown) = only.iter().find(|id| !known.contains(&id.as_str())) {
        bail!("there is no arm {unknown:?}: choose from {}", known.join(", "));
    }
    let is_wanted = |tool: &dyn Tool| match only {
        [] => !tool.wraps_peer() && (peers || !tool.is_peer()),
        _ => only.iter().any(|id| id == tool.id()),
    };
    let arm = |(tool, kind): (&'static dyn Tool, Kind)| Arm {
        tool,
        kind,
        setup: setup.clone(),
        driver: None,
        refusal: None,
    };
    Ok(all.into_iter().filter(|(tool, _)| is_wanted(*tool)).map(arm).collect())
}

impl Arm {
    /// Lends the running tool. After a failure its state is unknown, so the next loan restarts it.
    pub fn with<T>(&mut self, work: impl FnOnce(&mut Driver) -> Result<T>) -> Result<T> {
        let mut driver = self.driver.take().map_or_else(|| self.start(), Ok)?;
        let value = work(&mut driver)?;
        self.driver = Some(driver);
        Ok(value)
    }

    /// Lends an instance that has seen no page, since every tool's refs grow longer with use.
    pub fn afresh<T>(&mut self, work: impl FnOnce(&mut Driver) -> Result<T>) -> Result<T> {
        let kind = self.kind;
        let outcome = self.with(|driver| {
            if kind == Kind::Tool {
                driver.launch_browser()?;
            }
            work(driver)
        });
        self.driver.take_if(|driver| !driver.renew());
        outcome
    }

    /// Another instance, which the caller owns.
    pub fn start(&mut self) -> Result<Driver> {
        if let Some(refusal) = &self.refusal {
            return Err(anyhow!("{refusal}"));
        }
        Driver::start(self.tool, &self.setup)
            .inspect_err(|error| self.refusal = Some(format!("{error:#}")))
    }

    /// Starts the tool, and gives its entry in the results and the definitions counted there.
    pub fn describe(&mut self) -> (results::Arm, Option<String>) {
        let definitions = (self.kind == Kind::Tool).then(|| self.with(Driver::definitions));
        let text = definitions.and_then(Result::ok).map(|definitions| definitions.text());
        let (id, version) = (self.tool.id().to_owned(), self.tool.version().to_owned());
        (
            results::Arm {
                id,
                kind: self.kind,
                is_peer: self.tool.is_peer(),
                version,
                fixed_cost: text.as_deref().map(Size::of),
            },
            text,
        )
    }
}
