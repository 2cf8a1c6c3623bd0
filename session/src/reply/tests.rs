//! The rules of replies, on pages that are written as Playwright's snapshots.

use axsnap::notice::Notice;
use axsnap::{Format, Snapshot};

use super::{Draft, Output, Reply, ViewRequest, compose, tokens};
use crate::error::{Error, ErrorKind};
use crate::secrets::Secrets;
use crate::shown::Shown;

const BUDGET: usize = 500;

/// A shop with this many products, and these lines after them.
fn shop(products: usize, more: &str) -> Snapshot {
    let product = |at: usize| format!("- button \"Buy lantern {at}\" [ref=e{}]\n", at + 100);
    Snapshot::parse((0..products).map(product).collect::<String>() + more).unwrap()
}

struct Agent(Shown);

impl Agent {
    fn new() -> Self {
        Self(Shown::new(Format::Compact))
    }

    fn on(page: Snapshot) -> Self {
        let mut agent = Self::new();
        agent.after(Draft::default(), page, None);
        agent
    }

    fn after(&mut self, draft: Draft, page: Snapshot, find: Option<&str>) -> Reply {
        let mut draft = Draft { budget: BUDGET, ..draft };
        let request = ViewRequest { find: find.map(str::to_owned), ..ViewRequest::default() };
        draft.add_view(&mut self.0, Ok(page), request).unwrap();
        compose(draft, &Secrets::parse(b"PIN=plum-42").unwrap())
    }
}

fn failing(message: &str) -> Draft {
    let kind = ErrorKind::Engine(axsnap::ErrorKind::TargetNotFound);
    Draft { failure: Some(Error::new(kind, message)), ..Draft::default() }
}

#[test]
fn the_failure_comes_first_then_notices_then_what_changed() {
    let mut agent = Agent::on(shop(9, ""));
    let draft = Draft { notices: vec![Notice::Alert("Bad plum-42".into())], ..failing("no Pay") };
    let reply = agent.after(draft, shop(9, "- paragraph [ref=e2]: Sold out"), None);
    assert!(reply.text.starts_with("no Pay\n! alert \"Bad secret:PIN\"\n"), "{}", reply.text);
    assert!(
        reply.failed() && reply.text.ends_with("+ Sold out") && !reply.text.contains("lantern")
    );
}

#[test]
fn unchanged_is_said_only_when_nothing_else_is() {
    let mut agent = Agent::on(shop(9, ""));
    assert_eq!(agent.after(Draft::default(), shop(9, ""), None).text, "unchanged");
    assert_eq!(agent.after(failing("no Pay"), shop(9, ""), None).text, "no Pay");
    let answered = Draft { outputs: vec![Output::Text("42".into())], ..Draft::default() };
    assert_eq!(agent.after(answered, shop(9, ""), None).text, "42");
}

#[test]
fn matches_replace_the_view_but_hide_no_message() {
    let mut agent = Agent::on(shop(9, ""));
    let reply = agent.after(
        Draft::default(),
        shop(9, "- alert [ref=e2]: Card declined"),
        Some("lantern 7"),
    );
    assert!(reply.text.starts_with("! besides the matches:"), "{}", reply.text);
    assert!(reply.text.contains("Card declined") && reply.text.contains("Buy lantern 7"));
}

#[test]
fn a_search_that_matches_nothing_shows_what_came_instead() {
    let mut agent = Agent::on(shop(9, ""));
    let page = || shop(9, "- paragraph [ref=e2]: Sold out");
    let reply = agent.after(Draft::default(), page(), Some("zeppelin"));
    assert!(reply.text.starts_with("! find matched nothing") && reply.text.contains("Sold out"));
    assert!(agent.after(Draft::default(), page(), Some("zeppelin")).found_nothing);
}

#[test]
fn a_header_that_was_seen_stays_one_line_on_later_pages_and_after_a_miss() {
    let link = |at: usize| format!("  - link \"Department number {at}\" [ref=e{}]\n", at + 10);
    let menu = format!("- navigation [ref=e2]:\n{}", (0..12).map(link).collect::<String>());
    let at = |path: &str, body: &str| {
        Snapshot::parse(format!(
            "### Page\n- Page URL: https://shop.test/{path}\n### Snapshot\n```yaml\n{body}\n```"
        ))
        .unwrap()
    };
    let mut agent = Agent::on(at("home", &menu));
    agent.after(Draft::default(), at("plain", "- heading \"Print\" [ref=e3]"), None);
    let basket =
        || at("basket", &format!("{menu}- heading \"Basket\" [ref=e4]\n- paragraph: Nothing yet"));
    agent.after(Draft::default(), basket(), Some("basket"));
    let reply = agent.after(failing("no Pay"), basket(), None).text;
    assert!(reply.contains("as seen before") && reply.contains("Nothing yet"), "{reply}");
}

#[test]
fn data_is_not_cut_and_notices_stay_out_of_it() {
    let data = "Lantern,12\n".repeat(500);
    let (notices, outputs) = (vec![Notice::StillLoading], vec![Output::Data(data.clone())]);
    let reply =
        compose(Draft { budget: BUDGET, failure: None, notices, outputs }, &Secrets::default());
    assert_eq!(reply.parts(), ("! the page is still loading", &*data));
}

#[test]
fn long_notices_are_cut_and_the_view_stays_whole() {
    let notice = |number| Notice::Message(format!("{number}: {}", "Try again later. ".repeat(12)));
    let notices = (0..20).map(notice).collect();
    let reply = Agent::new().after(Draft { notices, ..Draft::default() }, shop(20, ""), None);
    assert!(tokens(&reply.text) <= BUDGET && reply.text.contains("… (cut)\n"), "{}", reply.text);
    assert!(reply.text.contains("lantern 19"));
}

#[test]
fn a_view_makes_way_for_a_long_failure() {
    let cause = "nothing fits. ".repeat(100);
    let reply = Agent::new().after(failing(&cause), shop(30, ""), None);
    assert!(reply.text.starts_with(&cause) && !reply.text.contains("(cut)"), "{}", reply.text);
    assert!(tokens(&reply.text) <= BUDGET);
}

#[test]
fn a_failure_shows_only_the_start_of_a_long_page() {
    let reply = |failure: Option<ErrorKind>| {
        let failure = failure.map(|kind| Error::new(kind, "no"));
        let mut draft = Draft { budget: 4000, failure, ..Draft::default() };
        draft.add_view(&mut Agent::new().0, Ok(shop(300, "")), ViewRequest::default()).unwrap();
        tokens(&compose(draft, &Secrets::default()).text)
    };
    assert!(reply(None) > 2000);
    assert!(reply(Some(ErrorKind::Engine(axsnap::ErrorKind::TargetNotFound))) < 910);
    assert!(reply(Some(ErrorKind::Unmet)) < 410);
}
