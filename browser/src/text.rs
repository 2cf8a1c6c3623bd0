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

/// Quotes as many labels as fit, joined by `|`, and counts the rest.
pub(crate) fn quote_list(labels: &[String]) -> String {
    let mut length = 0;
    let fits = |label: &&String| {
        length += label.chars().count() + 1;
        length <= LONGEST
    };
    let shown = labels.iter().take_while(fits).count().max(labels.len().min(1));
    match labels.len() - shown {
        0 => quote(&labels.join("|")),
        _ => format!("{} and more", quote(&labels[..shown].join("|"))),
    }
}
