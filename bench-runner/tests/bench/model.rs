//! The agent loop, against a scripted server that speaks each API.

use regex::Regex;
use serde_json::{Value, json};

use crate::scripted_model::{KEY, Move, ScriptedModel, call};
use crate::support::{fails_with, has, list, succeed};

fn first(pattern: &str, message: &str) -> Option<String> {
    Some(Regex::new(pattern).unwrap().captures(message)?[1].to_owned())
}

fn address(message: &str) -> Option<String> {
    first(r"Open (http://[\d.:]+/)", message)
}

fn field(name: &str, message: &str) -> String {
    first(&format!(r#"{name}\\" \((e\d+)\)"#), message).unwrap()
}

fn answer(message: &str) -> Move {
    let code = first(r"([A-Z]{2}-\d{6})", message).unwrap_or_default();
    Move::Say(format!("Here it is.\nANSWER: {code}"))
}

fn refuse(status: u16, message: &str) -> Move {
    Move::Refuse(status, "0", json!({ "message": message }))
}

fn assert_passed(run: &Value, turns: usize, dollars: f64) {
    assert_eq!((&run["passed"], &run["model"]["turns"]), (&json!(true), &json!(turns)), "{run}");
    let usage = json!({ "fresh": 100 * turns, "cached": 1000 * turns, "output": 10 * turns });
    assert_eq!(run["model"]["usage"], usage);
    assert!((run["model"]["dollars"].as_f64().unwrap() - dollars).abs() < 1e-9, "{run}");
}

#[test]
fn anthropic_signs_in_through_the_mcp_server_despite_rate_limits() {
    let mut pin = String::new();
    let model = ScriptedModel::start(move |number, message| match number {
        0 => Move::Refuse(429, "0.25", json!({ "message": "Slower" })),
        1 => refuse(529, "Busy"),
        2 => call("browser_navigate", json!({ "url": address(message) })),
        3 => {
            let user = json!({ "ref": field("Username", message), "value": "ada" });
            let password = json!({ "ref": field("Password", message), "value": "tulip-engine-42" });
            call("browser_fill", json!({ "fields": [user, password], "submit": true }))
        }
        4 => {
            pin = message.to_owned();
            Move::Call(vec![("browser_evaluate", "{}".into()), ("browser_screenshot", "{}".into())])
        }
        _ => answer(&pin),
    });
    let output =
        model.runner("--api anthropic --suite login --drivers axsnap-mcp").output().unwrap();
    has(&String::from_utf8_lossy(&output.stderr), "Slower; trying again in 250.0ms");
    assert_passed(&model.folder.results()["runs"][0], 4, 0.003);
    assert!(!model.folder.read("results.json").contains(KEY));
    has(&model.folder.read("report.md"), "driven by scripted");

    let received = model.received();
    assert_eq!(received[0].body, received[2].body);
    let last = &received[5];
    assert_eq!((&*last.path, &*last.headers["x-api-key"]), ("/v1/messages", KEY));
    assert_eq!(last.headers["anthropic-version"], "2023-06-01");
    assert_eq!(last.body["tools"][0]["input_schema"]["type"], "object");
    assert_eq!(last.body.to_string().matches("cache_control").count(), 2);
    assert_eq!(last.body["messages"][5]["content"][0]["signature"], "signed");
    let results = &last.body["messages"][6]["content"];
    assert!(results[0]["tool_use_id"] == "c4-0" && results[0]["is_error"] == true, "{results}");
    has(&results[0]["content"].to_string(), "not allowed");
    assert_eq!(results[1]["content"][1]["source"]["media_type"], "image/png");
}

#[test]
fn openai_is_told_its_mistakes_and_only_an_empty_account_ends_the_other_runs() {
    let model = ScriptedModel::start(|number, message| match number {
        0 => Move::Call(vec![
            ("run", "{\"words\": [".into()),
            ("read_file", json!({ "path": "missing.yml" }).to_string()),
            ("run", json!({ "words": ["navigate", address(message)] }).to_string()),
        ]),
        1 | 2 => call("run", json!({ "words": ["press", "End"] })),
        3 => refuse(400, "The prompt is too long"),
        4 => Move::Ramble,
        _ => Move::Refuse(429, "0", json!({ "code": "insufficient_quota", "message": "Top up" })),
    });
    let words = "--api openai --suite login --drivers axsnap-cli --max-turns 2 --reps 9";
    fails_with(&mut model.runner(words), "429: Top up");
    let results = model.folder.results();
    assert_eq!(list(&results["runs"]).len(), 3);
    for (run, cause) in ["within 2 turns", "too long", "stopped: length"].iter().enumerate() {
        has(&results["runs"][run]["error"].to_string(), cause);
    }

    let [_, second, _, _, _, _] = &model.received()[..] else { panic!("not 6 requests") };
    assert_eq!(second.path, "/v1/chat/completions");
    assert_eq!(second.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(second.body["tools"][0]["function"]["parameters"]["required"][0], "words");
    // Thinking uses a cap up, and a model that does not reason refuses the setting.
    for field in ["max_tokens", "max_completion_tokens", "reasoning_effort"] {
        assert_eq!(second.body.get(field), None);
    }
    let messages = &second.body["messages"];
    has(&messages[0].to_string(), "axsnap browser");
    assert_eq!(messages[2]["tool_calls"][0]["function"]["arguments"], "{}");
    for (at, reply) in ["not JSON", "no file missing.yml", "Username"].into_iter().enumerate() {
        assert_eq!(messages[3 + at]["tool_call_id"], messages[2]["tool_calls"][at]["id"]);
        has(&messages[3 + at].to_string(), reply);
    }
}

#[test]
fn looking_at_a_page_is_not_enough_and_openai_gets_the_picture_after_the_tool_messages() {
    let model = ScriptedModel::start(|_, message| match address(message) {
        Some(url) => Move::Call(vec![
            ("browser_navigate", json!({ "url": url }).to_string()),
            ("browser_screenshot", String::new()),
        ]),
        None => answer(message),
    });
    let words = "--api openai --suite below-fold --drivers axsnap-mcp --reasoning-effort none";
    succeed(&mut model.runner(words));
    let run = &model.folder.results()["runs"][0];
    assert!(run["released"] == false && run["passed"] == false, "{run}");
    let last = model.received().pop().unwrap().body;
    assert_eq!(last["reasoning_effort"], "none");
    let roles: Vec<_> = list(&last["messages"]).iter().map(|it| &it["role"]).collect();
    assert_eq!(roles, ["system", "user", "assistant", "tool", "tool", "user"]);
    has(&last["messages"][5]["content"][0]["image_url"].to_string(), "data:image/png;base64,iVBOR");
}

/// After the first run the server behaves as llama.cpp's does.
#[test]
fn the_responses_api_gets_thoughts_back_and_a_keyless_server_fails_only_what_it_cannot_take() {
    let model = ScriptedModel::start(|number, message| match (number, address(message)) {
        (0, url) => call("browser_navigate", json!({ "url": url, "find": "50.50" })),
        (1, _) => answer(message),
        (2, _) => Move::Ramble,
        (_, Some(_)) => call("browser_screenshot", json!({})),
        _ => refuse(500, "image input is not supported"),
    });
    let words = "--api openai-responses --suite last-cell --drivers axsnap-mcp --reps 3 \
                 --keep-browser --reasoning-effort high --max-output-tokens 50000 --price 8";
    succeed(model.runner(words).env_remove("AXSNAP_MODEL_KEY"));
    let runs = &model.folder.results()["runs"];
    assert_passed(&runs[0], 2, 0.0025);
    has(&runs[1]["error"].to_string(), "stopped: max_output_tokens");
    has(&runs[2]["error"].to_string(), "500: image input is not supported");

    let second = &model.received()[1];
    assert!(second.path == "/v1/responses" && !second.headers.contains_key("authorization"));
    assert_eq!(second.body["reasoning"], json!({ "effort": "high" }));
    assert_eq!(second.body["max_output_tokens"], 50_000);
    let input = &second.body["input"];
    assert_eq!(input[1]["encrypted_content"], "sealed");
    assert_eq!([&input[3]["call_id"], &input[4]["call_id"]], ["c0-0"; 2]);
}

#[test]
fn an_endpoint_that_fails_in_mid_conversation_is_no_failure_of_the_driver() {
    // After status 500, the opening request is tried as often.
    let outages = [(401, "No", 1), (400, "Your credit balance is too low", 1), (500, "Oops", 12)];
    for (status, cause, tries) in outages {
        let model = ScriptedModel::start(move |number, _| match number {
            0 => call("read_file", json!({})),
            _ => refuse(status, cause),
        });
        let words = "--api anthropic --suite login --drivers axsnap-mcp";
        fails_with(&mut model.runner(words), &format!("answered {status}: {cause}"));
        assert_eq!(model.received().len(), 1 + tries);
        assert!(!model.folder.0.path().join("results.json").exists());
    }
}
