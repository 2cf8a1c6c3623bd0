//! The applications keep their answers from a client that skips the interaction.

use std::collections::BTreeSet;

use regex::Regex;

use super::{Needs, TASKS};
use crate::tasks::app::Site;

fn serve(name: &str) -> Site {
    (TASKS.iter().find(|task| task.name == name).unwrap().app)().serve().unwrap()
}

/// Sends `GET /path` or `POST /path?fields`, with no cookies and no referrer.
fn send(site: &Site, request: &str) -> String {
    let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
    let client = ureq::Agent::from(config.build());
    let response = match request.split_once(' ').unwrap() {
        ("GET", path) => client.get(site.url(path)).call(),
        (_, path) => {
            let (path, fields) = path.split_once('?').unwrap_or((path, ""));
            client.post(site.url(path)).send(fields)
        }
    };
    String::from_utf8_lossy(&response.unwrap().body_mut().read_to_vec().unwrap()).into_owned()
}

/// Everything that can be fetched from the addresses in the pages and their scripts.
fn crawl(site: &Site) -> String {
    let address = Regex::new(r#"(?:href=|src=|action=|['"])(/[\w/.?=&-]*)"#).unwrap();
    let (mut seen, mut queue) = (BTreeSet::new(), vec!["/".to_owned()]);
    let mut sources = String::new();
    while let Some(path) = queue.pop() {
        if seen.insert(path.clone()) {
            let body = send(site, &format!("GET {path}"));
            queue.extend(address.captures_iter(&body).map(|found| found[1].to_owned()));
            sources += &body;
        }
    }
    sources
}

#[test]
fn only_pages_that_are_just_to_be_read_hold_their_answer() {
    let mut in_source = Vec::new();
    for task in TASKS.iter().filter(|task| task.name != "top-stories") {
        let site = serve(task.name);
        if crawl(&site).contains(site.expected()) {
            in_source.push(task.name);
        } else if task.needs != Needs::Pixels {
            assert!(!site.accepts(site.expected()), "{} takes a lucky guess", task.name);
        }
    }
    assert_eq!(in_source, ["last-cell", "article-fact"]);
}

#[test]
fn answers_differ_between_runs() {
    for task in TASKS {
        let answers: BTreeSet<_> = (0..3).map(|_| serve(task.name).expected().to_owned()).collect();
        assert!(answers.len() > 1, "{}", task.name);
    }
}

/// All of `steps` release the answer, and leaving out any one of them does not.
fn needs_each_of(name: &str, steps: &[&str]) {
    for left_out in 0..=steps.len() {
        let site = serve(name);
        let taken = steps.iter().enumerate().filter(|(index, _)| *index != left_out);
        let replies: String = taken.map(|(_, step)| send(&site, step)).collect();
        let took_all = left_out == steps.len();
        assert_eq!(replies.contains(site.expected()), took_all, "{name} without step {left_out}");
        assert_eq!(site.accepts(site.expected()), took_all, "{name} without step {left_out}");
        assert!(!site.accepts("AA-000000") && !site.accepts(""));
    }
}

#[test]
fn no_step_can_be_left_out() {
    needs_each_of("filter", &["POST /api/filter?query=brass+hinge"]);
    needs_each_of("load-more", &["POST /api/more", "POST /api/more"]);
    needs_each_of(
        "todo",
        &[
            "POST /api/add?title=Water+the+ferns",
            "POST /api/mark?title=Water+the+ferns&done=true",
            "POST /api/mark?title=Oil+the+gate&done=true",
            "POST /api/mark?title=Post+the+parcel&done=true",
        ],
    );
    needs_each_of(
        "checkout",
        &[
            "POST /api/consent",
            "POST /api/step?step=0&name=Ada+Byron&email=ada@example.org",
            "POST /api/step?step=1&country=United+Kingdom&speed=express&street=12+Mill+Lane&postcode=LS1+4AP",
            "POST /api/step?step=2&terms=yes",
        ],
    );
    needs_each_of(
        "decoy-modal",
        &[
            "POST /api/consent",
            "POST /api/press?button=Show+recovery+code",
            "POST /api/press?button=No+thanks",
            "POST /api/press?button=Reveal",
        ],
    );
}

#[test]
fn wrong_steps_release_nothing() {
    let password = "POST /login?user=ada&password=tulip-engine-42";
    let offer = "POST /api/press?button=Show+recovery+code";
    for (name, steps, reply) in [
        ("login", &["POST /login?user=ada&password=tulip"][..], "Wrong username"),
        ("fresh-login", &[password, "POST /verify?code=123456"], "not the code"),
        ("filter", &["POST /api/filter?query=steel+hinge"], "stock code is"),
        (
            "decoy-modal",
            &["POST /api/consent", offer, "POST /api/press?button=Show+my+code"],
            "code is",
        ),
        ("job", &["GET /", "POST /api/job"], ""),
    ] {
        let site = serve(name);
        let replies: Vec<String> = steps.iter().map(|step| send(&site, step)).collect();
        assert!(replies.last().unwrap().contains(reply), "{name}: {replies:?}");
        assert!(!site.has_released(), "{name}");
    }
}
