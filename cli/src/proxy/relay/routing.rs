//! Matches answers with requests, and fails those that get none.

use std::time::Instant;

use serde_json::Value;
use serde_json::value::RawValue;

use super::state::{OWN_ID, Output, Pending, Purpose, Relay};
use crate::proxy::call::Call;
use crate::proxy::detail;
use crate::proxy::log::warn;
use crate::proxy::server::Server;
use crate::proxy::wire::{self, Message};

impl Relay {
    /// What the proxy cannot read is the server's to judge.
    pub fn hear_client(&mut self, line: Vec<u8>) {
        match Message::parse(&line) {
            Some(Message { id: Some(id), method: Some(method), params, .. }) => {
                let purpose = match method.as_str() {
                    "initialize" => Purpose::Initialize,
                    "tools/list" => Purpose::ListTools,
                    "tools/call" => Purpose::Call(Call::new(id.clone(), &wire::value(params))),
                    _ => Purpose::Other,
                };
                match purpose {
                    Purpose::Call(call) if call.tool == detail::NAME => return self.detail(call),
                    Purpose::Call(_) => (self.is_fresh, self.last_lookup) = (false, None),
                    _ => {}
                }
                self.pending.push(Pending { id, purpose, sent: Instant::now() });
            }
            Some(Message { id: Some(id), result, .. }) => {
                self.last_heard = Instant::now();
                if self.take_asked(&id).is_some_and(|method| method == "roots/list") {
                    self.pages.folder.set_roots(&wire::value(result));
                }
            }
            Some(Message { method: Some(method), params, .. })
                if method == "notifications/cancelled" =>
            {
                if let Some(own) = self.cancel(&wire::value(params)["requestId"]) {
                    return self.outputs.push(Output::Upstream(wire::cancellation(&own)));
                }
            }
            Some(_) => {}
            None => self.is_fresh = false,
        }
        self.outputs.push(Output::Upstream(line));
    }

    fn take_asked(&mut self, id: &Value) -> Option<String> {
        let at = self.asked.iter().position(|(asked, _)| asked == id)?;
        Some(self.asked.swap_remove(at).1)
    }

    /// Returns the id of the proxy's own request, if that is what the client was waiting for.
    fn cancel(&mut self, id: &Value) -> Option<Value> {
        // The reply may have been on its way, and then the client threw it away.
        self.pages.doubt_what_was_seen();
        let at = self.pending.iter().position(|pending| pending.client_id() == id)?;
        Some(self.pending.remove(at).id).filter(|sent| sent != id)
    }

    pub fn hear_upstream(&mut self, line: Vec<u8>) {
        let started = Instant::now();
        let Some(message) = Message::parse(&line) else { return self.hear_junk(line) };
        self.last_heard = started;
        match (message.id, message.method) {
            (Some(id), Some(method)) => self.asked.push((id, method)),
            (None, Some(method)) if method == "notifications/cancelled" => {
                self.take_asked(&wire::value(message.params)["requestId"]);
            }
            (None, _) => {}
            (Some(id), None) => {
                let at = self.pending.iter().position(|pending| pending.id == id);
                let result = || wire::value(message.result);
                match at.map(|at| self.pending.remove(at).purpose) {
                    Some(Purpose::Initialize) => {
                        let name = &result()["serverInfo"]["name"];
                        self.pages.server = name.as_str().and_then(Server::named);
                    }
                    Some(Purpose::ListTools) => {
                        let longer = self.add_tool(&line, message.result);
                        return self.outputs.push(Output::Client(longer.unwrap_or(line)));
                    }
                    Some(Purpose::Call(call)) => {
                        return self.finish_call(call, result(), line, started);
                    }
                    Some(Purpose::Refresh(refresh)) => {
                        let error = wire::value(message.error);
                        return self.finish_refresh(refresh, &result(), &error, started);
                    }
                    None if self.is_unwanted(&id) => return,
                    None | Some(Purpose::Other) => {}
                }
            }
        }
        self.outputs.push(Output::Client(line));
    }

    /// Keeps a stray print of the server's from breaking the client.
    fn hear_junk(&mut self, mut line: Vec<u8>) {
        if wire::is_batch(&line) {
            return self.outputs.push(Output::Client(line));
        }
        // A print that lacked its newline sits in front of the next message.
        let brace = line.iter().position(|&byte| byte == b'{');
        let start = brace.filter(|&start| Message::parse(&line[start..]).is_some());
        let message = start.map(|start| line.split_off(start));
        let junk = String::from_utf8_lossy(&line[..line.len().min(200)]);
        warn(format_args!("the server printed something that is not MCP: {junk:?}"));
        if let Some(message) = message {
            self.hear_upstream(message);
        }
    }

    fn is_unwanted(&mut self, id: &Value) -> bool {
        let abandoned = self.abandoned.iter().position(|abandoned| abandoned == id);
        abandoned.map(|at| self.abandoned.swap_remove(at)).is_some()
            || id.as_str().is_some_and(|id| id.starts_with(OWN_ID))
    }

    /// The tool joins the last page of the list.
    fn add_tool(&mut self, line: &[u8], raw: Option<&RawValue>) -> Option<Vec<u8>> {
        let result = wire::value(raw);
        let is_last = result["nextCursor"].is_null();
        let tools = result["tools"].as_array()?;
        let server = tools.iter().find_map(|tool| Server::with_tool(tool["name"].as_str()?));
        self.pages.server = self.pages.server.or(server);
        wire::with_tool(line, raw.filter(|_| is_last)?, &detail::definition())
    }

    /// The clock stands still while the server is waiting for the client.
    pub fn fail_overdue(&mut self) {
        let timeout = self.timeout;
        if !self.asked.is_empty() || self.last_heard.elapsed() < timeout {
            return;
        }
        let is_overdue = |pending: &mut Pending| {
            !matches!(pending.purpose, Purpose::Other) && pending.sent.elapsed() >= timeout
        };
        let cause =
            format!("the server has been silent for {} s; see --timeout", timeout.as_secs());
        for pending in self.pending.extract_if(.., is_overdue).collect::<Vec<_>>() {
            warn(&cause);
            // MCP forbids cancelling `initialize`.
            if !matches!(pending.purpose, Purpose::Initialize) {
                self.outputs.push(Output::Upstream(wire::cancellation(&pending.id)));
            }
            self.abandoned.push(pending.id.clone());
            self.fail(pending, &cause);
        }
    }

    /// Returns how many requests were open.
    pub fn fail_all(&mut self, cause: &str) -> usize {
        let pending = std::mem::take(&mut self.pending);
        pending.into_iter().map(|pending| self.fail(pending, cause)).count()
    }

    fn fail(&mut self, pending: Pending, cause: &str) {
        match pending.purpose {
            Purpose::Refresh(refresh) => self.fail_refresh(refresh, cause),
            _ => self.outputs.push(Output::Client(wire::error(&pending.id, cause))),
        }
    }
}
