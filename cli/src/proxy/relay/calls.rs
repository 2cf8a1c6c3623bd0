//! Tool calls: shrinking their replies, and fetching a whole page when the one held will not do.

use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use axsnap::{Snapshot, View, ViewKind};
use serde_json::Value;

use super::state::{Goal, OWN_ID, Output, Pending, Purpose, Refresh, Relay};
use crate::proxy::call::{Call, Intent};
use crate::proxy::detail::Request;
use crate::proxy::log::{Entry, warn};
use crate::proxy::pages::{self, Reading};
use crate::proxy::reply::{self, Form, Place};
use crate::proxy::wire;

impl Relay {
    pub(super) fn finish_call(
        &mut self,
        call: Call,
        result: Value,
        line: Vec<u8>,
        started: Instant,
    ) {
        let place = Place::find(&call, &result);
        self.pages.follow(&call, &result, place.as_ref());
        self.is_fresh = false;
        let is_blocked = || reply::is_blocked(&reply::frame(&result, place.as_ref()));
        match place {
            Some(_) if is_blocked() => self.pass(&call, &result, line, started),
            Some(place) if place.form != Form::Changes => {
                let reading = self.pages.parse(&place, &result).map(|page| Reading { place, page });
                self.send_shrunk(&call, result, line, reading, "", started);
            }
            Some(place) if call.intent() == Intent::Outcome => {
                self.refresh(call, Goal::Diff { result, line, place });
            }
            _ => {
                let is_asked_for = matches!(call.intent(), Intent::Page | Intent::Part);
                if is_asked_for && result.is_object() && result["isError"] != true {
                    warn(format_args!(
                        "{} passes unchanged: it holds no snapshot that is known",
                        call.tool
                    ));
                }
                self.pass(&call, &result, line, started);
            }
        }
    }

    /// `events` is what the server reported on a call that the client never sees.
    fn send_shrunk(
        &mut self,
        call: &Call,
        mut result: Value,
        line: Vec<u8>,
        reading: Result<Reading>,
        events: &str,
        started: Instant,
    ) {
        let before = if self.is_logged { reply::readable(&result) } else { String::new() };
        let outcome = reading.and_then(|reading| {
            let place = reading.place.clone();
            let kind = self.pages.shrink(call, &mut result, reading)?;
            place.append(&mut result, events);
            Ok(kind)
        });
        match outcome {
            Ok(kind) => {
                self.is_fresh = call.intent() != Intent::Part && self.is_idle();
                if kind.is_none() && events.is_empty() {
                    return self.pass(call, &result, line, started);
                }
                self.outputs.push(Output::Client(wire::result(&call.id, &result)));
                self.log(call, kind, Some(before), &result, started);
            }
            Err(error) => {
                warn(format_args!("{} passes unchanged: {error:#}", call.tool));
                self.pages.doubt_what_was_seen();
                self.pass(call, &result, line, started);
            }
        }
    }

    fn pass(&mut self, call: &Call, result: &Value, line: Vec<u8>, started: Instant) {
        self.outputs.push(Output::Client(line));
        self.log(call, None, None, result, started);
    }

    fn log(
        &mut self,
        call: &Call,
        kind: Option<ViewKind>,
        before: Option<String>,
        sent: &Value,
        started: Instant,
    ) {
        if self.is_logged {
            let (elapsed, after) = (started.elapsed(), reply::readable(sent));
            let (tool, view) = (call.tool.clone(), kind.map_or("verbatim", |kind| kind.as_str()));
            let before = before.unwrap_or_else(|| after.clone());
            self.outputs.push(Output::Log(Entry { tool, view, before, after, elapsed }));
        }
    }

    fn is_idle(&self) -> bool {
        !self.pending.iter().any(|pending| matches!(pending.purpose, Purpose::Call(_)))
    }

