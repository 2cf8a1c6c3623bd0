//! Names of keys, as on a US keyboard.

use serde_json::{Value, json};

use crate::error::{Error, ErrorKind, Result};
use crate::text::quote;

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;
const IS_MAC: bool = cfg!(target_os = "macos");
/// The most chords in one call, repeats included.
const MOST_CHORDS: usize = 1000;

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

#[derive(Clone, Debug, Default)]
struct Key {
    name: String,
    code: String,
    windows_code: u32,
    text: String,
    modifier: u8,
}

/// Keys that are held down together, such as `Control+a`.
#[derive(Clone, Debug, Default)]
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
        if is(&"ControlOrMeta") {
            return Self::named(if IS_MAC { "Meta" } else { "Control" });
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

    /// Reads chords that are set apart by spaces. `Tab*3` repeats one.
    pub(super) fn parse_all(text: &str) -> Result<Vec<Self>> {
        match text.trim() {
            "" if text == " " => return Ok(vec![Self::character(' ')]),
            "" => return Err(unknown(text)),
            _ => {}
        }
        let mut chords = Vec::new();
        for word in text.split_whitespace() {
            let (chord, times) = repeated(word);
            if times == 0 || times > MOST_CHORDS - chords.len() {
                let message = format!("press 1 to {MOST_CHORDS} keys in a call, repeats included");
                return Err(Error::new(ErrorKind::InvalidArgument, message));
            }
            chords.extend(std::iter::repeat_n(Self::parse(chord)?, times));
        }
        Ok(chords)
    }

    /// Reads keys to hold during a click, such as `Control+Alt`.
    pub(super) fn modifiers(text: &str) -> Result<Self> {
        let modifier = |name| {
            Key::named(name).filter(|key| key.modifier != 0).ok_or_else(|| {
                let advice = "use Shift, Control, Alt, Meta or ControlOrMeta, joined by +";
                let message = format!("{} is not a modifier; {advice}", quote(name));
                Error::new(ErrorKind::InvalidArgument, message)
            })
        };
        let names = text.split(['+', ',', ' ']).filter(|name| !name.is_empty());
        names.map(modifier).collect::<Result<_>>().map(Self)
    }

    /// CDP's bits for the modifiers among the keys.
    pub(super) fn bits(&self) -> u8 {
        self.0.iter().fold(0, |bits, key| bits | key.modifier)
    }

    /// Whether it ends in a key with which a page takes what was entered.
    pub(super) fn commits(&self) -> bool {
        self.0.last().is_some_and(|key| ["Enter", "Tab"].contains(&key.name.as_str()))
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
        self.events_on(IS_MAC)
    }

    fn events_on(&self, is_mac: bool) -> Vec<Value> {
        let (mut downs, mut ups) = (Vec::new(), Vec::new());
        let mut modifiers = 0;
        for key in &self.0 {
            let cased = |text: &str| match text.as_bytes() {
                &[byte] if modifiers & SHIFT != 0 => shifted(byte.into()).to_string(),
                _ => text.to_owned(),
            };
            let text = if modifiers & !SHIFT == 0 { cased(&key.text) } else { String::new() };
            let up = json!({ "type": "keyUp", "key": cased(&key.name), "code": key.code,
                "windowsVirtualKeyCode": key.windows_code, "modifiers": modifiers });
            modifiers |= key.modifier;
            let mut down = up.clone();
            down["type"] = json!(if text.is_empty() { "rawKeyDown" } else { "keyDown" });
            down["modifiers"] = json!(modifiers);
            down["text"] = json!(text);
            if let Some(command) = editing_command(modifiers, &key.code).filter(|_| is_mac) {
                down["commands"] = json!([command]);
            }
            downs.push(down);
            ups.push(up);
        }
        downs.extend(ups.into_iter().rev());
        downs
    }
}

/// Splits `Tab*3`. A star with no digits after it is the key of that name.
fn repeated(word: &str) -> (&str, usize) {
    let is_count = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match word.rsplit_once('*') {
        Some((chord, times)) if !chord.is_empty() && is_count(times) => {
            (chord, times.parse().unwrap_or(usize::MAX))
        }
        _ => (word, 1),
    }
}

/// What a character's key types while Shift is down.
fn shifted(character: char) -> char {
    let sign = character.to_digit(10).and_then(|digit| SHIFTED_DIGITS.chars().nth(digit as usize));
    let pair = PUNCTUATION.iter().find(|(characters, ..)| characters.starts_with(character));
    sign.or(pair.and_then(|(characters, ..)| characters.chars().last()))
        .unwrap_or(character.to_ascii_uppercase())
}

/// On macOS the system turns these shortcuts into commands, and events sent to a page never pass it.
fn editing_command(modifiers: u8, code: &str) -> Option<String> {
    let is_shifted = modifiers & SHIFT != 0;
    let command = match (modifiers & !SHIFT, code) {
        (META, "KeyZ") if is_shifted => "redo",
        (META, "KeyZ") => "undo",
        (META, "KeyA") => "selectAll",
        (META, "KeyC") => "copy",
        (META, "KeyV") => "paste",
        (META, "KeyX") => "cut",
        (META, "Backspace") => "deleteToBeginningOfLine",
        (META, "ArrowLeft") => "moveToLeftEndOfLine",
        (META, "ArrowRight") => "moveToRightEndOfLine",
        (META, "ArrowUp") => "moveToBeginningOfDocument",
        (META, "ArrowDown") => "moveToEndOfDocument",
        (ALT, "Backspace") => "deleteWordBackward",
        (ALT, "Delete") => "deleteWordForward",
        (ALT, "ArrowLeft") => "moveWordLeft",
        (ALT, "ArrowRight") => "moveWordRight",
        (CONTROL, "KeyA") => "moveToBeginningOfParagraph",
        (CONTROL, "KeyE") => "moveToEndOfParagraph",
        _ => return None,
    };
    match is_shifted {
        true if command.starts_with("move") => Some(format!("{command}AndModifySelection")),
        true if command != "redo" => None,
        _ => Some(command.to_owned()),
    }
}

fn unknown(name: &str) -> Error {
    let advice = "use names such as Enter, ArrowDown or Control+a, and fill or type for text";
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
    fn a_star_repeats_unless_it_is_the_key() {
        assert_eq!(names("Shift+Tab*2 * **2"), names("Shift+Tab Shift+Tab * * *"));
    }

    fn last_down(chord: &str, is_mac: bool) -> Value {
        let events = Chord::parse(chord).unwrap().events_on(is_mac);
        events[events.len() / 2 - 1].clone()
    }

    #[test]
    fn shift_types_the_upper_sign_of_a_key() {
        for (chord, text) in
            [("Shift+1", "!"), ("Shift+/", "?"), ("Shift+a", "A"), ("Shift+?", "?")]
        {
            assert_eq!(last_down(chord, false)["text"], text);
        }
    }

    #[test]
    fn editing_keys_carry_their_command_on_macos_alone() {
        for (chord, command) in [
            ("Meta+a", "selectAll"),
            ("Shift+Meta+z", "redo"),
            ("Alt+Shift+Left", "moveWordLeftAndModifySelection"),
        ] {
            assert_eq!(last_down(chord, true)["commands"], json!([command]));
            assert_eq!(last_down(chord, false)["commands"], Value::Null);
        }
    }

    #[test]
    fn what_is_no_key_is_refused() {
        for text in ["", "hello", "Control+", "F13", "++a", "a*0", "a*1001", "a*600 b*600", "*3"] {
            assert!(Chord::parse_all(text).is_err(), "{text}");
        }
    }
}
