//! The things compared, and keeping each one running.

use anyhow::{Result, anyhow, bail};

use super::results::Kind;
use super::{states, ways};
use crate::drivers::{self, Driver, Setup, Tool};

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
    let arms = groups.into_iter().flat_map(|(tools, kind)| {
        let arm =
            move |&tool| Arm { tool, kind, setup: setup.clone(), driver: None, refusal: None };
        tools.iter().map(arm)
    });
    let known: Vec<&str> = arms.clone().map(|arm| arm.tool.id()).collect();
    if let Some(unknown) = only.iter().find(|id| !known.contains(&id.as_str())) {
        bail!("there is no arm {unknown:?}: choose from {}", known.join(", "));
    }
    let is_wanted = |tool: &dyn Tool| match only {
        [] => !tool.wraps_peer() && (peers || tool.package().is_none()),
        _ => only.iter().any(|id| id == tool.id()),
    };
    Ok(arms.filter(|arm| is_wanted(arm.tool)).collect())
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
        self.driver.take_if(|driver| !driver.connection.renew());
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
}
