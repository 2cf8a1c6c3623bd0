//! The three parts of a run. Within each, the arms take turns, so that noise falls on all alike.

use std::time::Instant;

use anyhow::{Result, anyhow};

use super::arms::Arm;
use super::pages::Pages;
use super::recorder::Recorder;
use super::reference::{self, Reference};
use super::results::{Kept, Kind, Page};
use super::ways;
use super::workflows::{FIVE_ACTIONS, Move, SCRIPTED, Walk, Workflow};
use crate::drivers::Element;
use crate::runtime;

pub const COLD_START: &str = "cold start";
pub const SNAPSHOT: &str = "snapshot";
pub const CLICK: &str = "click";

const COLD_PAGE: &str = "minimal";
const WARM_PAGE: &str = "repositories";

pub struct Run {
    pub arms: Vec<Arm>,
    pub pages: Pages,
    pub recorder: Recorder,
    pub reads: usize,
}

impl Run {
    /// Each arm's view of a page, and if wanted five actions there.
    pub fn measure_page(&mut self, page: &Page, reference: &Reference, acts: bool) -> Result<()> {
        // If the reference fails, the arms still have their sizes, but no shares.
        let reading = reference.read(&page.url);
        let truth = reading.as_ref().map(|reading| &reading.truth).ok();
        let kept = |text: &str, elements: &[Element]| {
            truth.map(|truth| truth.kept_by(text, elements)).unwrap_or_default()
        };
        for (index, id) in reference::ARMS.into_iter().enumerate() {
            if self.recorder.results.arms.iter().all(|arm| arm.id != id) {
                continue;
            }
            let view = reading.as_ref().map_err(copy).map(|reading| match &reading.states[index] {
                (text, Some(elements)) => (text.as_str(), kept(text, elements)),
                (text, None) => (text.as_str(), Kept::default()),
            });
            self.recorder.add_view(id, &page.name, view)?;
        }
        let can_open = |arm: &&mut Arm| !page.is_archive() || arm.tool.can_open_files();
        for arm in self.arms.iter_mut().filter(can_open) {
            let (tool, acts) = (arm.tool, acts && arm.kind != Kind::State);
            let workflow =
                if acts { Workflow::named(FIVE_ACTIONS, self.reads) } else { Workflow::look() };
            let run = arm.afresh(|driver| workflow.run(driver, &page.url));
            // Routing shows the page on arrival, and answers the snapshot with "unchanged".
            let showing = usize::from(tool.id() != ways::ROUTED);
            let view = run.as_ref().map_err(copy).map(|steps| {
                let text = steps[showing].calls.last().map_or("", |call| &call.response);
                (text, kept(text, &tool.elements(text)))
            });
            self.recorder.add_view(tool.id(), &page.name, view)?;
            if acts {
                self.recorder.add_workflow([FIVE_ACTIONS, tool.id(), &page.name], run)?;
            }
        }
        self.recorder.save()
    }

    pub fn measure_workflows(&mut self) -> Result<()> {
        for (name, page) in SCRIPTED {
            if self.pages.list.iter().all(|listed| listed.name != page) {
                continue;
            }
            eprintln!("workflow {name}");
            let (workflow, url) = (Workflow::named(name, self.reads), self.pages.built_in(page)?);
            for arm in &mut self.arms {
                let run = arm.afresh(|driver| workflow.run(driver, &url));
                self.recorder.add_workflow([name, arm.tool.id(), page], run)?;
            }
            self.recorder.save()?;
        }
        Ok(())
    }

    /// A click that changes the page, then a snapshot. The first round warms up and is not counted.
    pub fn measure_warm_latency(&mut self, reps: usize) -> Result<()> {
        eprintln!("latency: {reps} rounds");
        let url = self.pages.built_in(WARM_PAGE)?;
        let mut walks: Vec<Walk> = self.arms.iter().map(|_| Walk::new(&url)).collect();
        let moves =
            [Move::Open, Move::Snapshot, Move::Click("button", "-1".into()), Move::Snapshot];
        for round in 0..=reps {
            for index in self.turns(round) {
                let (arm, walk) = (&mut self.arms[index], &mut walks[index]);
                let moves = &moves[if round == 0 { 0 } else { 2 }..];
                let steps: Result<Vec<_>> =
                    arm.with(|driver| moves.iter().map(|step| walk.take(driver, step)).collect());
                for (at, name) in [CLICK, SNAPSHOT].into_iter().enumerate() {
                    let sample = match &steps {
                        Ok(_) if round == 0 => continue,
                        Ok(steps) => Ok(steps[at].calls.iter().map(|it| it.milliseconds).sum()),
                        Err(error) => Err(copy(error)),
                    };
                    self.recorder.add_latency([name, arm.tool.id(), WARM_PAGE], sample)?;
                }
            }
            self.recorder.save()?;
        }
        Ok(())
    }

    /// From no process to the first snapshot of the smallest page.
    pub fn measure_cold_starts(&mut self, reps: usize) -> Result<()> {
        let url = self.pages.built_in(COLD_PAGE)?;
        for round in 0..reps {
            eprintln!("cold start {} of {reps}", round + 1);
            for index in self.turns(round) {
                let arm = &mut self.arms[index];
                let start = Instant::now();
                let sample = arm.start().and_then(|mut driver| {
                    Workflow::look().run(&mut driver, &url)?;
                    Ok(runtime::milliseconds_since(start))
                });
                self.recorder.add_latency([COLD_START, arm.tool.id(), COLD_PAGE], sample)?;
            }
            self.recorder.save()?;
        }
        Ok(())
    }

    /// The arms that have not failed a timing, starting from another one each round.
    fn turns(&self, round: usize) -> Vec<usize> {
        let series = || self.recorder.results.latencies.iter();
        let has_failed = |id| series().any(|series| series.arm == id && series.failure.is_some());
        let rotated = (0..self.arms.len()).map(|index| (index + round) % self.arms.len());
        rotated.filter(|&index| !has_failed(self.arms[index].tool.id())).collect()
    }
}

fn copy(error: &anyhow::Error) -> anyhow::Error {
    anyhow!("{error:#}")
}
