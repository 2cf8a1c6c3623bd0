//! Page text inside our own messages.

const LONGEST: usize = 200;

/// Quotes untrusted text, shortened, so that it cannot pass for a ref or a line of a reply.
pub(crate) fn quote(text: &str) -> String {
    let text = &*axsnap::mask_passwords(text);
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => axsnap::quote(&text[..end]) + "…",
        None => axsnap::quote(text),
    }
}
