//! Applies the browser's events, and answers those that hold a page up.

use serde_json::{Value, json};
use url::Url;

use super::{RemoteFrame, State, TabState};
use crate::cdp::{BROWSER, Event};
use crate::link::Link;
use crate::text::quote;

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

impl State {
    pub(crate) fn apply(&mut self, event: &Event, link: &Link) {
        let params = &event.params;
        match event.method.as_str() {
            "Target.attachedToTarget" => self.attach(event, link),
            "Target.detachedFromTarget" => {
                let session = text(params, "sessionId");
                self.tabs.retain(|tab| tab.session != session);
                for tab in &mut self.tabs {
                    tab.remote_frames.retain(|frame| frame.session != session);
                }
                link.connection.end_session(session);
            }
            "Fetch.requestPaused" if event.session == BROWSER => self.screen_request(params, link),
            // Only the tab that carries storage in and out pauses its own requests.
            "Fetch.requestPaused" => {
                let blank = json!({ "requestId": params["requestId"], "responseCode": 200, "body": "",
                    "responseHeaders": [{ "name": "Content-Type", "value": "text/html" }] });
                link.connection.send(&event.session, "Fetch.fulfillRequest", blank);
            }
            "Browser.downloadWillBegin" => {
                let file = quote(text(params, "suggestedFilename"));
                self.notify(format!("download of {file} refused"));
            }
            _ => self.apply_to_tab(event, link),
        }
    }

    fn apply_to_tab(&mut self, event: &Event, link: &Link) {
        let Event { session, method, params } = event;
        let Some(tab) = self.tabs.iter_mut().find(|tab| tab.has_session(session)) else { return };
        tab.activity.apply(method, params, &tab.id, tab.session == *session);
        match method.as_str() {
            "Inspector.targetCrashed" => {
                tab.crashed |= tab.session == *session;
                tab.remote_frames.retain(|frame| frame.session != *session);
                link.connection.end_session(session);
            }
            "Page.frameNavigated" => {
                let url = text(&params["frame"], "url");
                tab.navigated.insert(text(&params["frame"], "id").to_owned());
                if params["frame"]["id"] == tab.id {
                    tab.url = url.to_owned();
                    if link.options.storage.is_some() && url.starts_with("http") {
                        self.origins
                            .extend(Url::parse(url).map(|u| u.origin().ascii_serialization()));
                    }
                }
            }
            "Page.frameDetached" if params["reason"] == "remove" => {
                tab.navigated.remove(text(params, "frameId"));
            }
            "Page.windowOpen" => tab.popup_loads = text(params, "url").starts_with("http"),
            "Page.fileChooserOpened" => {
                tab.file_chooser = params["backendNodeId"].as_u64().map(|id| (session.clone(), id));
            }
            "Page.javascriptDialogClosed" => tab.dialog = None,
            "Page.javascriptDialogOpening" => {
                let message = quote(text(params, "message"));
                tab.default_answer = text(params, "defaultPrompt").to_owned();
                match text(params, "type") {
                    // An alert has one answer, so asking for it would only cost a call.
                    "alert" => {
                        let accept = json!({ "accept": true });
                        link.connection.send(session, "Page.handleJavaScriptDialog", accept);
                        self.notify(format!("alert {message}"));
                    }
                    "beforeunload" => tab.dialog = Some("dialog \"Leave this page?\"".to_owned()),
                    "prompt" => tab.dialog = Some(format!("prompt dialog {message}")),
                    _ => tab.dialog = Some(format!("confirm dialog {message}")),
                }
            }
            _ => {}
        }
    }

    /// Sets a new tab or frame up while it waits, so that none of its events is missed.
    fn attach(&mut self, event: &Event, link: &Link) {
        let (session, target) = (text(&event.params, "sessionId"), &event.params["targetInfo"]);
        let send = |method, params| drop(link.connection.send(session, method, params));
        let id = text(target, "targetId").to_owned();
        let is_tab = event.session == BROWSER && target["type"] == "page";
        let parent = self.tabs.iter_mut().find(|tab| tab.has_session(&event.session));

        if let Some(tab) = parent.filter(|_| target["type"] == "iframe") {
            let (session, parent_session) = (session.to_owned(), event.session.clone());
            tab.remote_frames.push(RemoteFrame { id, session, parent_session });
        } else if is_tab {
            self.add_tab(id, session, target);
            if let Some((width, height)) = link.viewport() {
                let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 0, "mobile": false });
                send("Emulation.setDeviceMetricsOverride", metrics);
            }
        } else {
            send("Runtime.runIfWaitingForDebugger", json!({}));
            let detach = json!({ "sessionId": session });
            link.connection.send(&event.session, "Target.detachFromTarget", detach);
            return;
        }
        send("Page.enable", json!({}));
        // Only the timing of requests matters, so the browser need not keep their bodies.
        let unbuffered =
            json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1 });
        send("Network.enable", unbuffered);
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true });
        send("Target.setAutoAttach", attach);
        send("Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn add_tab(&mut self, id: String, session: &str, target: &Value) {
        let mut tab = TabState {
            family: id.clone(),
            id,
            session: session.to_owned(),
            url: text(target, "url").to_owned(),
            ..TabState::default()
        };
        if let Some(opener) = self.tab_mut(text(target, "openerId")) {
            tab.opener = Some(opener.id.clone());
            if target["canAccessOpener"] == true {
                tab.family = opener.family.clone();
            }
            // A pop-up's first navigation can begin before its events are on.
            let loads = std::mem::take(&mut opener.popup_loads);
            (tab.activity.loading, tab.activity.navigating) = (loads, loads);
        }
        self.tabs.push(tab);
    }

    /// Lets a request for a document go, or stops it before it leaves the browser.
    fn screen_request(&mut self, params: &Value, link: &Link) {
        let request = &params["requestId"];
        let Err(refusal) = link.guard.destination(text(&params["request"], "url")) else {
            link.connection.send(BROWSER, "Fetch.continueRequest", json!({ "requestId": request }));
            return;
        };
        // Unlike other reasons, this one leaves the present page in place.
        let abort = json!({ "requestId": request, "errorReason": "Aborted" });
        link.connection.send(BROWSER, "Fetch.failRequest", abort);
        match self.tab_mut(text(params, "frameId")) {
            Some(tab) if tab.opener.is_some() && !tab.url.starts_with("http") => {
                link.connection.send(BROWSER, "Target.closeTarget", json!({ "targetId": tab.id }));
                self.notify(format!("pop-up blocked: {refusal}"));
            }
            Some(tab) => tab.refusal = Some(refusal),
            None => self.notify(format!("frame blocked: {refusal}")),
        }
    }
}
