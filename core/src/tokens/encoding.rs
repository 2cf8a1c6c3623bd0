//! The names of the ways to count.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::error::{Error, ErrorKind, Result};

/// How text is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Encoding {
    /// `o200k`: OpenAI's `o200k_base`, the vocabulary of GPT-4o and later models.
    #[default]
    O200k,
    /// `cl100k`: OpenAI's `cl100k_base`, the vocabulary of GPT-4 and GPT-3.5.
    Cl100k,
    /// `bytes4`: an estimate that needs no vocabulary, a token for every four bytes of UTF-8.
    Bytes4,
}

impl Encoding {
    const ALL: [Self; 3] = [Self::O200k, Self::Cl100k, Self::Bytes4];

    fn name(self) -> &'static str {
        match self {
            Self::O200k => "o200k",
            Self::Cl100k => "cl100k",
            Self::Bytes4 => "bytes4",
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|encoding| encoding.name() == name).ok_or_else(|| {
            let message =
                format!("there is no encoding named {name:?}; use o200k, cl100k or bytes4");
            Error::new(ErrorKind::InvalidArgument, message)
        })
    }
}

impl TryFrom<String> for Encoding {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back() {
        for encoding in Encoding::ALL {
            assert_eq!(encoding.to_string().parse(), Ok(encoding));
            assert_eq!(serde_json::from_str(&format!("\"{encoding}\"")).ok(), Some(encoding));
        }
    }

    #[test]
    fn an_unknown_name_lists_the_known_ones() {
        let error = "gpt2".parse::<Encoding>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        for encoding in Encoding::ALL {
            assert!(error.to_string().contains(encoding.name()));
        }
    }
}
