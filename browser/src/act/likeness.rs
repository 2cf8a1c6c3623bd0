//! Whether what a field shows is the text that it was given.

/// The longest prefix or unit that a field may add, in bytes.
const LONGEST_AFFIX: usize = 12;
/// With this many digits, text is a phone's or a card's number, whose grouping means nothing.
const FEWEST_SERIAL_DIGITS: usize = 7;

/// Whether a field's value is the text, perhaps dressed up: in another case, with other spacing, or
/// with the punctuation, prefix or unit of a mask. A number must stay the same number.
pub(super) fn holds(value: &str, text: &str) -> bool {
    let is_dressed = |value: &str| is_punctuated(value, text) || is_regrouped(value, text);
    is_dressed(value) || (!text.trim().is_empty() && bare_forms(value, text).any(is_dressed))
}

fn is_punctuated(value: &str, text: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(char::is_whitespace, "");
    let (value, text) = (letters(value), letters(text));
    if let Some((held, typed)) = number(&value).zip(number(&text)) {
        return held == typed;
    }
    // Commas that make no number, as in `15,00,00`, are not the punctuation of a mask.
    if number(&text).is_some() && value.contains(',') {
        return false;
    }
    let mut wanted = text.chars().peekable();
    let only_adds_punctuation =
        value.chars().all(|held| wanted.next_if_eq(&held).is_some() || !held.is_alphanumeric());
    // In a date, a separator in another place makes another date.
    let keeps_groups = !is_date(&text) || groups(&value).eq(groups(&text));
    (only_adds_punctuation && wanted.next().is_none() && keeps_groups)
        || (is_date(&text) && !value.contains(char::is_alphabetic) && keeps_groups)
}

fn is_regrouped(value: &str, text: &str) -> bool {
    let is_serial = |text: &str| {
        text.chars().all(|it| it.is_ascii_digit() || " ()-+".contains(it)) && !text.starts_with('-')
    };
    let digits: String = groups(text).collect();
    is_serial(text)
        && is_serial(value)
        && !is_date(text)
        && digits.len() >= FEWEST_SERIAL_DIGITS
        && groups(value).collect::<String>() == digits
}

fn groups(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_digit()).filter(|group| !group.is_empty())
}

fn is_date(text: &str) -> bool {
    let lengths: Vec<usize> = groups(text).map(str::len).collect();
    matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4])
        && !text.contains(char::is_alphabetic)
}

/// The value without a country's code, without a unit around a figure, and without a prefix.
fn bare_forms<'a>(value: &'a str, text: &str) -> impl Iterator<Item = &'a str> {
    let value = value.trim();
    let national = value.strip_prefix('+').and_then(|rest| rest.split_once([' ', '(', '-']));
    let national = national.filter(|(code, _)| code.len() <= 3).map(|(_, rest)| rest);
    let is_unit = |it: char| it.is_alphabetic() || " °²³/".contains(it);
    let figure = value.trim_start_matches(is_unit).trim_end_matches(|it| is_unit(it) || it == '.');
    let is_figure =
        !text.contains(char::is_alphabetic) && value.len() - figure.len() <= LONGEST_AFFIX;
    let unprefixed = value.strip_suffix(text).filter(|prefix| {
        prefix.len() <= LONGEST_AFFIX
            && prefix.starts_with(char::is_alphabetic)
            && prefix.ends_with(['-', '/', ':', '#', '_'])
            && !prefix.contains(|it: char| it.is_numeric() || it.is_whitespace())
    });
    let unprefixed = unprefixed.map(|prefix| &value[prefix.len()..]);
    [national, is_figure.then_some(figure), unprefixed].into_iter().flatten()
}

/// A number written with as many decimals as a field shows, and with its separator.
pub(super) fn with_decimals_of(text: &str, shown: &str) -> Option<String> {
    let (is_negative, whole, fraction) = number(text)?;
    let shown = shown.trim_end_matches(|it: char| !it.is_ascii_digit());
    let (separator, decimals) = shown.split_at(shown.rfind(['.', ','])?).1.split_at(1);
    let sign = if is_negative { "-" } else { "" };
    let written = format!("{sign}{whole}{separator}{fraction:0<2}");
    (decimals.len() == 2 && written != text).then_some(written)
}

/// A number's sign, whole part and fraction. They stay digits, as a float would round a card's
/// number and drop a postcode's leading zero.
fn number(text: &str) -> Option<(bool, String, String)> {
    let text = text.replace(['$', '€', '£', '¥', '₹', '%', '+'], "");
    let unsigned = text.strip_prefix(['-', '−']);
    let digits = unsigned.unwrap_or(&text);
    // A last comma that is not followed by three digits is a decimal one.
    let decimal_comma =
        digits.rsplit_once(',').filter(|(_, end)| end.len() != 3 && !end.contains('.'));
    let (whole, fraction) = decimal_comma.or(digits.split_once('.')).unwrap_or((digits, ""));
    if whole.rsplit_once([',', '.']).is_some_and(|(_, last_group)| last_group.len() != 3) {
        return None;
    }
    let whole = whole.replace([',', '.'], "");
    let all = format!("{whole}{fraction}");
    let whole = if whole.is_empty() { "0".to_owned() } else { whole };
    (!all.is_empty() && all.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| (unsigned.is_some(), whole, fraction.trim_end_matches('0').to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_may_dress_text_up() {
        for (value, text) in [
            ("(555) 123-4567", "5551234567"),
            ("(555) 123-4567", "555-123-4567"),
            ("+1 (202) 555-0147", "2025550147"),
            ("AB1 2CD", "ab12cd"),
            ("\n", ""),
            ("12.50 kg", "12.5"),
            ("EUR 1.500,00", "1500"),
            ("INV-0058", "0058"),
            ("https://shop.test", "shop.test"),
            ("09.03.2031", "09/03/2031"),
        ] {
            assert!(holds(value, text), "{value} for {text}");
        }
    }

    #[test]
    fn a_field_may_not_lose_or_add_any() {
        for (value, text) in [
            ("abcd", "abcdef"),
            ("15", "1.5"),
            ("15,00,00", "1500"),
            ("15,00,00", "150000"),
            ("old new", "new"),
            ("120 kg", "12"),
            ("-12 °C", "12"),
            ("+1 (202) 555-014", "2025550147"),
            ("1 (202) 555-0147", "2025550147"),
            ("20/31/0309", "2031-03-09"),
            ("kg", ""),
            ("0", ""),
        ] {
            assert!(!holds(value, text), "{value} for {text}");
        }
    }

    #[test]
    fn cents_are_written_out_as_the_field_does() {
        assert_eq!(with_decimals_of("1500", "$15.00").unwrap(), "1500.00");
        assert_eq!(with_decimals_of("7.5", "0,75 €").unwrap(), "7,50");
        assert_eq!(with_decimals_of("1500", "1,500"), None);
    }
}
