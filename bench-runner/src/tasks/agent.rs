//! What a script can do: look for, act and read. It learns of the page only from a tool's replies.
//!
//! Actions wait until the script next looks, so that a tool can do several things in one call.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::app::CODE;
use crate::drivers::{Action, Driver, Element, Field, Request, Style, THINKING_TIME, Term};

/// How long to sleep between looks with a tool that cannot wait for text.
const POLLING_INTERVAL: Duration = Duration::from_secs(2);
const POLLS: usize = 5;

/// Whether Enter is pressed in the last field that is filled.
pub const SUBMIT: bool = true;
pub const STAY: bool = false;

pub struct Agent<'a> {
    driver: &'a mut Driver,
    style: Style,
    pending: Vec<Request>,
    /// Every element that a reply has shown, the latest last.
    remembered: Vec<Element>,
    /// The time spent waiting for the page between calls.
    pub slept: Duration,
}

/// A reply, as a script sees it.
struct Sight<'a> {
    text: &'a str,
    elements: &'a [Element],
    /// `elements`, after those of earlier replies.
    remembered: &'a [Element],
}

/// What to search for, and how to take the result out of a reply.
struct Question<'a, T> {
    terms: &'a [Term<'a>],
    /// The number of matches that is enough.
    most: usize,
    answer: &'a dyn Fn(&Sight<'_>) -> Option<T>,
}

impl<T> Question<'_, T> {
    fn search(&self) -> Action<'_> {
        Action::Search(self.terms, self.most)
    }
}

impl<'a> Agent<'a> {
    pub fn open(driver: &'a mut Driver, style: Style, url: &str) -> Self {
        let (pending, remembered) = (Vec::new(), Vec::new());
        let mut agent = Self { driver, style, pending, remembered, slept: Duration::ZERO };
        agent.plan(&Action::Open(url));
        agent
    }

    pub fn click(&mut self, element: &Element) {
        self.plan(&Action::Click(&element.reference));
    }

    pub fn press(&mut self, key: &str) {
        self.plan(&Action::Press(key));
    }

    pub fn click_on(&mut self, role: &str, name: &str) -> Result<()> {
        self.look_for([(role, name)]).map(|[element]| self.click(&element))
    }

    /// A value is text, the label of an option, or `true` for a checkbox or radio button.
    pub fn fill(&mut self, elements: &[Element], values: &[&str], submit: bool) {
        let fields = elements.iter().zip(values);
        let fields =
            fields.map(|(it, value)| Field { target: &it.reference, role: &it.role, value });
        self.plan(&Action::Form(&Vec::from_iter(fields), submit));
    }

