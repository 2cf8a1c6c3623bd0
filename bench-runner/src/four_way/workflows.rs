//! The scripts that every arm follows, step for step.

use anyhow::{Context, Result, ensure};

use super::results::{Call, TimedCall, calls};
use crate::drivers::{self, Action, Driver, Field};

pub const FIVE_ACTIONS: &str = "five-actions";
pub const FORM_FILL: &str = "form-fill";
pub const LINK_LIST: &str = "link-list";
pub const GROWTH: &str = "growth";

/// The built-in page of each workflow that needs a certain one.
pub const SCRIPTED: [(&str, &str); 3] =
    [(FORM_FILL, "form"), (LINK_LIST, "stories"), (GROWTH, "repositories")];

#[derive(Clone)]
pub enum Move {
    Open,
    /// Asks for the page, and reads the file if the reply links to one.
    Snapshot,
    /// Moves the focus: the one action that is safe on any page.
    Tab,
    /// A field's label, and the text.
    Fill(&'static str, &'static str),
    /// The first element of that role whose name ends so.
    Click(&'static str, String),
}

impl Move {
    fn name(&self) -> &'static str {
        match self {
            Self::Open => "navigate",
            Self::Snapshot => "snapshot",
            Self::Tab => "press",
            Self::Fill(..) => "fill",
            Self::Click(..) => "click",
        }
    }
}

pub struct Workflow {
    pub moves: Vec<Move>,
    /// Text that the page shows only if the actions worked.
    proof: Option<String>,
}

impl Workflow {
    pub fn look() -> Self {
        Self { moves: vec![Move::Open, Move::Snapshot], proof: None }
    }

    /// `reads` is the k of the models: how many steps of the open-ended workflows are snapshots.
    pub fn named(name: &str, reads: usize) -> Self {
        use Move::{Click, Fill, Open, Snapshot, Tab};
        let (moves, proof) = match name {
            FORM_FILL => {
                let (who, phone, email) = ("Ada Reed", "555 0142", "ada@boats.example");
                let fills = [Fill("Skipper", who), Fill("Telephone", phone), Fill("Email", email)];
                let end = [Click("button", "Book now".into()), Snapshot];
                let proof = format!("{who}. We will write to {email} or ring {phone}");
                ([&[Open, Snapshot][..], &fills, &end].concat(), Some(proof))
            }
            LINK_LIST => {
                let [there, back] = [" comments", "the stories"].map(|it| Click("link", it.into()));
                (vec![Open, Snapshot, there, Snapshot, back, Snapshot], Some("points by".into()))
            }
            GROWTH => {
                let star = |number| Click("button", format!("-{number}"));
                (spread(10, reads, star), Some(format!("Starred: {}", 9 - reads)))
            }
            _ => (spread(5, reads, |_| Tab), None),
        };
        Self { moves, proof }
    }

    /// A run counts only if no call failed and the page shows that the actions worked.
    pub fn run(&self, driver: &mut Driver, url: &str) -> Result<Vec<TimedCall>> {
        let mut walk = Walk::new(url);
        let mut steps =
            self.moves.iter().map(|step| walk.take(driver, step)).collect::<Result<Vec<_>>>()?;
        if let Some(proof) = &self.proof {
            if !matches!(self.moves.last(), Some(Move::Snapshot)) {
                steps.push(walk.take(driver, &Move::Snapshot)?);
            }
            let last_action = steps.iter().rposition(|step| step.action != Move::Snapshot.name());
            let shows = |call: &Call| call.response.contains(proof);
            ensure!(calls(&steps[last_action.unwrap_or(0)..]).any(shows), "never showed {proof:?}");
            steps.truncate(self.moves.len());
        }
        Ok(steps)
    }
}

/// A navigation, then actions with `reads` snapshots spread evenly among them, the first at once.
fn spread(length: usize, reads: usize, action: impl Fn(usize) -> Move) -> Vec<Move> {
    let rest = length - 1;
    let is_read = |position| (0..reads).any(|read| read * rest / reads == position);
    let step = |position| if is_read(position) { Move::Snapshot } else { action(position) };
    [Move::Open].into_iter().chain((0..rest).map(step)).collect()
}

/// An agent's way through one page. It knows no refs but those in the replies so far.
pub struct Walk {
    url: String,
    replies: Vec<String>,
}

impl Walk {
    pub fn new(url: &str) -> Self {
        Self { url: url.to_owned(), replies: Vec::new() }
    }

    pub fn take(&mut self, driver: &mut Driver, step: &Move) -> Result<TimedCall> {
        driver.take_calls();
        let relayed_before = driver.connection.relayed_bytes();
        let reply = match step {
            Move::Open => driver.perform(&Action::Open(&self.url)),
            Move::Snapshot => driver.perform(&Action::Snapshot),
            Move::Tab => driver.perform(&Action::Press("Tab")),
            Move::Fill(label, text) => {
                let target = self.locate(driver, "textbox", label)?;
                let field = Field { target: &target, role: "textbox", value: text };
                driver.perform(&Action::Form(&[field], false))
            }
            Move::Click(role, ending) => {
                let target = self.locate(driver, role, ending)?;
                driver.perform(&Action::Click(&target))
            }
        };
        let reply = reply.with_context(|| step.name())?;
        let is_look = matches!(step, Move::Snapshot);
        self.replies.push(if is_look { driver.follow_link(reply)? } else { reply });
        let relayed =
            driver.connection.relayed_bytes().zip(relayed_before).map(|(now, before)| now - before);
        let calls = driver.take_calls().into_iter().map(|call| {
            let drivers::Call { request, response, milliseconds } = call;
            Call { request, response, milliseconds, ..Call::default() }
        });
        Ok(TimedCall { action: step.name().into(), calls: calls.collect(), relayed_bytes: relayed })
    }

    fn locate(&self, driver: &Driver, role: &str, ending: &str) -> Result<String> {
        let mut newest_first = self.replies.iter().rev().flat_map(|reply| driver.elements(reply));
        let found = newest_first.find(|it| it.role == role && it.name.trim_end().ends_with(ending));
        let missing = || format!("no reply gave a ref to the {role} {ending:?}");
        Ok(found.with_context(missing)?.reference)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn open_ended_workflows_have_their_length_and_k_snapshots() {
        for (name, length) in [(FIVE_ACTIONS, 5), (GROWTH, 10)] {
            for reads in 1..=4 {
                let names: Vec<_> =
                    Workflow::named(name, reads).moves.iter().map(Move::name).collect();
                assert_eq!((names.len(), &names[..2]), (length, &["navigate", "snapshot"][..]));
                assert_eq!(names.iter().filter(|name| **name == "snapshot").count(), reads);
            }
        }
    }
}
