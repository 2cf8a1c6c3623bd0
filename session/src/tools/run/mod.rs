//! `run`: several steps in one call, with one reply.

mod each;
mod step;
mod ticks;

use std::time::Duration;

use self::step::{pass_on, perform};
use crate::error::{Context, Result};
use crate::reply::ViewRequest;
use crate::tool::{Outcome, Statement, Tool, arguments};
use crate::visit::Visit;

arguments! {
    struct Run {
        /// Other tools as shell words, like ["navigate URL", "fill Email=a@b.c 'Full name=Ann Lee' --submit", "click 'Delete in INV-7'"]. Also: expect TEXT; try STEP; each WORDS, steps on it, end
        steps: Vec<Statement>,
        /// On any action: show only matches of these keywords or this /regex/
        find: Option<String>,
    }
}

impl Tool for Run {
    const NAME: &str = "run";
    const ABOUT: &str = "Do a job in one call. Any ref may be a whole name, even of an element not yet seen: Save, Save*, Add|New, Edit in ROW TITLE. Stops at a failure";

    /// Each step has a time-out of its own.
    fn allowance(&self) -> Duration {
        Duration::MAX
    }

    async fn run(&self, visit: &mut Visit) -> Result<Outcome> {
        let all: usize = self.steps.iter().map(lines).sum();
        let (mut closing, mut done) = (ViewRequest::default(), 0);
        for (index, statement) in self.steps.iter().enumerate() {
            let to_come = self.steps[index..].iter().filter(|it| answers(it)).count();
            let ends_in_view = self.steps.last().is_some_and(|it| !answers(it));
            visit.shown.set_budget(visit.draft.share(to_come.max(1) + usize::from(ends_in_view)));
            let command = match statement {
                Statement::Step(step) => &step.words[0],
                Statement::Each(..) => "each",
            };
            let place = format!("step {} of {all} ({command})", done + 1);
            visit.progress.send_replace(place.clone());
            let failed =
                if done > 0 { format!("{place} failed, {done} done") } else { place + " failed" };
            let outcome = match statement {
                Statement::Step(step) => perform(step, visit).await,
                Statement::Each(each, steps) => {
                    each::run(each, steps, self.steps[index + 1..].iter().any(may_submit), visit)
                        .await
                }
            };
            // Only reading has been done so far, so the page may not have been shown at all.
            visit.has_looked |= index > 0;
            done += lines(statement);
            match outcome.context(&failed)? {
                Outcome::Document(text) if all == 1 => return Ok(Outcome::Document(text)),
                // The data is the reply, and the page that it came from would only spoil it.
                Outcome::Answer(output)
                    if done == all && self.find.is_none() && ends_in_data(statement) =>
                {
                    return Ok(Outcome::Answer(output));
                }
                Outcome::Met(line) if done == all => closing = visit.confirm(line),
                Outcome::Acted(request) if done == all => closing = request,
                outcome => pass_on(outcome, visit).await.context(&failed)?,
            }
        }
        Ok(Outcome::Acted(ViewRequest {
            find: self.find.clone().or(closing.find),
            is_brief: closing.is_brief || self.steps.last().is_some_and(answers),
            steps: all,
            ..closing
        }))
    }
}

/// How many steps it was written as.
fn lines(statement: &Statement) -> usize {
    match statement {
        Statement::Step(_) => 1,
        Statement::Each(_, steps) => steps.len() + 2,
    }
}

fn answers(statement: &Statement) -> bool {
    matches!(statement, Statement::Step(step) if step.call.answers)
}

fn may_submit(statement: &Statement) -> bool {
    matches!(statement, Statement::Step(step) if ["click", "fill", "press"].contains(&&*step.words[0]))
}

fn ends_in_data(statement: &Statement) -> bool {
    matches!(statement, Statement::Step(step) if step.words[0] == "table")
}
