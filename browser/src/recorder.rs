//! Records the input events that reach a page.
//!
//! An action such as `fill` decides on its clicks and keys as it goes. The page reports each with
//! a Playwright locator for its element, so an export repeats what was really sent. The page also
//! says which keys went into a masked field.

use axsnap::Element;
use serde::Deserialize;
use serde_json::json;

use crate::browser::Browser;
use crate::error::Result;
use crate::recording::{INPUT_BINDING, Input};
use crate::tab::Tab;
use crate::world::World;

const SCRIPT: &str =
    concat!("globalThis.axsnapRecorder ??= ", include_str!("generated/recorder.js"));
/// The isolated world of the actions' scripts, whose calls are recorded too.
const WORLD: &str = "axsnap";

#[doc(hidden)]
impl Browser {
    /// Takes the inputs that have reached any recorded tab since the last call.
    pub fn take_inputs(&self) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.link.state.send_modify(|state| inputs = state.recording.take());
        inputs
    }

    /// What masked fields have held.
    pub fn passwords(&self) -> Vec<String> {
        self.link.state.borrow().recording.passwords.iter().cloned().collect()
    }

    /// A number that differs after each call to the browser.
    pub fn last_call(&self) -> u32 {
        self.link.connection.last_call()
    }

    /// How many presses of a key or a button, texts, files and answers have been sent to pages.
    pub fn inputs_sent(&self) -> u64 {
        self.link.connection.inputs_sent()
    }
}

#[doc(hidden)]
impl Tab {
    /// Makes this tab's frames report their inputs from now on. Call it before each action, since
    /// frames may have moved to new processes.
    pub fn record_inputs(&self) {
        let frames = self.remote_frames().into_iter().map(|frame| frame.session);
        let mut sessions: Vec<String> = frames.chain([self.session.clone()]).collect();
        self.link.state.send_modify(|state| {
            let (known, tabs) = (&mut state.recording.sessions, &state.tabs);
            known.retain(|session| tabs.iter().any(|tab| tab.has_session(session)));
            sessions.retain(|session| !known.contains(session));
            known.extend(sessions.clone());
        });
        for session in sessions {
            let send = |method, params| drop(self.link.connection.send(&session, method, params));
            send(
                "Runtime.addBinding",
                json!({ "name": INPUT_BINDING, "executionContextName": WORLD }),
            );
            let script = json!({ "source": SCRIPT, "worldName": WORLD, "runImmediately": true });
            send("Page.addScriptToEvaluateOnNewDocument", script);
        }
    }

    /// The Playwright locator of an element, for an action that presses nothing on it.
    pub async fn playwright_locator(&self, element: &Element) -> Result<String> {
        const CALL: &str = "function () { return axsnapRecorder.locator(this) }";
        let world = World::of_frame(self, element.frame_id.as_deref().unwrap_or(&self.id)).await?;
        let node = world.node(element.backend_node_id.unwrap_or_default()).await?;
        let call = json!({ "objectId": node.object, "functionDeclaration": CALL });
        let reply = world.ask("Runtime.callFunctionOn", call).await?;
        String::deserialize(&reply["result"]["value"]).map_err(crate::cdp::unreadable)
    }
}
