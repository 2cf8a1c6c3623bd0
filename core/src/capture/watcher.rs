//! Calls into the scripts that run in a document's isolated world, where the page cannot see them.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::json;

use super::dom::{ATTRIBUTES, STYLES};
use super::exchange::{Line, Ticket};
use super::protocol::{Evaluated, World, parse};

/// An expression whose value is a new watcher.
static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let modules = [
        include_str!("scripts/edits.js"),
        include_str!("scripts/flat-tree.js"),
        include_str!("scripts/looks.js"),
        include_str!("scripts/matches.js"),
        include_str!("scripts/relations.js"),
        include_str!("scripts/restyles.js"),
        include_str!("scripts/sweep.js"),
        include_str!("scripts/watcher.js"),
    ];
    // The modules share one scope here, so their imports and exports go.
    let code = modules.map(|module| {
        let body = module.rsplit_once(".js\";").map_or(module, |(_, body)| body);
        body.replace("\nexport ", "\n")
    });
    let wanted = json!({ "attributes": ATTRIBUTES, "styles": STYLES });
    format!("(() => {{\n{}\nreturn new Watcher({wanted});\n}})()", code.join("\n"))
});

/// Holds each sweep's reply until the next.
const SWEEP_GROUP: &str = "axsnap-sweep";

/// Handles of objects in the isolated world. They die with their document.
#[derive(Clone, Debug)]
pub(super) struct Watcher {
    document: String,
    script: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Handle {
    object_id: String,
}

#[derive(Deserialize)]
struct Value<T> {
    value: T,
}

/// What `probe` returns: how much has changed since the watcher last looked, styles aside.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stir {
    Quiet,
    Scrolled,
    Changed,
}

/// What `align` returns.
#[derive(Deserialize)]
pub(super) struct Alignment {
    pub shape: u32,
    pub census: i64,
}

impl Watcher {
    pub fn create_world(frame_id: &str, line: &mut Line<'_>) -> Ticket {
        line.send("Page.createIsolatedWorld", json!({ "frameId": frame_id, "worldName": "axsnap" }))
    }

    pub fn install(world: Ticket, line: &mut Line<'_>) -> Option<[Ticket; 2]> {
        let context = line.json::<World>(world).ok()?.execution_context_id;
        Some(["document", SCRIPT.as_str()].map(|expression| {
            let params = json!({ "expression": expression, "contextId": context, "silent": true });
            line.send("Runtime.evaluate", params)
        }))
    }

    pub fn installed(tickets: [Ticket; 2], line: &mut Line<'_>) -> Option<Self> {
        let [document, script] = tickets.map(|ticket| returned::<Handle>(ticket, line));
        Some(Self { document: document?.object_id, script: script?.object_id })
    }

    /// Calls a method of the script. [`value`] reads the answer.
    pub fn call(&self, method: &str, line: &mut Line<'_>) -> Ticket {
        let mut params = self.invocation(method, "");
        params["returnByValue"] = true.into();
        line.send("Runtime.callFunctionOn", params)
    }

    /// Asks for the boxes of the nodes at these places of the last sweep. [`measured`] reads them.
    pub fn measure(&self, indices: &[usize], line: &mut Line<'_>) -> Ticket {
        line.send("Runtime.callFunctionOn", self.invocation("measure", &json!(indices).to_string()))
    }

    /// Deep serialization gives the backend ids of many nodes in one call. [`swept`] reads it.
    pub fn sweep(&self, line: &mut Line<'_>) -> Ticket {
        let mut params = self.invocation("sweep", "");
        params["serializationOptions"] = json!({ "serialization": "deep" });
        params["objectGroup"] = SWEEP_GROUP.into();
        line.send("Runtime.callFunctionOn", params)
    }

    pub fn release_sweeps(line: &mut Line<'_>) {
        line.send("Runtime.releaseObjectGroup", json!({ "objectGroup": SWEEP_GROUP }));
    }

    /// Covers the frames of the same process too.
    pub fn list_listeners(&self, line: &mut Line<'_>) -> Ticket {
        let params = json!({ "objectId": self.document, "depth": -1, "pierce": true });
        line.send("DOMDebugger.getEventListeners", params)
    }

    fn invocation(&self, method: &str, argument: &str) -> serde_json::Value {
        let function = format!("function () {{ return this.{method}({argument}); }}");
        json!({ "objectId": self.script, "functionDeclaration": function, "silent": true })
    }
}

fn returned<T: for<'a> Deserialize<'a>>(ticket: Ticket, line: &mut Line<'_>) -> Option<T> {
    line.json::<Evaluated<T>>(ticket).ok()?.returned()
}

/// What a [`Watcher::call`] returned, unless it failed or returned something else.
pub(super) fn value<T: for<'a> Deserialize<'a>>(ticket: Ticket, line: &mut Line<'_>) -> Option<T> {
    returned::<Value<T>>(ticket, line).map(|returned| returned.value)
}

pub(super) fn measured(ticket: Ticket, line: &mut Line<'_>) -> Option<Vec<[f32; 4]>> {
    parse(&value::<String>(ticket, line)?).ok()
}

/// A sweep's patch as JSON, and the backend ids of its new nodes.
pub(super) fn swept(ticket: Ticket, line: &mut Line<'_>) -> Option<(String, Vec<u32>)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Deep {
        deep_serialized_value: Value<(Value<String>, NewNodes)>,
    }
    type NewNodes = Value<Vec<Value<NewNode>>>;
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct NewNode {
        backend_node_id: u32,
    }
    let (patch, nodes) = returned::<Deep>(ticket, line)?.deep_serialized_value.value;
    Some((patch.value, nodes.value.iter().map(|node| node.value.backend_node_id).collect()))
}
