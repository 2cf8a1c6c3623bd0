//! Addresses as they are printed. `resolve` gives them whole.

use std::borrow::Cow;
use std::fmt::Write;

use crate::text::{self, ELLIPSIS};

const LONGEST_ASKED_FOR: usize = 500;
const LONGEST_UNASKED: usize = 120;
/// Enough for the media type.
const LONGEST_DATA: usize = 32;

/// Relative to `page` where it shares its origin, cut when very long, and with nothing in it that
/// could end a line or the brackets around it.
pub(super) fn shown<'a>(url: &'a str, page: &str, is_asked_for: bool) -> Cow<'a, str> {
    let url = relative(url, page);
    let longest = match is_asked_for {
        _ if url.starts_with("data:") => LONGEST_DATA,
        true => LONGEST_ASKED_FOR,
        false => LONGEST_UNASKED,
    };
    let is_safe = |byte: u8| byte.is_ascii_graphic() && !b"<>\"|\\".contains(&byte);
    let head = text::prefix(url, longest);
    if head.len() == url.len() && url.bytes().all(is_safe) {
        return Cow::Borrowed(url);
    }
    let mut shown = String::new();
    for byte in head.bytes() {
        if is_safe(byte) {
            shown.push(byte.into());
        } else {
            let _ = write!(shown, "%{byte:02X}");
        }
    }
    if head.len() < url.len() {
        shown.push_str(ELLIPSIS);
    }
    Cow::Owned(shown)
}

pub(crate) fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(document, _)| document)
}

fn relative<'a>(url: &'a str, page: &str) -> &'a str {
    let Some(scheme_end) = page.find("://") else { return url };
    if let Some(fragment) =
        url.strip_prefix(without_fragment(page)).filter(|rest| rest.starts_with('#'))
    {
        return fragment;
    }
    let host = scheme_end + "://".len();
    let origin = &page[..page[host..].find('/').map_or(page.len(), |slash| host + slash)];
    // `//host` would name another site.
    let is_path =
        |rest: &&str| rest.starts_with('/') && !rest.starts_with("//") && origin.len() > host;
    url.strip_prefix(origin).filter(is_path).unwrap_or(url)
}