    /// Finds controls by role and exact name. A tool that takes names need not look.
    pub fn look_for<const N: usize>(&mut self, wanted: [(&str, &str); N]) -> Result<[Element; N]> {
        let tool = self.driver.tool;
        if self.style == Style::Cheapest && wanted.iter().all(|(role, _)| tool.takes_name(role)) {
            return Ok(wanted.map(|(role, name)| Element::by_name(role, name)));
        }
        let terms = wanted.map(|(role, name)| Term::Control(role, name));
        let answer = |sight: &Sight<'_>| {
            let found: Option<Vec<Element>> =
                wanted.iter().map(|&control| latest(sight.remembered, control)).collect();
            found?.try_into().ok()
        };
        self.insist(&Question { terms: &terms, most: N, answer: &answer })
    }

    /// The first of `wanted` that is on the page now.
    pub fn look_for_first_of(&mut self, wanted: [(&str, &str); 2]) -> Result<Element> {
        let terms = wanted.map(|(role, name)| Term::Control(role, name));
        let answer = |sight: &Sight<'_>| wanted.iter().find_map(|&it| latest(sight.elements, it));
        self.insist(&Question { terms: &terms, most: 2, answer: &answer })
    }

    /// Looks at the first `most` matches of `term`, and takes something from the elements there.
    pub fn scan<T>(
        &mut self,
        term: Term<'_>,
        most: usize,
        take: impl Fn(&[Element]) -> Option<T>,
    ) -> Result<T> {
        self.insist(&Question { terms: &[term], most, answer: &|sight| take(sight.elements) })
    }

    /// Looks for `words`, and gives the first group of `pattern` in the reply.
    pub fn read(&mut self, words: &str, pattern: &str) -> Result<String> {
        self.insist(&Question { terms: &[Term::Text(words)], most: 1, answer: &capture(pattern)? })
    }

    /// Like [`Self::read`] for text that may not be there: one look, and no second try.
    pub fn glance_at(&mut self, words: &str, pattern: &str) -> Result<Option<String>> {
        let answer = capture(pattern)?;
        self.look(&Question { terms: &[Term::Text(words)], most: 1, answer: &answer }, true)
    }

    /// The code in the sentence "... `label` is KQ-482913".
    pub fn read_code(&mut self, label: &str) -> Result<String> {
        self.read(label, &code_after(label))
    }

    /// Like [`Self::read_code`] for a sentence that is still to come.
    pub fn await_code(&mut self, label: &str) -> Result<String> {
        let answer = capture(&code_after(label))?;
        let question = Question { terms: &[Term::Text(label)], most: 1, answer: &answer };
        let wait = self.first_request(&[Action::WaitFor(label)]);
        if wait.as_ref().is_some_and(|wait| self.join_to_pending(wait)) {
            return self.insist(&question);
        }
        // The action may take as long as the delay, and its reply then makes waiting needless.
        if let (Style::Cheapest, Some(search)) =
            (self.style, self.first_request(&[question.search()]))
        {
            self.join_to_pending(&search);
        }
        let reply = self.act()?;
        if let Some(code) = self.consider(&reply, &question).filter(|_| self.may_trust(&reply)) {
            return Ok(code);
        }
        if let Some(wait) = wait {
            self.pending.push(wait);
            return self.insist(&question);
        }
        for _ in 0..POLLS {
            std::thread::sleep(POLLING_INTERVAL);
            self.slept += POLLING_INTERVAL;
            if let Some(code) = self.look(&question, true)? {
                return Ok(code);
            }
        }
        bail!("{label:?} did not appear")
    }

    /// Every tool has the actions that scripts plan; a unit test holds them to that.
    fn plan(&mut self, action: &Action<'_>) {
        let tool = self.driver.tool;
        for request in tool.requests(action).into_iter().flatten() {
            if !self.join_to_pending(&request) {
                self.pending.push(request);
            }
        }
    }

    fn join_to_pending(&mut self, request: &Request) -> bool {
        let Some(last) = self.pending.last_mut() else { return false };
        self.driver.tool.merge(last, request).map(|both| *last = both).is_some()
    }

    /// Makes the pending calls, and gives the last reply.
    fn act(&mut self) -> Result<String> {
        let mut last = String::new();
        for request in std::mem::take(&mut self.pending) {
            last = self.call(request)?;
        }
        Ok(last)
    }

    fn call(&mut self, request: Request) -> Result<String> {
        let reply = self.driver.call(request)?;
        ensure!(!reply.is_error || self.driver.tool.found_nothing(&reply), "{}", reply.text);
        self.remembered.extend(self.driver.elements(&reply.text));
        Ok(reply.text)
    }

    /// Looks the tool's cheapest way, then once more in case the page was slow, then at all of it.
    fn insist<T>(&mut self, question: &Question<'_, T>) -> Result<T> {
        for _ in 0..2 {
            if let Some(found) = self.look(question, false)? {
                return Ok(found);
            }
        }
        let page = self.look_with(self.view(&[Action::Snapshot])?)?;
        self.consider(&page, question)
            .with_context(|| format!("no reply showed {:?}", question.terms))
    }

    /// Does what is pending, and looks once unless the reply to that already tells enough.
    fn look<T>(&mut self, question: &Question<'_, T>, may_lack: bool) -> Result<Option<T>> {
        let request = match self.style {
            Style::Whole => self.view(&[Action::Snapshot])?,
            Style::Cheapest => self.view(&[question.search(), Action::Snapshot])?,
        };
        let joined = self.join_to_pending(&request);
        let reply = self.act()?;
        if joined || self.driver.tool.shows_whole_page(&reply) {
            return Ok(self.consider(&reply, question));
        }
        if self.style == Style::Cheapest {
            let found = self.consider(&reply, question);
            let showed_changes = !self.driver.elements(&reply).is_empty();
            if found.is_some() || (may_lack && showed_changes) {
                return Ok(found);
            }
        }
        let view = self.look_with(request)?;
        Ok(self.consider(&view, question))
    }

    fn look_with(&mut self, request: Request) -> Result<String> {
        std::thread::sleep(THINKING_TIME);
        self.call(request)
    }

    /// In the whole style, a script takes nothing from a partial view.
    fn may_trust(&self, reply: &str) -> bool {
        self.style == Style::Cheapest || self.driver.tool.shows_whole_page(reply)
    }

    /// The call for the first of `actions` that the tool has.
    fn first_request(&self, actions: &[Action<'_>]) -> Option<Request> {
        actions.iter().find_map(|action| self.driver.tool.requests(action)?.pop())
    }

    fn view(&self, views: &[Action<'_>]) -> Result<Request> {
        self.first_request(views).context("the tool has no snapshot")
    }

    fn consider<T>(&self, text: &str, question: &Question<'_, T>) -> Option<T> {
        let elements = self.driver.elements(text);
        (question.answer)(&Sight { text, elements: &elements, remembered: &self.remembered })
    }
}

fn latest(elements: &[Element], (role, name): (&str, &str)) -> Option<Element> {
    elements.iter().rfind(|element| element.role == role && element.name.trim() == name).cloned()
}

fn code_after(label: &str) -> String {
    format!("{} is ({CODE})", regex::escape(label))
}

fn capture(pattern: &str) -> Result<impl Fn(&Sight<'_>) -> Option<String> + use<>> {
    let pattern = Regex::new(pattern)?;
    Ok(move |sight: &Sight<'_>| Some(pattern.captures(sight.text)?.get(1)?.as_str().to_owned()))
}
