//! Writes the inputs that reached a page as lines of a Playwright test.

use std::time::Duration;

use axsnap::Pattern;
use axsnap_browser::{Caret, Focus, Input, Spot};
use serde_json::Value;

use crate::secrets::name_in;

/// A string in JavaScript, on one line.
pub(crate) fn literal(text: &str) -> String {
    Value::from(text).to_string()
}

/// An expression for entered text, in which a secret stands as `secret:NAME`.
pub(crate) fn expression(text: &str) -> String {
    name_in(text).map_or_else(|| literal(text), |name| format!("process.env[{}]", literal(name)))
}

/// Checks that the expression `text` comes to have some words or a `/pattern/`, or to lack them.
pub(crate) fn assertion(text: &str, wanted: &str, gone: bool, limit: Option<Duration>) -> String {
    let pattern = match Pattern::in_query(wanted, false) {
        Some(Pattern { source, ignores_case }) => {
            format!("new RegExp({}, \"m{}\")", literal(source), if ignores_case { "i" } else { "" })
        }
        None => format!("words({})", literal(wanted)),
    };
    let limit = limit.map(|it| format!(", {{ timeout: {} }}", it.as_millis())).unwrap_or_default();
    format!("expect.poll(() => {text}{limit}){}.toMatch({pattern})", if gone { ".not" } else { "" })
}

/// Joins the characters that were typed in a row into one text.
pub(super) fn with_whole_texts(inputs: Vec<Input>) -> Vec<Input> {
    let mut joined: Vec<Input> = Vec::new();
    for input in inputs {
        if let Input::Text { focus, text, is_inserted, is_masked } = &input
            && let Some(Input::Text { focus: start, text: all, is_inserted: any, is_masked: was }) =
                joined.last_mut()
            && is_masked == was
            && focus.as_ref().is_none_or(|focus| focus.caret != Caret::All)
            // A masked code may be spread over a row of boxes.
            && (*is_masked || locator_of(focus) == locator_of(start))
        {
            all.push_str(text);
            *any |= is_inserted;
        } else {
            joined.push(input);
        }
    }
    joined
}

fn locator_of(focus: &Option<Focus>) -> Option<&str> {
    focus.as_ref().map(|focus| focus.locator.as_str())
}

/// The expressions to await. `value` is what a field was given, if the inputs are those of `fill`.
pub(super) fn expressions(inputs: &[Input], value: Option<&str>) -> Vec<String> {
    let mut writer = Writer { value, focus: None, lines: Vec::new() };
    let mut rest = inputs;
    while !rest.is_empty() {
        rest = &rest[writer.write(rest)..];
    }
    writer.lines
}

struct Writer<'a> {
    value: Option<&'a str>,
    /// The element that the last key went to.
    focus: Option<&'a str>,
    lines: Vec<String>,
}

impl<'a> Writer<'a> {
    /// Writes the first inputs, and returns their number.
    fn write(&mut self, inputs: &'a [Input]) -> usize {
        let (line, taken) = match inputs {
            [Input::Click { .. }, ..] => self.pointer(inputs),
            [first @ Input::Key { focus, key }, ..] => {
                let is_same = |it: &&Input| match it {
                    Input::Key { focus: at, key: it } => {
                        it == key && locator_of(at) == locator_of(focus)
                    }
                    it => *it == first,
                };
                let times = inputs.iter().take_while(is_same).count();
                (self.key(focus, key, times), times)
            }
            [Input::Text { focus, text, is_inserted, .. }, ..] => {
                (self.text(focus, text, *is_inserted), 1)
            }
            [Input::Wheel { over, point: (x, y), by: (right, down) }, ..] => {
                let to_point = || format!("page.mouse.move({x}, {y})");
                self.lines.push(over.as_ref().map_or_else(to_point, |it| format!("{it}.hover()")));
                (format!("page.mouse.wheel({right}, {down})"), 1)
            }
            [Input::Drop { at, has_files: true }, ..] => {
                (format!("dropFiles({}, {})", at.locator, self.files()), 1)
            }
            [Input::Files { locator }, ..] => {
                (format!("{locator}.setInputFiles({})", self.files()), 1)
            }
            [Input::Paste { locator, text, html }, ..] => {
                (format!("paste({locator}, {}, {})", expression(text), literal(html)), 1)
            }
            [Input::Value { locator, value }, ..] => {
                (format!("{locator}.fill({})", expression(value)), 1)
            }
            [Input::Options { locator, options, is_hidden }, ..] => {
                let force = if *is_hidden { ", { force: true }" } else { "" };
                (format!("{locator}.selectOption({}{force})", Value::from(options.clone())), 1)
            }
            [Input::Event { locator, name }, ..] => {
                (format!("{locator}.dispatchEvent({})", literal(name)), 1)
            }
            [Input::Blur { locator }, ..] => {
                self.focus = None;
                (format!("{locator}.blur()"), 1)
            }
            _ => return 1,
        };
        self.lines.push(line);
        taken
    }

