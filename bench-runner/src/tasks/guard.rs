//! Holds a model to what a person can do in the page, on the task's own site.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde_json::Value;
use url::Url;

use crate::drivers::Request;

/// Names of MCP tools, less any `browser_`, and of shell commands.
const UI_ACTIONS: &str = "back batch check click dblclick dialog dialog-accept dialog-dismiss diff \
    drag each end expect fill fill_form find focus forward get go-back go-forward goto handle_dialog \
    hover list_pages mousewheel navigate navigate_back navigate_page new_page open press press_key \
    read reload replace resize run screenshot scroll scrollintoview select select_option select_page snapshot \
    snapshot_detail table tabs take_screenshot take_snapshot try type type_text uncheck wait wait_for";

/// Flags that choose a view or refine an action. Others run scripts, write files or change browser.
const UI_FLAGS: &str = "-c -d -i -s -u --as --at --bail --by --click --compact --cursor --delta \
    --depth --direction --exact --filter --find --full --full-page --gone --in --interactive --json \
    --limit --load --max-output --max-results --mode --modifiers --name --next --outline --place \
    --raw --ref --refs --regex --role --seconds --selector --submit --text --urls --view";

/// Arguments of MCP tools that run scripts or write files.
const OTHER_ARGUMENTS: &str = "filePath filename initScript out";

const COMMANDS_WITH_ADDRESS: &str = "goto navigate open";
const HISTORY: &str = "back forward reload";

static REF: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^@?(f\d+)?e\d+$").expect("a valid pattern"));

fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

pub fn check(request: &Request, site: &Url) -> Result<()> {
    match request {
        Request::Command(words) => check_command(words, site),
        Request::Tool { name, arguments } => {
            check_action(name.strip_prefix("browser_").unwrap_or(name))?;
            for (key, value) in arguments.as_object().context("the arguments must be an object")? {
                ensure!(!is_among(OTHER_ARGUMENTS, key), "`{key}` is not allowed in this task");
                if let ("url" | "open", Some(address)) = (&**key, value.as_str()) {
                    check_address(address, site)?;
                }
                if key == "steps" {
                    let steps = value.as_array().context("`steps` must be a list")?;
                    let line = |step: &Value| check_line(step.as_str().unwrap_or_default(), site);
                    steps.iter().try_for_each(line)?;
                }
            }
            Ok(())
        }
    }
}

/// A step may hold several lines.
fn check_line(step: &str, site: &Url) -> Result<()> {
    step.lines().try_for_each(|line| {
        check_command(&shlex::split(line).context("a quote is not closed")?, site)
    })
}

fn check_command(words: &[String], site: &Url) -> Result<()> {
    let is_flag = |word: &&String| word.starts_with('-') && word.parse::<f64>().is_err();
    for flag in words.iter().filter(is_flag) {
        let name = flag.split('=').next().unwrap_or_default();
        ensure!(is_among(UI_FLAGS, name), "`{name}` is not allowed in this task");
    }
    let Some((command, rest)) = words.split_first() else { bail!("the command is empty") };
    check_action(command)?;
    let operands = operands(rest);
    match (&**command, &operands[..]) {
        ("batch" | "run", _) => operands.iter().try_for_each(|line| check_line(line, site)),
        ("try", _) => check_command(rest, site),
        ("screenshot", [target]) if REF.is_match(target) => Ok(()),
        // With an address, `read` fetches it outside the browser; `screenshot` would write a file.
        ("read" | "screenshot", [operand, ..]) => bail!("`{command}` takes no {operand:?} here"),
        ("diff", [what, ..]) if *what != "snapshot" => bail!("only snapshots can be compared here"),
        _ if is_among(COMMANDS_WITH_ADDRESS, command) => {
            operands.iter().try_for_each(|address| check_address(address, site))
        }
        _ => Ok(()),
    }
}

