//! Random edits to a page and random views of it, read by an agent that believes what it is told.
//! A ref never reaches another record, and `unchanged` is never false.

use std::collections::HashMap;

use axsnap::{
    FindOptions, LocateOptions, Observer, ObserverOptions, OutlineOptions, RenderOptions, Snapshot,
    View, ViewKind,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use regex_lite::Regex;

use crate::support::{lines, page};

/// How the rows tell which record they hold.
const STYLES: [fn(usize) -> String; 4] = [
    |record| format!("INV-{record:04}"),
    |record| format!("Order {record}"),
    |record| {
        format!("Mr {}", record.to_string().bytes().map(|it| (it + 49) as char).collect::<String>())
    },
    |record| format!("{record}"),
];

struct App {
    style: usize,
    /// Each row's first node id, its record, and that record's stock.
    rows: Vec<(usize, usize, usize)>,
    next_id: usize,
    next_record: usize,
    is_lit: bool,
    is_armed: bool,
    has_alert: bool,
    is_covered: bool,
}

impl App {
    fn new_row(&mut self) -> (usize, usize, usize) {
        (self.next_id, self.next_record) = (self.next_id + 10, self.next_record + 1);
        (self.next_id, self.next_record, 0)
    }

    fn edit(&mut self, kind: usize, pick: usize) {
        let at = pick % self.rows.len();
        match kind {
            0 => self.is_lit ^= true,
            1 => self.is_armed ^= true,
            2 => self.has_alert ^= true,
            3 => self.is_covered = !self.is_covered && at == 0,
            4 => self.rows[at].2 ^= 1,
            5 if self.rows.len() > 1 => _ = self.rows.remove(at),
            6 => self.rows.rotate_left(at),
            // The elements stay in place, and the records move through them.
            7 => {
                let ids: Vec<usize> = self.rows.iter().map(|row| row.0).collect();
                self.rows.rotate_left(at);
                self.rows.iter_mut().zip(ids).for_each(|(row, id)| row.0 = id);
            }
            8 => self.rows[at].1 = self.new_row().1,
            9 => (0..self.rows.len()).for_each(|at| self.rows[at].0 = self.new_row().0),
            _ => {
                let row = self.new_row();
                self.rows.insert(at, row);
            }
        }
    }

    /// Each subject on the page, and what the page says about it.
    fn facts(&self) -> HashMap<String, String> {
        let stocks = self.rows.iter().map(|row| (STYLES[self.style](row.1), row.2.to_string()));
        let lamp = ("Lamp".to_owned(), self.is_lit.to_string());
        let armed = ("Armed".to_owned(), self.is_armed.to_string());
        let alert = self.has_alert.then(|| ("Alert".to_owned(), "true".to_owned()));
        stocks.chain([lamp, armed]).chain(alert).filter(|_| !self.is_covered).collect()
    }

    fn page(&self) -> Snapshot {
        if self.is_covered {
            return page("dialog modal id=20\n button \"Close\" id=21");
        }
        let rows = lines(self.rows.len(), |at| {
            let (id, record, stock) = self.rows[at];
            let [a, b, c, d, e, f] = [1, 2, 3, 4, 5, 6].map(|step| id + step);
            let name = STYLES[self.style](record);
            format!(
                " row id={id}\n  cell id={a}\n   \"{name}\" id={b}\n  cell id={c}\n   \"{stock} left\" id={d}\n  cell id={e}\n   button \"Void\" id={f}"
            )
        });
        let alert = if self.has_alert { "alert id=6\n \"Alert true\" id=7\n" } else { "" };
        let prose = "Enough words to make the page larger than a diff. ".repeat(12);
        page(&format!(
            "paragraph id=2\n \"Lamp {}\" id=3\nbutton \"Armed {}\" id=4\n{alert}table id=5\n{rows}paragraph id=8\n \"{prose}\" id=9",
            self.is_lit, self.is_armed
        ))
    }
}

struct Agent {
    beliefs: HashMap<String, String>,
    /// The record beside which each ref of a Void button was shown.
    voids: HashMap<String, String>,
    /// The last shown name of the other button, by its ref.
    armed: HashMap<String, String>,
    patterns: [Regex; 3],
    transcript: String,
}

impl Agent {
    fn new() -> Self {
        let patterns = [
            r"(INV-\d+|Order \d+|Mr [a-j]+|\b\d{3}|Lamp|Armed|Alert)[ |](true|false|\d\b)",
            r#"(INV-\d+|Order \d+|Mr [a-j]+|\b\d{3})[ |]\d left[ |]button "Void" \((e\d+)\)"#,
            r#"button "(Armed \w+)" \((e\d+)\)"#,
        ];
        let patterns = patterns.map(|pattern| Regex::new(pattern).unwrap());
        let (beliefs, voids, armed, transcript) = Default::default();
        Self { beliefs, voids, armed, patterns, transcript }
    }

    fn read(&mut self, text: &str) {
        self.transcript.extend(["\n\n", text]);
        let [facts, voids, armed] = &self.patterns;
        // What is gone is forgotten first, since it may be back further on.
        let (gone, there): (Vec<&str>, Vec<&str>) =
            text.lines().partition(|line| line.starts_with("- ") || line.starts_with("  was:"));
        for found in gone.into_iter().flat_map(|line| facts.captures_iter(line)) {
            // A button of another name is another button.
            if &found[1] != "Armed" || self.beliefs.get("Armed").is_some_and(|it| *it == found[2]) {
                self.beliefs.remove(&found[1]);
            }
        }
        for line in there {
            let pair = |found: regex_lite::Captures| (found[1].to_owned(), found[2].to_owned());
            self.beliefs.extend(facts.captures_iter(line).map(pair));
            self.armed.extend(armed.captures_iter(line).map(pair).map(|(name, at)| (at, name)));
            for (record, reference) in voids.captures_iter(line).map(pair) {
                self.voids.entry(reference).or_insert(record);
            }
        }
    }
}

fn look(observer: &mut Observer, kind: usize, pick: usize) -> View {
    let render = RenderOptions::default();
    let query = ["Lamp", "Armed", "Alert", "0 left", "1 left", "Void"][pick % 6];
    let find = FindOptions::default().max_tokens(80);
    match kind {
        1 => observer.find(query, &find),
        2 => observer.look(|page| page.render(&render.interactive(true))),
        3 => observer.look(|page| page.render(&render.max_tokens(70))),
        4 => observer.look(|page| page.outline(&OutlineOptions::default())),
        _ => observer.look(|page| {
            let table = page.locate("table", &LocateOptions::default());
            page.render(&table.into_iter().fold(render, |it, table| it.reference(table.reference)))
        }),
    }
    .unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_ref_never_reaches_another_record_and_unchanged_is_never_false(
        style in 0..STYLES.len(),
        steps in prop::collection::vec((0..24usize, 0..12usize), 1..40),
    ) {
        let mut app = App {
            style, rows: Vec::new(), next_id: 100, next_record: 100,
            is_lit: false, is_armed: false, has_alert: false, is_covered: false,
        };
        app.rows = (0..3).map(|_| app.new_row()).collect();
        let (mut observer, mut agent) = (Observer::new(ObserverOptions::default()), Agent::new());
        for (kind, pick) in [(23, 0)].into_iter().chain(steps).chain([(23, 0)]) {
            if kind <= 10 {
                app.edit(kind, pick);
                continue;
            }
            observer.track(app.page());
            match kind {
                11 => {
                    let (found, news) = observer.find_with_news("Lamp", &FindOptions::default()).unwrap();
                    news.into_iter().chain([found]).for_each(|view| agent.read(view.text()));
                }
                12..=16 => {
                    let view = look(&mut observer, kind - 11, pick);
                    // A row that a whole table lacks is gone.
                    let rows = view.text().matches("left|button").count();
                    if matches!(kind, 14 | 16) && rows == app.rows.len() {
                        agent.beliefs.retain(|_, fact| fact.len() > 1);
                    }
                    agent.read(view.text());
                }
                17..=19 => {
                    for (reference, record) in &agent.voids {
                        let Ok(void) = observer.locate(reference, &LocateOptions::default()) else { continue };
                        let row = app.rows.iter().find(|row| Some(row.0 as u32 + 6) == void.backend_node_id);
                        prop_assert_eq!(&STYLES[style](row.unwrap().1), record);
                    }
                    for (reference, name) in agent.armed.clone() {
                        match observer.locate(&reference, &LocateOptions::default()) {
                            Ok(button) => prop_assert_eq!(button.name, name),
                            Err(error) => agent.read(&error.to_string()),
                        }
                    }
                }
                _ => {
                    let view = observer.observe(app.page()).unwrap();
                    if view.kind() == ViewKind::Snapshot && !app.is_covered {
                        agent.beliefs.clear();
                    }
                    agent.read(view.text());
                    if !view.text().contains('…') {
                        for (subject, fact) in app.facts() {
                            prop_assert_eq!(agent.beliefs.get(&subject), Some(&fact), "{}{}", subject, agent.transcript);
                        }
                    }
                    // A dialog that took the page's place has told that its old rows may be gone.
                    if view.kind() == ViewKind::Unchanged && !agent.transcript.contains("dialog") {
                        prop_assert_eq!(&agent.beliefs, &app.facts(), "{}", agent.transcript);
                    }
                    // Whatever a summary left out, the agent reads afresh.
                    if view.text().contains('…') || view.text().contains(" tokens: ") {
                        agent.beliefs.clear();
                        agent.read(observer.show().unwrap().text());
                    }
                }
            }
        }
    }
}
