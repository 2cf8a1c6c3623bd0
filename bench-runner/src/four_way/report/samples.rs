//! Every sample as a row of plain numbers, for the CSV files.

use crate::four_way::results::{Measured, Results};
use crate::report::Table;
use crate::tokens::Size;

const SIZE: [&str; 4] = ["bytes", "o200k", "cl100k", "bytes4"];

/// Each table's title is the name of its file.
pub fn tables(results: &Results) -> [Table; 3] {
    let named = |name| Table::new(name, ["measure", "arm", "page", "failure"]);
    let sizes = |it: Size| [it.bytes, it.o200k, it.cl100k, it.bytes4()].map(|it| it.to_string());
    let kept = ["text_kept", "controls_kept", "link_targets_kept", "file"];
    let pages = fill(named("pages").and(SIZE).and(kept), &results.views, |view| {
        let shares = [view.kept.text, view.kept.controls, view.kept.link_targets];
        let shares = shares.map(|share| share.map(|it| format!("{it:.4}")).unwrap_or_default());
        vec![[&sizes(view.size)[..], &shares, &[view.file.to_string()]].concat()]
    });
    let calls = named("calls").and(["step", "action", "milliseconds", "request_o200k"]);
    let calls = fill(calls.and(SIZE).and(["file"]), &results.workflows, |steps| {
        let mut rows = Vec::new();
        for (step, number) in steps.iter().zip(1_usize..) {
            rows.extend(step.calls.iter().map(|call| {
                let (time, sent) = (format!("{:.3}", call.milliseconds), call.request_size.o200k);
                let start = [number.to_string(), step.action.clone(), time, sent.to_string()];
                [&start[..], &sizes(call.response_size), &[call.file.to_string()]].concat()
            }));
        }
        rows
    });
    let times = |all: &Vec<f64>| all.iter().map(|time| vec![format!("{time:.3}")]).collect();
    [pages, calls, fill(named("latency").and(["milliseconds"]), &results.latencies, times)]
}

fn fill<T>(mut table: Table, all: &[Measured<T>], rows: impl Fn(&T) -> Vec<Vec<String>>) -> Table {
    for it in all {
        let key = [&it.arm, &it.page, it.failure.as_deref().unwrap_or("")].map(str::to_owned);
        for row in it.value.as_ref().map_or(vec![Vec::new()], &rows) {
            table.row(&it.name, key.iter().chain(&row));
        }
    }
    table
}
