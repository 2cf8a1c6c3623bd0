//! Values that the agent uses by name and never sees.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Context, Error, Result};
use crate::mask::{Mask, TELLING_LENGTH};

pub(crate) const PREFIX: &str = "secret:";
const LARGEST_FILE: usize = 64 << 10;

/// The contents of a dotenv file.
#[derive(Clone, Default)]
pub struct Secrets {
    /// None without a file.
    values: Option<BTreeMap<String, String>>,
    pub(crate) mask: Mask,
}

impl Secrets {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
            Self::parse(&bytes)
        };
        read().context(format!("cannot read the secrets in {}", path.display()))
    }

    /// Reads a file's bytes. No error repeats any of them.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > LARGEST_FILE {
            return Err(Error::invalid(format!("the limit is {} KiB", LARGEST_FILE >> 10)));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed || text.contains('\0') {
            return Err(Error::invalid("it is not UTF-8 text"));
        }
        // The parser would take the rest of a password after `$` for a variable, and drop it.
        let text = text.replace('$', "\0");
        let (mut values, mut last) = (BTreeMap::new(), "the start".to_owned());
        for entry in dotenvy::from_read_iter(text.as_bytes()) {
            let (name, value) = entry.map_err(|_| {
                let rule = "write NAME=value, in single quotes if it has spaces or backslashes";
                Error::invalid(format!("the entry after {last} cannot be read; {rule}"))
            })?;
            values.insert(name.clone(), value.replace('\0', "$"));
            last = name;
        }
        let mut mask = Mask::default();
        values.iter().for_each(|(name, value)| mask.hide(value, format!("{PREFIX}{name}")));
        Ok(Self { values: Some(values), mask })
    }

    /// The secret that a value such as `secret:PIN` names, or else the value itself.
    pub(crate) fn reveal<'a>(&'a self, value: &'a str) -> Result<&'a str> {
        let Some(name) = name_in(value) else { return Ok(value) };
        let Some(values) = &self.values else {
            // An export writes such names. Typed as it stands, one would become a password.
            let is_variable = name.starts_with(char::is_uppercase) && name == name.to_uppercase();
            let refusal = || Error::invalid(format!("{value} needs --secrets FILE"));
            return if is_variable { Err(refusal()) } else { Ok(value) };
        };
        values.get(name).map(String::as_str).ok_or_else(|| {
            let names: Vec<&str> = values.keys().map(String::as_str).collect();
            Error::invalid(format!("there is no secret {name}; there are: {}", names.join(", ")))
        })
    }

    /// From now on hides the start of a secret too, if that is all of it that a field has kept.
    pub(crate) fn hide_start(&mut self, name: &str, kept: &str) {
        let Some(value) = self.values.as_ref().and_then(|values| values.get(name)) else { return };
        let starts = value.char_indices().enumerate().skip(TELLING_LENGTH);
        let starts = starts.map(|(length, (end, _))| (length, &value[..end]));
        // An editor may add a line break.
        let is_kept = |start: &str| kept.trim_end().ends_with(start);
        if let Some((length, start)) = starts.filter(|(_, start)| is_kept(start)).last() {
            self.mask.hide(start, format!("{PREFIX}{name}[:{length}]"));
        }
    }

    /// The text with `secret:NAME` in place of each secret.
    pub fn hide(&self, text: &str) -> String {
        axsnap::mask_passwords(&self.mask.apply(text)).into_owned()
    }
}

/// The name in a value such as `secret:PIN`.
pub(crate) fn name_in(value: &str) -> Option<&str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    value.strip_prefix(PREFIX).filter(|name| !name.is_empty() && name.chars().all(is_plain))
}

#[cfg(test)]
mod tests {
    use super::Secrets;

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let text = "\u{feff}# logins\r\n\r\nexport PIN=pa$$word # old\r\nKEY=\"a b\"\r\n";
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &wide] {
            let secrets = Secrets::parse(bytes).unwrap();
            assert_eq!(secrets.reveal("secret:PIN").unwrap(), "pa$$word");
            assert_eq!(secrets.reveal("secret:KEY").unwrap(), "a b");
            assert_eq!(secrets.reveal("secret: no name").unwrap(), "secret: no name");
            let error = secrets.reveal("secret:PUK").unwrap_err().to_string();
            assert_eq!(error, "there is no secret PUK; there are: KEY, PIN");
        }
    }

    #[test]
    fn the_name_of_a_secret_is_refused_without_a_file() {
        let none = Secrets::default();
        let error = none.reveal("secret:PASSWORD_2").unwrap_err().to_string();
        assert_eq!(error, "secret:PASSWORD_2 needs --secrets FILE");
        assert_eq!(none.reveal("secret:garden").unwrap(), "secret:garden");
    }

    #[test]
    fn an_error_does_not_repeat_the_line() {
        let error = Secrets::parse(b"A=1\nB=plum 42\n").err().unwrap().to_string();
        assert!(error.contains("after A") && !error.contains("plum"), "{error}");
    }
}
