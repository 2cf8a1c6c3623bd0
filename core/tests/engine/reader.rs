//! The page reader, against CDP exchanges that were recorded from Chromium.
//!
//! After a change to the plan, record them again:
//! `AXSNAP_RECORD=1 cargo test -p axsnap-browser --test capture recorder`.

use axsnap::{
    ErrorKind, Limits, PageReader, ReaderOptions, Request, Result, ScreenOptions, Snapshot,
};
use serde_json::{Value, json};

use crate::support::whole;

const EDITS: &str = include_str!("../../../fixtures/exchanges/edits.jsonl");
const FRAMES: &str = include_str!("../../../fixtures/exchanges/frames.jsonl");

/// What a host does in place of handing over a reply.
#[derive(Clone, Copy, Debug)]
enum Fault {
    Fails,
    StaysSilent,
    Answers(&'static str),
}

struct Replay {
    reader: PageReader,
    lines: Vec<Value>,
    /// The calls of the last read, each with its round.
    calls: Vec<(usize, Value)>,
}

fn call_of(request: &Request) -> Value {
    let mut params = request.params.clone();
    params.as_object_mut().unwrap().remove("expression");
    json!({ "method": request.method, "params": params })
}

impl Replay {
    fn of(recording: &str) -> Self {
        let lines = recording.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        Self { reader: PageReader::new(ReaderOptions::default()), lines, calls: Vec::new() }
    }

    fn recorded(&self, read: usize) -> impl Iterator<Item = &Value> {
        self.lines.iter().filter(move |line| line["read"] == read)
    }

    /// Answers each call as it was answered in that read, backwards within a batch. A call that
    /// was never made then fails. `fault` strikes the call at its place in the read.
    fn read_with(&mut self, read: usize, fault: Option<(usize, Fault)>) -> Result<Snapshot> {
        let mut unused: Vec<Value> = self.recorded(read).cloned().collect();
        self.calls.clear();
        self.reader.start();
        for round in 0..40 {
            let mut answers = Vec::new();
            for request in self.reader.requests() {
                let call = call_of(&request);
                let place = unused.iter().position(|line| line["call"] == call);
                let reply = place.map(|place| unused.remove(place)["reply"].to_string());
                let fault = fault.filter(|(place, _)| *place == self.calls.len());
                answers.push((request.id, reply, fault.map(|(_, fault)| fault)));
                self.calls.push((round, call));
            }
            if answers.is_empty() {
                return self.reader.finish();
            }
            for answer in answers.into_iter().rev() {
                match answer {
                    (_, _, Some(Fault::StaysSilent)) => {}
                    (id, _, Some(Fault::Answers(json))) => self.reader.reply(id, json.as_bytes()),
                    (id, Some(json), None) => self.reader.reply(id, json.as_bytes()),
                    (id, ..) => self.reader.fail(id, "no such thing"),
                }
            }
        }
        panic!("the read never ends after {fault:?}");
    }

    /// Requires the very calls that were recorded, in their rounds.
    fn read(&mut self, read: usize) -> Snapshot {
        let page = self.read_with(read, None);
        let step = |line: &Value| (line["round"].as_u64().unwrap() as usize, line["call"].clone());
        assert_eq!(self.calls, Vec::from_iter(self.recorded(read).map(step)), "read {read}");
        page.unwrap()
    }

    fn asked(&self, words: &str) -> bool {
        self.calls.iter().any(|(_, call)| call.to_string().contains(words))
    }
}

fn screen(page: &Snapshot) -> String {
    page.screen(&ScreenOptions::default()).unwrap().into_text()
}

#[test]
fn each_read_asks_for_no_more_than_its_change_needs() {
    let mut replay = Replay::of(EDITS);
    let first = replay.read(0);
    assert!(whole(&first).ends_with("# Shop (e2)\nEmpty basket\nclickable \"Pay\" (e3)"));
    assert!(screen(&first).contains("Shop") && !screen(&first).contains("Pay"));

    assert_eq!(whole(&replay.read(1)), whole(&first));
    assert!(!replay.asked("Accessibility") && !replay.asked("sweep"));

    assert_eq!(whole(&replay.read(2)), whole(&first).replace("Empty basket", "One kettle"));
    assert!(replay.asked("getPartialAXTree") && !replay.asked("getFullAXTree"));

    let scrolled = screen(&replay.read(3));
    assert!(scrolled.contains("Pay") && !scrolled.contains("kettle"), "{scrolled}");
    assert!(!replay.asked("Accessibility") && !replay.asked("sweep"));
}

#[test]
fn a_frame_is_joined_and_routed_until_it_goes() {
    let mut replay = Replay::of(FRAMES);
    let page = replay.read(0);
    assert!(
        whole(&page).ends_with("Outer\niframe (e2)\n button \"Inner\" (e3)"),
        "{}",
        whole(&page)
    );
    assert_eq!(whole(&Snapshot::parse(replay.reader.capture().unwrap()).unwrap()), whole(&page));
    let frame = page.resolve("e3").unwrap().frame_id.unwrap();
    let owner = replay.reader.frame(&frame).unwrap().owners[0].backend_node_id;
    assert_eq!(Some(owner), page.resolve("e2").unwrap().backend_node_id);

    assert!(whole(&replay.read(1)).ends_with("\nOuter"));
    assert_eq!(replay.reader.frame(&frame), None);
}

#[test]
fn a_fault_in_any_call_gives_the_present_page_or_a_failure() {
    let faults = [Fault::Fails, Fault::StaysSilent, Fault::Answers("{}"), Fault::Answers("[1,")];
    for (recording, read, words) in
        [(FRAMES, 0, "Outer"), (EDITS, 0, "Empty basket"), (EDITS, 2, "One kettle")]
    {
        let mut replay = Replay::of(recording);
        let (mut survived, mut failed) = (0, 0);
        for place in 0..replay.recorded(read).count() {
            for fault in faults {
                replay.reader = PageReader::new(ReaderOptions::default());
                (0..read).for_each(|earlier| drop(replay.read(earlier)));
                match replay.read_with(read, Some((place, fault))) {
                    Ok(page) => {
                        assert!(whole(&page).contains(words), "{fault:?} at call {place}");
                        survived += 1;
                    }
                    Err(error) => {
                        assert_eq!(error.kind(), ErrorKind::CaptureFailed, "{error}");
                        failed += 1;
                    }
                }
            }
        }
        assert!(survived > 0 && failed > 0, "{survived} survived and {failed} failed");
    }
}

#[test]
fn an_unfinished_read_gives_no_page_and_its_late_replies_are_ignored() {
    let mut replay = Replay::of(FRAMES);
    replay.reader.start();
    let abandoned = replay.reader.requests();
    assert_eq!(replay.reader.finish().unwrap_err().kind(), ErrorKind::CaptureFailed);
    let text = whole(&replay.read(0));
    abandoned.iter().for_each(|request| replay.reader.reply(request.id, b"{}"));
    assert_eq!(whole(&replay.reader.finish().unwrap()), text);
}

#[test]
fn a_page_past_the_limits_is_refused() {
    let mut limits = Limits::default();
    limits.max_nodes = 3;
    let reader = PageReader::new(ReaderOptions::default().limits(limits));
    let mut replay = Replay { reader, ..Replay::of(FRAMES) };
    assert_eq!(replay.read_with(0, None).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
