//! A trial in a real app. The other apps take minutes, and are checked by `play verify`.

use regex::Regex;

use crate::support::{Folder, fails_with, has, succeed};

#[test]
#[ignore = "it installs Django, so `scripts/test apps` runs it"]
fn a_trial_is_metered_and_judged_by_its_app() {
    let folder = Folder::with(&[]);
    let checks = folder.run("play verify django");
    assert_eq!(checks.matches("passes when done").count(), 8, "{checks}");

    let briefing = folder.run("play start django-look-up --seed 5 --out .");
    let told = |pattern| Regex::new(pattern).unwrap().captures(&briefing).unwrap()[1].to_owned();
    let (trial, address) = (told(r"Trial (\w+)"), told(r"(http://\S+)"));
    let line = format!("axsnap browser navigate {address} --timeout 120 | grep -c textbox");
    let reply = succeed(folder.runner(&format!("play do {trial}")).arg(line));
    let verdict = folder.run(&format!("play finish {trial} nobody@example.com"));
    assert_eq!(reply, "2\n");
    assert!(verdict.starts_with("Failed: the answer") && verdict.contains(" 1 read"), "{verdict}");
    fails_with(&mut folder.runner(&format!("play do {trial} true")), "no trial named");
    folder.run("play report .");
    has(&folder.read("report.md"), "| axsnap | 0/1 |");
}
