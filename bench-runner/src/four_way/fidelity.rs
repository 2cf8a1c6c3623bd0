//! How much of a page a view kept, judged against the browser's own account and never axsnap's.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::LazyLock;

use regex::Regex;

use super::results::Kept;
use crate::drivers::Element;

/// Scripts written without spaces count by the character.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let unspaced = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}";
    Regex::new(&format!(r"[{unspaced}]|[\p{{L}}\p{{N}}--[{unspaced}]]+")).expect("a valid pattern")
});

/// Enough links to tell whether a view prints their targets.
const LINKS_SAMPLED: usize = 40;

#[derive(Default)]
pub struct Truth {
    words: HashMap<String, usize>,
    controls: HashMap<Family, usize>,
    link_targets: Vec<String>,
}

/// Tools disagree on exact roles (a date input is a `textbox` to one and a `Date` to another).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    Link,
    Button,
    Field,
    Choice,
}

fn family(role: &str) -> Option<Family> {
    Some(match role.to_lowercase().as_str() {
        "link" | "doc-noteref" | "doc-backlink" | "doc-biblioref" | "doc-glossref" => Family::Link,
        "button" | "menuitem" | "tab" => Family::Button,
        "textbox" | "searchbox" | "combobox" | "listbox" | "spinbutton" | "slider" => Family::Field,
        "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio" => Family::Choice,
        _ => return None,
    })
}

impl Truth {
    /// From `innerText`, the roles in the raw accessibility tree, and visible links' `href`s.
    pub fn new(text: &str, roles: &[Element], hrefs: &[String]) -> Self {
        let mut targets: Vec<&str> =
            hrefs.iter().map(|href| href.trim_start_matches(['.', '/'])).collect();
        // A target that could be mistaken for the page's own words proves nothing.
        targets.retain(|target| target.contains(['/', '?']) && !text.contains(target));
        let stride = targets.len().div_ceil(LINKS_SAMPLED).max(1);
        Self {
            words: words(text),
            controls: controls(roles),
            link_targets: targets.into_iter().step_by(stride).map(str::to_owned).collect(),
        }
    }

    /// `elements` are those to which the view gives a ref.
    pub fn kept_by(&self, view: &str, elements: &[Element]) -> Kept {
        // An escaped line break would glue an `n` to the next word.
        let unescaped = view.replace("\\n", " ").replace("\\t", " ");
        let unescaped = decode_unicode_escapes(&unescaped);
        let printed = self.link_targets.iter().filter(|target| view.contains(*target)).count();
        Kept {
            text: overlap(&self.words, &words(&unescaped)),
            controls: overlap(&self.controls, &controls(elements)),
            link_targets: share(printed, self.link_targets.len()),
        }
    }
}

/// CDP writes all text beyond ASCII as `\uXXXX`.
fn decode_unicode_escapes(text: &str) -> std::borrow::Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\\u[0-9a-fA-F]{4})+").expect("a valid pattern"));
    ESCAPES.replace_all(text, |run: &regex::Captures<'_>| {
        serde_json::from_str::<String>(&format!("\"{}\"", &run[0])).unwrap_or_default()
    })
}

fn words(text: &str) -> HashMap<String, usize> {
    tally(WORD.find_iter(text).map(|word| word.as_str().to_lowercase()))
}

fn controls(elements: &[Element]) -> HashMap<Family, usize> {
    tally(elements.iter().filter_map(|element| family(&element.role)))
}

fn tally<T: Eq + Hash>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// Each occurrence in the page needs one of its own in the view.
fn overlap<T: Eq + Hash>(page: &HashMap<T, usize>, view: &HashMap<T, usize>) -> Option<f64> {
    let kept =
        page.iter().map(|(item, &count)| view.get(item).map_or(0, |&shown| shown.min(count)));
    share(kept.sum(), page.values().sum())
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn elements(roles: &[&str]) -> Vec<Element> {
        let element = |role: &&str| Element { role: role.to_string(), ..Element::default() };
        roles.iter().map(element).collect()
    }

    #[test]
    fn repeating_one_thing_does_not_make_up_for_another() {
        let hrefs = ["/help/start".to_owned(), "top".to_owned()];
        let truth = Truth::new("Buy buy now later", &elements(&["link", "searchbox"]), &hrefs);
        let kept = truth.kept_by("BUY now now now top", &elements(&["link", "link", "heading"]));
        assert_eq!(kept, Kept { text: Some(0.5), controls: Some(0.5), link_targets: Some(0.0) });

        let all = truth.kept_by(r"buy\nbuy now later /help/start", &elements(&["textbox", "link"]));
        assert_eq!(all, Kept { text: Some(1.0), controls: Some(1.0), link_targets: Some(1.0) });
    }

    #[test]
    fn unspaced_scripts_count_by_character_even_when_escaped() {
        let kept = Truth::new("神经网络", &[], &[]).kept_by(r"[神](e1)\u7ecf网", &[]);
        assert_eq!(kept, Kept { text: Some(0.75), controls: None, link_targets: None });
    }
}
