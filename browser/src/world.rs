//! Calls `page.js` and `act/scripts` in a frame's isolated world.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::cdp;
use crate::error::{Error, ErrorKind, Result};
use crate::state::Installed;
use crate::tab::Tab;
use crate::text::quote;

const SCRIPT: &str = concat!(include_str!("page.js"), include_str!("act/scripts/aim.js"));
/// What filling, dragging and scrolling need besides. A click does not pay for it.
const WIDGETS: &str = concat!(
    include_str!("act/scripts/sight.js"),
    include_str!("act/scripts/native.js"),
    include_str!("act/scripts/fields.js"),
    include_str!("act/scripts/tags.js"),
    include_str!("act/scripts/popup.js"),
    include_str!("act/scripts/choice.js"),
    include_str!("act/scripts/dates.js"),
    include_str!("act/scripts/calendar.js"),
    include_str!("act/scripts/typing.js"),
    include_str!("act/scripts/editor.js"),
    include_str!("act/scripts/slider.js"),
    include_str!("act/scripts/panes.js"),
    include_str!("act/scripts/drop.js"),
);
/// The reader's world too, so that a large page's elements are wrapped for scripts only once.
const NAME: &str = "axsnap";
const MOST_REMEMBERED: usize = 24;

/// One document's isolated world.
#[derive(Clone)]
pub(crate) struct World<'a> {
    pub(crate) tab: &'a Tab,
    pub(crate) session: String,
    pub(crate) frame: String,
    context: Value,
}

/// An element of the page. The page can free it once this is dropped.
pub(crate) struct Node<'a> {
    pub(crate) world: World<'a>,
    pub(crate) object: Value,
}

impl<'a> World<'a> {
    pub(crate) async fn main(tab: &'a Tab) -> Result<Self> {
        Self::enter(tab, &tab.session, &tab.id).await
    }

    /// The world of a frame, in whichever of the tab's processes holds it.
    pub(crate) async fn of_frame(tab: &'a Tab, frame: &str) -> Result<Self> {
        let remote = tab.remote_frames();
        if let Some(root) = remote.iter().find(|root| root.id == frame) {
            return Self::enter(tab, &root.session, frame).await;
        }
        let mut world = Self::enter(tab, &tab.session, frame).await;
        for root in &remote {
            if world.as_ref().is_err_and(|error| error.kind() == ErrorKind::Protocol) {
                world = Self::enter(tab, &root.session, frame).await;
            }
        }
        world
    }

    async fn enter(tab: &'a Tab, session: &str, frame: &str) -> Result<Self> {
        // The same name gives the same world for as long as the document lives.
        let params = json!({ "frameId": frame, "worldName": NAME });
        let context = tab.ask(session, "Page.createIsolatedWorld", params).await?;
        let context = context["executionContextId"].clone();
        let world = Self { tab, session: session.to_owned(), frame: frame.to_owned(), context };
        world.install(axsnap::settle::SCRIPT);
        world.install(SCRIPT);
        Ok(world)
    }

    /// Adds the scripts for widgets.
    pub(crate) fn equip(&self) {
        self.install(WIDGETS);
    }

    /// A script that runs twice does no harm, but costs milliseconds.
    fn install(&self, script: &'static str) {
        let entry =
            Installed { session: self.session.clone(), context: self.context.clone(), script };
        let is_new = self.tab.take(|tab| {
            let is_new = !tab.installed.contains(&entry);
            if is_new {
                tab.installed.truncate(MOST_REMEMBERED - 1);
                tab.installed.push_front(entry);
            }
            Some(is_new)
        });
        if is_new == Some(true) {
            let call = json!({ "expression": format!("{script};0"), "contextId": self.context });
            self.tab.link.connection.send(&self.session, "Runtime.evaluate", call);
        }
    }

    pub(crate) async fn ask(&self, method: &str, params: Value) -> Result<Value> {
        self.tab.ask(&self.session, method, params).await
    }

    pub(crate) async fn node(&self, backend_node_id: u32) -> Result<Node<'a>> {
        let params =
            json!({ "backendNodeId": backend_node_id, "executionContextId": self.context });
        let object = self.ask("DOM.resolveNode", params).await?["object"]["objectId"].take();
        Ok(Node { world: self.clone(), object })
    }

    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: &[Value],
    ) -> Result<T> {
        value(&self.run(self.invocation(name, arguments)).await?)
    }

    /// Calls a function that gives an element, or none.
    pub(crate) async fn find(&self, name: &str, arguments: &[Value]) -> Result<Option<Node<'a>>> {
        self.run_for_node(self.invocation(name, arguments)).await
    }

    async fn run_for_node(&self, mut call: Value) -> Result<Option<Node<'a>>> {
        call["returnByValue"] = false.into();
        let object = self.run(call).await?["objectId"].take();
        Ok((!object.is_null()).then(|| Node { world: self.clone(), object }))
    }

    /// Makes a call whose outcome does not matter.
    pub(crate) fn tell(&self, name: &str) {
        let call = self.invocation(name, &[]);
        self.tab.link.connection.send(&self.session, "Runtime.callFunctionOn", call);
    }

    fn invocation(&self, name: &str, arguments: &[Value]) -> Value {
        let mut call = function(&format!("axsnapActions.{name}(...rest)"), arguments);
        call["executionContextId"] = self.context.clone();
        call
    }

    async fn run(&self, call: Value) -> Result<Value> {
        let mut reply = self.ask("Runtime.callFunctionOn", call).await?;
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            None => Ok(reply["result"].take()),
            Some(exception) => {
                let message = format!("the page broke the action: {}", quote(exception));
                Err(Error::new(ErrorKind::Protocol, message))
            }
        }
    }
}

impl<'a> Node<'a> {
    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: &[Value],
    ) -> Result<T> {
        value(&self.world.run(self.invocation(name, arguments)).await?)
    }

    /// Calls a function that gives an element, or none.
    pub(crate) async fn find(&self, name: &str, arguments: &[Value]) -> Result<Option<Node<'a>>> {
        self.world.run_for_node(self.invocation(name, arguments)).await
    }

    fn invocation(&self, name: &str, arguments: &[Value]) -> Value {
        let element = "axsnapActions.subject(this)";
        let mut call = function(&format!("axsnapActions.{name}({element}, ...rest)"), arguments);
        call["objectId"] = self.object.clone();
        call
    }
}

impl Drop for Node<'_> {
    fn drop(&mut self) {
        let World { tab, session, .. } = &self.world;
        tab.link.connection.send(
            session,
            "Runtime.releaseObject",
            json!({ "objectId": self.object }),
        );
    }
}

fn function(expression: &str, arguments: &[Value]) -> Value {
    let arguments: Vec<Value> = arguments.iter().map(|value| json!({ "value": value })).collect();
    let declaration = format!("function (...rest) {{ return {expression} }}");
    json!({ "functionDeclaration": declaration, "arguments": arguments, "returnByValue": true,
        "awaitPromise": true })
}

fn value<T: DeserializeOwned>(result: &Value) -> Result<T> {
    T::deserialize(&result["value"]).map_err(cdp::unreadable)
}