    /// A press of a button, with the inputs after it that say what it became.
    fn pointer(&mut self, inputs: &'a [Input]) -> (String, usize) {
        let [Input::Click { at, button, modifiers, ticks, list }, rest @ ..] = inputs else {
            return (String::new(), 1);
        };
        self.focus = None;
        if let Some((list, top)) = list.as_ref().filter(|_| self.value.is_some()) {
            self.lines.push(format!("{list}.evaluate((list) => list.scrollTo(0, {top}))"));
        }
        let how = options([
            ["middle", "right"]
                .get(usize::from(*button).wrapping_sub(1))
                .map(|it| format!("button: \"{it}\"")),
            (!modifiers.is_empty())
                .then(|| format!("modifiers: {}", Value::from(modifiers.clone()))),
            position("position", at),
        ]);
        let (element, ticks) = (&at.locator, ticks.filter(|_| self.value.is_some()));
        let and = if how.is_empty() { "" } else { ", " };
        match (rest, ticks) {
            ([Input::Click { .. }, Input::Double, ..], _) => {
                (format!("{element}.dblclick({how})"), 3)
            }
            ([Input::Drag { by: (x, y) }, ..], _) => {
                (format!("dragBy({element}, {x}, {y}{and}{how})"), 2)
            }
            ([Input::Drop { at: end, has_files: false }, ..], _) => {
                let steps = Some("steps: 10".to_owned());
                let how = options([
                    position("sourcePosition", at),
                    position("targetPosition", end),
                    steps,
                ]);
                (format!("{element}.dragTo({}, {how})", end.locator), 2)
            }
            ([Input::Chooser, after @ ..], _) if self.value.is_some() => {
                let taken = 2 + usize::from(matches!(after, [Input::Files { .. }, ..]));
                (format!("chooseFiles({element}, {})", self.files()), taken)
            }
            (_, Some(ticks)) => (format!("{element}.setChecked({ticks}{and}{how})"), 1),
            _ => (format!("{element}.click({how})"), 1),
        }
    }

    fn key(&mut self, focus: &'a Option<Focus>, key: &str, times: usize) -> String {
        let ignores_caret = ["Enter", "Tab", "Escape"].contains(&key);
        let presser = match focus {
            Some(Focus { locator, caret: Caret::All }) if !ignores_caret => {
                self.lines.push(format!("{locator}.selectText()"));
                "page.keyboard"
            }
            Some(Focus { locator, .. }) if ignores_caret && times == 1 => locator,
            _ => self.enter(focus),
        };
        self.focus = locator_of(focus);
        match times {
            1 => format!("{presser}.press({})", literal(key)),
            _ => format!("pressTimes(page, {}, {times})", literal(key)),
        }
    }

    fn text(&mut self, focus: &'a Option<Focus>, text: &str, is_inserted: bool) -> String {
        let text = expression(text);
        match focus {
            Some(Focus { locator, caret: Caret::All | Caret::Empty }) if self.value.is_some() => {
                self.focus = Some(locator);
                match is_inserted {
                    true => format!("{locator}.fill({text})"),
                    false => format!("typeOver({locator}, {text})"),
                }
            }
            _ if self.value.is_none() && !text.is_ascii() => {
                self.enter(focus);
                format!("typeKeys(page, {text})")
            }
            _ => {
                let method =
                    if is_inserted && self.value.is_some() { "insertText" } else { "type" };
                format!("{}.{method}({text})", self.enter(focus))
            }
        }
    }

    /// Gives the focus to an element that does not have it, and returns what then takes keys.
    fn enter(&mut self, focus: &'a Option<Focus>) -> &'static str {
        if let Some(Focus { locator, caret }) = focus
            && self.focus.replace(locator) != Some(locator)
        {
            self.lines.push(match caret {
                Caret::End => format!("focusAtEnd({locator})"),
                _ => format!("{locator}.focus()"),
            });
        }
        "page.keyboard"
    }

    fn files(&self) -> Value {
        self.value.unwrap_or_default().split_terminator('|').collect()
    }
}

fn position(name: &str, at: &Spot) -> Option<String> {
    at.point.map(|(x, y)| format!("{name}: {{ x: {x}, y: {y} }}"))
}

/// An object with the members that are given, or nothing.
fn options<const N: usize>(members: [Option<String>; N]) -> String {
    let members: Vec<String> = members.into_iter().flatten().collect();
    if members.is_empty() { String::new() } else { format!("{{ {} }}", members.join(", ")) }
}
