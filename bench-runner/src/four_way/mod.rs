//! The four ways to hand a page to an agent, beside axsnap and the real peers.

mod arms;
pub mod cost;
mod fidelity;
mod measure;
mod pages;
mod recorder;
mod reference;
pub mod report;
mod results;
mod states;
mod ways;
mod workflows;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{ValueEnum, value_parser};
use url::Url;

use self::measure::Run;
use self::pages::Pages;
use self::recorder::Recorder;
use self::reference::Reference;
use self::results::{Arm, Kind, Results};
use crate::drivers::{Driver, Setup};
use crate::machine::Machine;
use crate::tokens::Size;
use crate::{chromium, runtime};

const DEFAULT_FOLDER: &str = "target/bench/four-way";

#[derive(clap::Args)]
pub struct Arguments {
    /// Add the real peers, installing their pinned versions under $AXSNAP_TOOLS
    #[arg(long)]
    peers: bool,
    /// Add the HTML files and MHTML archives (also .mhtml.gz) of a folder
    #[arg(long, value_name = "DIR")]
    pages: Option<PathBuf>,
    /// Add a page by its address; may be repeated
    #[arg(long)]
    url: Vec<Url>,
    /// Measure only these pages, and the workflows that run on them
    #[arg(long, value_name = "PAGE,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Compare only these arms; a peer or proxy named here needs no --peers
    #[arg(long, value_name = "ARM,...", value_delimiter = ',')]
    arms: Vec<String>,
    /// Leave out parts of the run
    #[arg(long, value_name = "PART,...", value_delimiter = ',')]
    skip: Vec<Part>,
    /// Samples of each warm latency; cold starts get a fifth as many
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u16).range(1..))]
    reps: u16,
    /// How many of the five actions, and of the ten, are snapshots: the k of the models
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u8).range(1..=4))]
    reads: u8,
    /// Seconds allowed for one call
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// The folder for results, reports and every response
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    out: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Pages,
    Workflows,
    Latency,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    chromium::executable()?;
    let pages = Pages::serve(arguments.pages.as_deref(), &arguments.url, &arguments.only)?;
    let setup = Setup {
        as_shipped: true,
        timeout: Duration::from_secs(arguments.timeout.into()),
        offline: pages.offline,
        opens_files: pages.list.iter().any(results::Page::is_archive),
        ..Setup::default()
    };
    let arms = arms::choose(&arguments.arms, arguments.peers, &setup)?;
    let results =
        Results { machine: Machine::describe(), pages: pages.list.clone(), ..Results::default() };
    let recorder = Recorder { results, folder: arguments.out.clone(), sizes: Default::default() };
    recorder.save()?;
    runtime::catch_interrupts()?;

    let mut run = Run { arms, pages, recorder, reads: arguments.reads.into() };
    let outcome = measure(&mut run, arguments, &setup);
    run.recorder.results.complete = outcome.is_ok();
    run.recorder.save()?;
    report::write(&run.recorder.results, &cost::Assumptions::default(), &arguments.out)?;
    outcome
}

fn measure(run: &mut Run, arguments: &Arguments, setup: &Setup) -> Result<()> {
    for arm in &mut run.arms {
        let define = |driver: &mut Driver| Ok(driver.connection.definitions()?.text());
        let tool = arm.tool;
        let text = (arm.kind == Kind::Tool).then(|| arm.with(define).ok()).flatten();
        text.iter().try_for_each(|it| run.recorder.keep(tool.id(), "definitions", it).map(drop))?;
        let (id, version, kind) = (tool.id().to_owned(), tool.version().to_owned(), arm.kind);
        let (is_peer, fixed_cost) = (tool.package().is_some(), text.as_deref().map(Size::of));
        run.recorder.results.arms.push(Arm { id, kind, is_peer, version, fixed_cost });
    }
    let is_wanted = |part| !arguments.skip.contains(&part);
    if is_wanted(Part::Pages) {
        // The DOM snapshot takes long to count, and belongs beside the raw tree.
        let has_raw = run.arms.iter().any(|arm| arm.tool.id() == ways::RAW);
        for id in reference::ARMS.into_iter().filter(|&id| has_raw || id != reference::DOM_SNAPSHOT)
        {
            let (id, version) = (id.to_owned(), env!("CARGO_PKG_VERSION").to_owned());
            run.recorder.results.arms.push(Arm { id, version, ..Arm::default() });
        }
        let (reference, pages) = (Reference::start(setup)?, run.pages.list.clone());
        for (page, number) in pages.iter().zip(1..) {
            eprintln!("page {number} of {}: {}", pages.len(), page.name.escape_debug());
            run.measure_page(page, &reference, is_wanted(Part::Workflows))?;
        }
    }
    // They have no part in what follows.
    run.arms.retain(|arm| arm.kind != Kind::State);
    if is_wanted(Part::Workflows) {
        run.measure_workflows()?;
    }
    if is_wanted(Part::Latency) {
        run.measure_warm_latency(arguments.reps.into())?;
        run.measure_cold_starts(arguments.reps.div_ceil(5).into())?;
    }
    Ok(())
}
