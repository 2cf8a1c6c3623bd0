//! Names of keys, as on a US keyboard.

use serde_json::{Value, json};

use crate::error::{Error, ErrorKind, Result};
use crate::text::quote;

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

/// The DOM's name, other accepted names, the Windows key code, and the modifier bit.
const NAMED: [(&str, &[&str], u32, u8); 18] = [
    ("Backspace", &[], 8, 0),
    ("Tab", &[], 9, 0),
    ("Enter", &["Return"], 13, 0),
    ("Shift", &[], 16, SHIFT),
    ("Control", &["Ctrl"], 17, CONTROL),
    ("Alt", &["Option"], 18, ALT),
    ("Escape", &["Esc"], 27, 0),
    ("PageUp", &[], 33, 0),
    ("PageDown", &[], 34, 0),
    ("End", &[], 35, 0),
    ("Home", &[], 36, 0),
    ("ArrowLeft", &["Left"], 37, 0),
    ("ArrowUp", &["Up"], 38, 0),
    ("ArrowRight", &["Right"], 39, 0),
    ("ArrowDown", &["Down"], 40, 0),
    ("Insert", &[], 45, 0),
    ("Delete", &["Del"], 46, 0),
    ("Meta", &["Cmd", "Command"], 91, META),
];

/// The characters of a key without and with Shift, its code, and its Windows key code.
const PUNCTUATION: [(&str, &str, u32); 12] = [
    (" ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

#[derive(Debug, Default)]
struct Key {
    name: String,
    code: String,
    windows_code: u32,
    text: String,
    modifier: u8,
}

/// Keys that are held down together, such as `Control+a`.
#[derive(Debug)]
pub(super) struct Chord(Vec<Key>);

impl Key {
    fn character(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let shifted_digit = SHIFTED_DIGITS.chars().zip('0'..).find(|(sign, _)| *sign == character);
        let (code, windows_code) = match (upper, shifted_digit) {
            ('A'..='Z', _) => (format!("Key{upper}"), upper.into()),
            (digit @ '0'..='9', _) | (_, Some((_, digit))) => {
                (format!("Digit{digit}"), digit.into())
            }
            _ => PUNCTUATION
                .iter()
                .find(|(characters, ..)| characters.contains(character))
                .map_or((String::new(), 0), |&(_, code, number)| (code.to_owned(), number)),
        };
        Self { name: character.into(), code, windows_code, text: character.into(), modifier: 0 }
    }

    fn named(name: &str) -> Option<Self> {
        let is = |known: &&str| known.eq_ignore_ascii_case(name);
        let mut characters = name.chars();
        if let (Some(character), None) = (characters.next(), characters.next()) {
            return Some(Self::character(character));
        }
        if is(&"Space") {
            return Some(Self::character(' '));
        }
        if let Some(number @ 1..=12) =
            name.strip_prefix(['F', 'f']).and_then(|n| n.parse::<u32>().ok())
        {
            let name = format!("F{number}");
            return Some(Self {
                code: name.clone(),
                name,
                windows_code: 111 + number,
                ..Self::default()
            });
        }
        let &(name, _, windows_code, modifier) =
            NAMED.iter().find(|(name, aliases, ..)| is(name) || aliases.iter().any(is))?;
        Some(Self {
            name: name.to_owned(),
            code: if modifier == 0 { name.to_owned() } else { format!("{name}Left") },
            windows_code,
            text: if name == "Enter" { "\r" } else { "" }.to_owned(),
            modifier,
        })
    }
}

impl Chord {
    pub(super) fn character(character: char) -> Self {
        Self(vec![Key::character(character)])
    }

    /// Reads chords that are set apart by spaces.
    pub(super) fn parse_all(text: &str) -> Result<Vec<Self>> {
        match text.trim() {
            "" if text == " " => Ok(vec![Self::character(' ')]),
            "" => Err(unknown(text)),
            _ => text.split_whitespace().map(Self::parse).collect(),
        }
    }

    fn parse(chord: &str) -> Result<Self> {
        // The last key can be the plus sign itself.
        let end = chord.char_indices().last().map_or(0, |(at, _)| at);
        let last = chord[..end].rfind('+').map_or(0, |plus| plus + 1);
        let names = chord[..last].split_terminator('+').chain([&chord[last..]]);
        names
            .map(|name| Key::named(name).ok_or_else(|| unknown(name)))
            .collect::<Result<_>>()
            .map(Self)
    }

    /// The events of pressing the keys in order and releasing them in reverse.
    pub(super) fn events(&self) -> Vec<Value> {
        let (mut downs, mut ups) = (Vec::new(), Vec::new());
        let mut modifiers = 0;
        for key in &self.0 {
            let cased = |text: &str| match modifiers & SHIFT != 0 && text.len() == 1 {
                true => text.to_ascii_uppercase(),
                false => text.to_owned(),
            };
            let text = if modifiers & !SHIFT == 0 { cased(&key.text) } else { String::new() };
            let up = json!({ "type": "keyUp", "key": cased(&key.name), "code": key.code,
                "windowsVirtualKeyCode": key.windows_code, "modifiers": modifiers });
            modifiers |= key.modifier;
            let mut down = up.clone();
            down["type"] = json!(if text.is_empty() { "rawKeyDown" } else { "keyDown" });
            down["modifiers"] = json!(modifiers);
            down["text"] = json!(text);
            if cfg!(target_os = "macos") && modifiers == META {
                down["commands"] = json!(editing_command(&key.code).as_slice());
            }
            downs.push(down);
            ups.push(up);
        }
        downs.extend(ups.into_iter().rev());
        downs
    }
}

/// On macOS these shortcuts belong to the menu bar, which events sent to a page never pass.
fn editing_command(code: &str) -> Option<&'static str> {
    let commands = [
        ("KeyA", "selectAll"),
        ("KeyC", "copy"),
        ("KeyV", "paste"),
        ("KeyX", "cut"),
        ("KeyZ", "undo"),
    ];
    commands.into_iter().find(|(key, _)| *key == code).map(|(_, command)| command)
}

fn unknown(name: &str) -> Error {
    let advice = "use names such as Enter, ArrowDown or Control+a, and fill to type text";
    Error::new(ErrorKind::InvalidArgument, format!("{} is not a key; {advice}", quote(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<Vec<String>> {
        let chords = Chord::parse_all(text).unwrap();
        chords.into_iter().map(|chord| chord.0.into_iter().map(|key| key.name).collect()).collect()
    }

    #[test]
    fn chords_take_aliases_and_the_plus_key() {
        assert_eq!(
            names("ctrl++ + esc é"),
            [vec!["Control", "+"], vec!["+"], vec!["Escape"], vec!["é"]]
        );
        assert_eq!(names(" "), names("Space"));
    }

    #[test]
    fn what_is_no_key_is_refused() {
        for text in ["", "hello", "Control+", "F13", "++a"] {
            assert!(Chord::parse_all(text).is_err(), "{text}");
        }
    }
}
