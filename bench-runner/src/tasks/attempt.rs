//! One run: a task, a fresh application and a driver.

use std::collections::HashMap;

use anyhow::{Error, Result};

use super::agent::Agent;
use super::results::Run;
use super::suites::Task;
use super::{saved_state, toolbox};
use crate::drivers::{Call, Definitions, Driver, Setup, Style, Tool, Workspace};
use crate::model::{Model, Spending};
use crate::tokens::o200k;

#[derive(Clone, Copy)]
pub struct Attempt {
    pub task: &'static Task,
    pub tool: &'static dyn Tool,
    pub style: Style,
    pub repetition: u32,
}

pub enum Outcome {
    Ran(Box<Run>, Vec<Call>),
    /// The driver could not start, which says nothing about the task.
    Unavailable(Error),
}

/// Drivers that go on from one run to the next, by id and style.
pub type Kept = HashMap<(&'static str, String), (Driver, Definitions)>;

impl Attempt {
    pub fn is(&self, run: &Run) -> bool {
        (self.task.name, self.tool.id(), self.style, self.repetition)
            == (&*run.task, &*run.driver, run.style, run.repetition)
    }

    pub fn label(&self) -> String {
        format!("{}-{}-{}-{}", self.task.name, self.tool.id(), self.style, self.repetition)
    }

    /// An `Err` means that no further run can work either.
    pub fn make(&self, model: Option<&Model>, kept: Option<&mut Kept>) -> Result<Outcome> {
        let site = (self.task.app)().serve()?;
        let state_folder = Workspace::new(true)?;
        let saved_state = (site.saved_session.as_ref())
            .map(|session| saved_state::write(&state_folder, session))
            .transpose()?;
        let setup = Setup { style: self.style, saved_state, ..Setup::default() };
        // Saved state is loaded when a browser starts.
        let mut kept = kept.filter(|_| setup.saved_state.is_none());
        let key = (self.tool.id(), self.style.to_string());
        let earlier = kept.as_mut().and_then(|kept| kept.remove(&key));
        let fresh_browser = earlier.is_none();
        let (mut driver, definitions) = match earlier.map_or_else(|| self.start(&setup), Ok) {
            Ok(started) => started,
            Err(error) => return Ok(Outcome::Unavailable(error)),
        };

        let mut milliseconds = 0.0;
        let (answer, spending): (Result<String>, Option<Spending>) = match model {
            Some(model) => {
                let url = site.url("/");
                let (goal, origin) = (format!("Open {url}\n{}", self.task.goal), url.parse()?);
                let run = |call| toolbox::run(&mut driver, &definitions, &origin, call);
                let (answer, spending) = model.solve(&goal, toolbox::offer(&definitions), run)?;
                (answer, Some(spending))
            }
            None => {
                let mut agent = Agent::open(&mut driver, self.style, &site.url("/"));
                let answer = (self.task.script)(&mut agent);
                milliseconds += agent.slept.as_secs_f64() * 1e3;
                (answer, None)
            }
        };
        let calls = driver.take_calls();
        let step_tokens: Vec<usize> = calls.iter().map(|call| o200k(&call.response)).collect();
        let run = Run {
            suite: self.task.suite.to_owned(),
            task: self.task.name.to_owned(),
            needs: self.task.needs,
            driver: self.tool.id().to_owned(),
            style: self.style,
            repetition: self.repetition,
            fresh_browser,
            passed: answer.as_ref().is_ok_and(|answer| site.accepts(answer)),
            error: answer.as_ref().err().map(|error| format!("{error:#}")),
            answer: answer.ok(),
            expected: site.expected().to_owned(),
            released: site.has_released(),
            calls: calls.len(),
            request_tokens: calls.iter().map(|call| o200k(&call.request)).sum(),
            response_tokens: step_tokens.iter().sum(),
            step_tokens,
            fixed_cost_tokens: o200k(&definitions.text()),
            milliseconds: milliseconds + calls.iter().map(|call| call.milliseconds).sum::<f64>(),
            model: spending,
        };
        // A failure may have been the driver's death.
        if let Some(kept) = kept.filter(|_| run.passed) {
            kept.insert(key, (driver, definitions));
        }
        Ok(Outcome::Ran(Box::new(run), calls))
    }

    fn start(&self, setup: &Setup) -> Result<(Driver, Definitions)> {
        let mut driver = Driver::start(self.tool, setup)?;
        driver.launch_browser()?;
        let definitions = driver.connection.definitions()?;
        Ok((driver, definitions))
    }
}