/// The words that are neither flags nor the values of those flags that these commands have.
fn operands(words: &[String]) -> Vec<&str> {
    let mut operands = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        if is_among("--filter --find --max-output --ref", word) {
            words.next();
        } else if !word.starts_with('-') {
            operands.push(&**word);
        }
    }
    operands
}

fn check_action(name: &str) -> Result<()> {
    ensure!(
        is_among(UI_ACTIONS, name),
        "`{name}` is not an action in the page, so it is not allowed"
    );
    Ok(())
}

fn check_address(address: &str, site: &Url) -> Result<()> {
    let is_on_site = Url::parse(address).is_ok_and(|url| url.origin() == site.origin());
    ensure!(is_on_site || is_among(HISTORY, address), "only addresses under {site} are allowed");
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::drivers::{Action, Field, TOOLS, Term};

    fn allows(request: &Request) -> bool {
        check(request, &Url::parse("http://127.0.0.1:8000/").unwrap()).is_ok()
    }

    #[test]
    fn commands_stay_in_the_page() {
        let allows = |line| allows(&Request::Command(shlex::split(line).unwrap()));
        for line in [
            "navigate http://127.0.0.1:8000/a --find 'Sign in'",
            "navigate back",
            "mousewheel 0 -300",
            "read --filter code",
            "screenshot e5",
            "batch 'click @e1' 'snapshot -i'",
            "run 'click Save' 'press End' --find key",
            "run 'try click Accept' 'each Overdue --next Next' 'expect Paid --in it' end table",
        ] {
            assert!(allows(line), "{line}");
        }
        for line in [
            "",
            "eval 1+1",
            "wait --fn true",
            "goto http://127.0.0.1:8001/",
            "open javascript:void(0)",
            "read http://127.0.0.1:8000/",
            "screenshot out.png",
            "table --out rows.csv",
            "run 'try evaluate 1'",
            "snapshot --filename=out.txt",
            "batch 'click @e1' 'eval 1+1'",
            "run 'click Save' 'navigate http://127.0.0.1:8001/'",
        ] {
            assert!(!allows(line), "{line}");
        }
    }

    #[test]
    fn every_tool_has_the_actions_of_scripts_and_a_model_may_use_them() {
        let field = |role| Field { target: "e1", role, value: "true" };
        let fields = ["textbox", "combobox", "checkbox", "radio"].map(field);
        let (open, form) = (Action::Open("http://127.0.0.1:8000/"), Action::Form(&fields, true));
        let needed = [open, form, Action::Click("e1"), Action::Snapshot, Action::Press("End")];
        let terms = [Term::Text("PIN"), Term::LinkTo(".example"), Term::Heading("Sizes")];
        let searches = terms.chunks(1).map(|terms| Action::Search(terms, 3));
        for tool in TOOLS {
            let optional = searches.clone().chain([Action::WaitFor("PIN")]);
            let optional = optional.filter_map(|action| tool.requests(&action));
            let needed = needed.map(|action| tool.requests(&action).unwrap());
            optional.chain(needed).flatten().for_each(|it| assert!(allows(&it), "{it}"));
        }
    }

    #[test]
    fn tools_stay_in_the_page() {
        let allows = |name, arguments| allows(&Request::tool(name, arguments));
        assert!(allows("browser_click", json!({ "ref": "e1" })));
        assert!(allows("navigate_page", json!({ "url": "http://127.0.0.1:8000/" })));
        assert!(!allows("browser_evaluate", json!({ "function": "() => 1" })));
        assert!(allows("browser_run", json!({ "steps": ["click Save"] })));
        assert!(!allows("browser_run", json!({ "steps": ["click Save", "log"] })));
        assert!(!allows("browser_network_requests", json!({})));
        assert!(!allows("navigate_page", json!({ "type": "reload", "initScript": "1" })));
        assert!(!allows("browser_tabs", json!({ "open": "data:text/html,x" })));
    }
}