    /// A page also changes by itself, so a miss or a repeated request gets a new snapshot too.
    pub(super) fn detail(&mut self, call: Call) {
        let started = Instant::now();
        let lookup = match Request::parse(&call.arguments) {
            Ok(Request::Look(lookup)) => lookup,
            Ok(Request::Continue(cursor)) => {
                let view = self.pages.cursors.resume(&cursor).map_err(Into::into);
                return self.answer(&call, view, "", started);
            }
            Err(error) => return self.answer(&call, Err(error), "", started),
        };
        let is_repeat = self.last_lookup.replace(lookup.clone()).as_ref() == Some(&lookup);
        let can_refresh = self.pages.server.is_some();
        if !can_refresh || (self.is_fresh && !is_repeat) {
            let view = self.pages.look_up(lookup.as_ref());
            let is_hit = |view: &View| view.kind() != ViewKind::Find || !view.matches().is_empty();
            if !can_refresh || view.as_ref().is_ok_and(is_hit) {
                return self.answer(&call, view, "", started);
            }
        }
        self.refresh(call, Goal::Detail(lookup));
    }

    fn answer(&mut self, call: &Call, view: Result<View>, events: &str, started: Instant) {
        let kind = view.as_ref().ok().map(View::kind);
        let text = view.map(|view| pages::text_of(&view) + events);
        let result = call.own_result(text.map_err(|error| format!("{error:#}{events}")));
        self.outputs.push(Output::Client(wire::result(&call.id, &result)));
        self.log(call, kind, Some(String::new()), &result, started);
    }

    fn refresh(&mut self, call: Call, goal: Goal) {
        let (tool, attempts) = self.pages.snapshot_call().unwrap_or_default();
        self.attempt(Refresh { call, goal, tool, attempts, params: Value::Null, complaint: None });
    }

    fn attempt(&mut self, mut refresh: Refresh) {
        let Some(arguments) = refresh.attempts.pop() else {
            let complaint = refresh.complaint.take();
            return self.fail_refresh(
                refresh,
                complaint.as_deref().unwrap_or("the server has no known snapshot tool"),
            );
        };
        self.own_requests += 1;
        let id = Value::from(format!("{OWN_ID}{}", self.own_requests));
        refresh.params = refresh.call.follow_up(refresh.tool, arguments);
        self.outputs.push(Output::Upstream(wire::request(&id, "tools/call", &refresh.params)));
        self.pending.push(Pending { id, purpose: Purpose::Refresh(refresh), sent: Instant::now() });
    }

    pub(super) fn finish_refresh(
        &mut self,
        mut refresh: Refresh,
        whole: &Value,
        error: &Value,
        started: Instant,
    ) {
        let (page, events) = match self.read_whole(&refresh, whole, error) {
            Ok(found) => found,
            Err(complaint) => {
                refresh.complaint.get_or_insert(format!("{complaint:#}"));
                return self.attempt(refresh);
            }
        };
        match refresh.goal {
            Goal::Detail(lookup) => {
                self.pages.track(page);
                self.is_fresh = self.is_idle();
                let view = self.pages.look_up(lookup.as_ref());
                self.answer(&refresh.call, view, events, started);
            }
            Goal::Diff { result, line, place } => {
                self.send_shrunk(
                    &refresh.call,
                    result,
                    line,
                    Ok(Reading { place, page }),
                    events,
                    started,
                );
            }
        }
    }

    /// The page in the answer to a refresh, and the events that the server reports only once.
    fn read_whole<'a>(
        &mut self,
        refresh: &Refresh,
        whole: &'a Value,
        error: &Value,
    ) -> Result<(Snapshot, &'a str)> {
        if let Some(message) = error["message"].as_str() {
            return Err(anyhow!("{message}"));
        }
        let own = Call::new(Value::Null, &refresh.params);
        let place = Place::find(&own, whole);
        let frame = reply::frame(whole, place.as_ref());
        let is_usable = whole["isError"] != true && !reply::is_blocked(&frame);
        let place = place.filter(|_| is_usable).context(frame)?;
        self.pages.follow(&own, whole, Some(&place));
        let trailer = place.trailer(whole);
        Ok((self.pages.parse(&place, whole)?, if trailer.trim().is_empty() { "" } else { trailer }))
    }

    pub(super) fn fail_refresh(&mut self, refresh: Refresh, cause: &str) {
        let (started, error) = (Instant::now(), anyhow!("cannot take a snapshot: {cause}"));
        match refresh.goal {
            Goal::Detail(_) => self.answer(&refresh.call, Err(error), "", started),
            Goal::Diff { result, line, .. } => {
                self.send_shrunk(&refresh.call, result, line, Err(error), "", started)
            }
        }
    }
}
