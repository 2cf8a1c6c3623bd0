//! Tokens per workflow, their growth, and the two models of it.

use super::{Section, by_page, cell, colour, signed_percent, sizes};
use crate::four_way::results::{Results, TimedCall, calls, find, tokens};
use crate::four_way::ways::{FILE, INLINE, RELAY};
use crate::four_way::workflows::{FIVE_ACTIONS, GROWTH, SCRIPTED};
use crate::report::chart;
use crate::report::{Table, grouped};

const METHOD: &str = "o200k tokens of all responses, with files read. Every arm takes every step, \
    even a snapshot that its last reply made needless, and every tool starts afresh with its default \
    settings. A scripted workflow counts only if the page shows that its actions worked; growth is a \
    navigation, a snapshot and clicks on Star buttons. The five actions are a navigation, a snapshot \
    and presses of Tab. A small share there means that the snapshot was an outline.";

const MODELS: &str = "With n actions, a short reply of a tokens and a snapshot of S tokens, file \
    delivery with k reads should cost C(n) = n·a + k·S, and inline delivery C(n) = n·(a + S). Here a \
    is the mean reply of the file way, and S its first file, so with one read the file model \
    holds by construction. The inline way costs more than its \
    model by the JSON-RPC envelope and its escapes, which a client removes before a model reads it.";

pub fn section(results: &Results) -> Section {
    let names = SCRIPTED.map(|(name, _)| name);
    let mut scripted = Table::new("Tokens per workflow (per action)", ["Arm"]).and(names);
    let per_action = |steps: &Vec<TimedCall>| {
        let all = tokens(steps);
        format!("{} ({})", grouped(all), grouped(all / steps.len().max(1) as f64))
    };
    let run = |name: &str, arm: &str, page: &str| find(&results.workflows, [name, arm, page]);
    for arm in results.arm_ids() {
        scripted.row(arm, SCRIPTED.map(|(name, page)| cell(run(name, arm, page), per_action)));
    }
    let title = "Five actions on each page: tokens (% of text, % of controls in the snapshot)";
    let five = by_page(title, results, &results.arm_ids(), |arm, page| {
        let shares = results.view(arm, page).map(sizes::shares).unwrap_or_default();
        cell(run(FIVE_ACTIONS, arm, page), |steps| format!("{} {shares}", grouped(tokens(steps))))
    });

    // The relay's line would lie exactly on the inline one.
    let drawn = results.workflows.iter().filter(|run| run.name == GROWTH && run.arm != RELAY);
    let series = drawn.filter_map(|run| Some(running_total(&run.arm, run.value.as_ref()?)));
    let subtitle = "o200k tokens of all responses so far, after each action";
    let chart =
        chart::lines(["Context growth over ten actions", subtitle], &Vec::from_iter(series));
    let section = Section::new("Workflows", METHOD, vec![scripted]);
    Section { charts: vec![chart], details: vec![five], ..section }
}

fn running_total<'a>(arm: &'a str, steps: &[TimedCall]) -> chart::Series<'a> {
    (arm, colour(arm), (1..=steps.len()).map(|taken| tokens(&steps[..taken])).collect())
}

/// A workflow in the file and the inline way, and the terms of the models.
struct Model<'a> {
    runs: [&'a [TimedCall]; 2],
    /// a
    reply: f64,
    /// S
    snapshot: f64,
}

impl<'a> Model<'a> {
    /// In the file way, a step's second call is a read.
    fn fit(results: &'a Results, workflow: &str, page: &str) -> Option<Self> {
        let [file, inline] = [FILE, INLINE].map(|arm| results.steps(workflow, arm, page));
        let (file, inline) =
            file.zip(inline).filter(|(file, inline)| file.len() == inline.len())?;
        let sizes = |nth| file.iter().filter_map(move |step| step.calls.get::<usize>(nth));
        let reply = sizes(0).map(|call| call.response_size.o200k as f64).sum::<f64>();
        let snapshot = sizes(1).next()?.response_size.o200k as f64;
        Some(Self { runs: [file, inline], reply: reply / file.len() as f64, snapshot })
    }

    /// The tokens of both ways after `n` actions.
    fn predict(&self, n: usize) -> [f64; 2] {
        let (n, reads) = (n as f64, (calls(&self.runs[0][..n]).count() as f64) - n as f64);
        [n * self.reply + reads * self.snapshot, n * (self.reply + self.snapshot)]
    }

    fn compare(&self, n: usize) -> impl Iterator<Item = String> + use<> {
        let [file, inline] = self.runs.map(|steps| tokens(&steps[..n]));
        let cells =
            self.predict(n).into_iter().zip([file, inline]).flat_map(|(model, measured)| {
                let error = signed_percent(measured / model - 1.0);
                [grouped(model), format!("{} ({error})", grouped(measured))]
            });
        cells.chain([format!("{:.0}%", (1.0 - file / inline) * 100.0)])
    }
}

pub fn models(results: &Results) -> Section {
    let columns =
        ["File, model", "File, measured", "Inline, model", "Inline, measured", "File saves"];
    let title = "Five actions: models against measurements";
    let mut five = Table::new(title, ["Page", "a", "S"]).and(columns);
    for page in &results.pages {
        let Some(model) = Model::fit(results, FIVE_ACTIONS, &page.name) else { continue };
        let terms = [model.reply, model.snapshot].map(grouped);
        five.row(&page.name, terms.into_iter().chain(model.compare(model.runs[0].len())));
    }

    let mut growth = Table::new("Growth: models against measurements", ["n"]).and(columns);
    let mut series = Vec::new();
    let [.., (name, page)] = SCRIPTED;
    if let Some(model) = Model::fit(results, name, page) {
        let lengths = || 1..=model.runs[0].len();
        lengths().for_each(|n| growth.row(&n.to_string(), model.compare(n)));
        let curve = |way: usize| lengths().map(|n| model.predict(n)[way]).collect();
        series = vec![("n·a + k·S", "#d4a72c", curve(0)), ("n·(a + S)", "#54aeff", curve(1))];
        series.extend([running_total(FILE, model.runs[0]), running_total(INLINE, model.runs[1])]);
    }
    let subtitle = "o200k tokens after each action of the growth workflow";
    let charts = vec![chart::lines(["The two models and the measured curves", subtitle], &series)];
    Section { charts, details: vec![growth], ..Section::new("Models", MODELS, vec![five]) }
}
