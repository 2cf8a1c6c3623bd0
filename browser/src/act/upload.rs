//! Hands files to a file input, or to the chooser that a button opens.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::timeout;

use super::target::{Kind, Target};
use crate::cdp::Pending;
use crate::error::Result;
use crate::world::World;

const CHOOSER_LIMIT: Duration = Duration::from_secs(3);

/// While it lives, a file chooser is reported instead of shown. A person who shares the browser
/// gets the real one back afterwards.
pub(super) struct Interception<'a>(&'a World<'a>);

impl Interception<'_> {
    fn switch(&self, enabled: bool) -> Pending {
        let World { tab, session, .. } = self.0;
        tab.link.connection.send(
            session,
            "Page.setInterceptFileChooserDialog",
            json!({ "enabled": enabled }),
        )
    }

    /// The session and the backend node id of the input whose chooser has opened.
    pub(super) fn opened(&self) -> Option<(String, u64)> {
        self.0.tab.take(|tab| tab.file_chooser.take())
    }
}

impl Drop for Interception<'_> {
    fn drop(&mut self) {
        self.switch(false);
    }
}

impl Target<'_> {
    pub(super) async fn intercept_file_chooser(&self) -> Result<Interception<'_>> {
        let interception = Interception(&self.node.world);
        interception.opened();
        self.tab().reply(interception.switch(true)).await?;
        Ok(interception)
    }

    pub(super) async fn upload(&self, paths: &str, kind: Kind) -> Result<()> {
        let tab = self.tab();
        let allowed = |path| Ok(json!(tab.uploadable(path)?.to_string_lossy()));
        let files = paths.split_terminator('|').map(allowed).collect::<Result<Vec<Value>>>()?;
        let (session, mut input) = if kind == Kind::File {
            (self.node.world.session.clone(), json!({ "objectId": self.node.object }))
        } else {
            let chooser = self.intercept_file_chooser().await?;
            self.click().await?;
            let opening = tab.wait_for(|tab| tab.file_chooser.as_ref().map(drop));
            timeout(CHOOSER_LIMIT, opening).await.unwrap_or(Ok(()))?;
            let (session, id) = chooser
                .opened()
                .ok_or_else(|| self.refuse("was clicked, but asked for no file"))?;
            (session, json!({ "backendNodeId": id }))
        };
        if files.len() > 1 {
            let node = tab.ask(&session, "DOM.describeNode", input.clone()).await?;
            let attributes = node["node"]["attributes"].as_array().into_iter().flatten();
            if !attributes.step_by(2).any(|name| name == "multiple") {
                return Err(self.refuse("takes only one file"));
            }
        }
        input["files"] = files.into();
        tab.ask(&session, "DOM.setFileInputFiles", input).await.map(drop)
    }
}
