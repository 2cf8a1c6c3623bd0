//! Searching by regular expression, with a bound on the work.

use regex_lite::{Regex, RegexBuilder};

use super::hit::Hit;
use crate::error::{Error, ErrorKind, Result};
use crate::index::{Index, Unit};

/// At worst, matching takes a step for each state of the pattern and each byte of the page. This
/// many steps take about a second.
const MOST_STEPS: usize = 120_000_000;
/// So many states are allowed on a page of any size, and no more on the smallest.
const STATES: std::ops::RangeInclusive<usize> = 100..=6000;
/// regex-lite measures a pattern in bytes: four words for a state, and about 8 for what it holds.
const STATE_BYTES: usize = 4 * size_of::<usize>() + 8;
/// See [`Pattern::hits`].
const LEAST_REREADING: usize = 64 << 10;

/// A regular expression that was given in place of words.
pub struct Pattern<'a> {
    /// What stands between the slashes.
    pub source: &'a str,
    /// Whether it has the flag `i`.
    pub ignores_case: bool,
}

impl<'a> Pattern<'a> {
    /// The pattern that a query is: all of it with `is_regex`, or else `/x/` or `/x/i`.
    pub fn in_query(query: &'a str, is_regex: bool) -> Option<Self> {
        let (source, flags) = if is_regex {
            (query, "")
        } else {
            query.trim().strip_prefix('/')?.rsplit_once('/')?
        };
        // `g` is a habit from JavaScript: every match is given anyway.
        (!source.is_empty() && matches!(flags, "" | "i" | "g" | "gi" | "ig"))
            .then(|| Self { source, ignores_case: flags.contains('i') })
    }

    pub(super) fn compile(&self, page_bytes: usize) -> Result<Regex> {
        let states = (MOST_STEPS / page_bytes.max(1)).clamp(*STATES.start(), *STATES.end());
        let mut builder = RegexBuilder::new(self.source);
        let built =
            builder.case_insensitive(self.ignores_case).size_limit(states * STATE_BYTES).build();
        built.map_err(|cause| {
            let message = if cause.to_string().contains("size limit") {
                format!(
                    "the regular expression would take too long on this page of {} kB, which allows \
                    about {states} parts, counting each repeat of {{n}}; use * or + in place of \
                    large counts, shorten it, or search for plain words",
                    page_bytes.div_ceil(1000)
                )
            } else {
                format!(
                    "the regular expression cannot be used: {cause}; fix it, or search for plain words"
                )
            };
            Error::new(ErrorKind::InvalidArgument, message)
        })
    }

    /// The first match in each unit, in document order. A match may run across a line's sentences.
    pub(super) fn hits(&self, index: &Index) -> Result<Vec<Hit>> {
        let regex = self.compile(index.flat.text.len())?;
        // Each search can read to its line's end. Once later searches of lines could have read
        // this much again, they stay within their sentence.
        let mut rereading = index.flat.text.len().max(LEAST_REREADING);
        let mut hits = Vec::new();
        for (start, text) in lines(index) {
            let mut from = 0;
            loop {
                let mut limit = text.len();
                if from > 0 {
                    match rereading.checked_sub(limit - from) {
                        Some(left) => rereading = left,
                        None => {
                            limit =
                                limit.min(index.units[index.unit_at(start + from)].span.end - start)
                        }
                    }
                }
                from = regex.find_at(&text[..limit], from).map_or(limit, |found| {
                    let unit =
                        index.unit_at(start + found.start().min(text.len().saturating_sub(1)));
                    if !found.is_empty() {
                        hits.push(Hit::at(unit, start + found.start()..start + found.end()));
                    }
                    index.units[unit].span.end - start
                });
                if from >= text.len() {
                    break;
                }
            }
        }
        Ok(hits)
    }
}

/// Each line's offset and text.
fn lines(index: &Index) -> impl Iterator<Item = (usize, &str)> {
    index.units.chunk_by(|one, next| one.node == next.node).map(|line: &[Unit]| {
        let start = line[0].span.start;
        (start, index.flat.text[start..line[line.len() - 1].span.end].trim_end())
    })
}
