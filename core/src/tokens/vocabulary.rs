//! Where a vocabulary comes from: built in by a cargo feature, or loaded from a file's bytes.

use std::sync::OnceLock;

use super::Encoding;
use super::table::{self, NO_RANK, Table, Word};
use crate::error::{Error, ErrorKind, Result};

/// A file is this line, a checksum of the rest, the number of tokens, their lengths and their text.
fn header(encoding: Encoding) -> String {
    format!("axsnap vocabulary 1 {encoding}\n")
}

struct Loaded {
    text: Vec<u8>,
    starts: Vec<Word>,
    slots: Vec<Word>,
}

#[cfg(any(feature = "o200k", feature = "cl100k"))]
macro_rules! built_in {
    ($name:literal) => {{
        static TABLE: Table = Table {
            text: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".text")),
            starts: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".starts")).as_chunks().0,
            slots: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".slots")).as_chunks().0,
        };
        TABLE
    }};
}

pub(super) fn table(encoding: Encoding) -> Result<Table<'static>> {
    match encoding {
        #[cfg(feature = "o200k")]
        Encoding::O200k => Ok(built_in!("o200k")),
        #[cfg(feature = "cl100k")]
        Encoding::Cl100k => Ok(built_in!("cl100k")),
        _ => home(encoding)?.get().map(Loaded::table).ok_or_else(|| {
            let message = format!(
                "the {encoding} vocabulary is not loaded; load it first, or use the bytes4 encoding"
            );
            Error::new(ErrorKind::MissingVocabulary, message)
        }),
    }
}

fn home(encoding: Encoding) -> Result<&'static OnceLock<Loaded>> {
    static O200K: OnceLock<Loaded> = OnceLock::new();
    static CL100K: OnceLock<Loaded> = OnceLock::new();
    match encoding {
        Encoding::O200k => Ok(&O200K),
        Encoding::Cl100k => Ok(&CL100K),
        Encoding::Bytes4 => Err(Error::new(
            ErrorKind::InvalidArgument,
            "bytes4 has no vocabulary; only o200k and cl100k do",
        )),
    }
}

impl Encoding {
    /// This encoding's vocabulary as a file, for a build without its cargo feature to load.
    ///
    /// Fails with [`ErrorKind::MissingVocabulary`] if it is neither built in nor loaded.
    pub fn export_vocabulary(self) -> Result<Vec<u8>> {
        let Table { text, starts, .. } = table(self)?;
        let length = |pair: &[Word]| u32::from_le_bytes(pair[1]) - u32::from_le_bytes(pair[0]);
        let mut body = (starts.len() as u32 - 1).to_le_bytes().to_vec();
        body.extend(starts.windows(2).map(|pair| length(pair) as u8));
        body.extend(text);
        Ok([header(self).as_bytes(), &checksum(&body), &body].concat())
    }

    /// Loads what [`export_vocabulary`](Self::export_vocabulary) gave, for the life of the process.
    ///
    /// A vocabulary that is already there stays. A damaged file, or another encoding's, fails with
    /// [`ErrorKind::InvalidInput`].
    pub fn load_vocabulary(self, file: &[u8]) -> Result<()> {
        let home = home(self)?;
        let loaded = Loaded::read(self, file).ok_or_else(|| {
            let message = format!(
                "these {} bytes are not the {self} vocabulary, or are damaged; \
                 pass the {self} file that came with this version of axsnap",
                file.len()
            );
            Error::new(ErrorKind::InvalidInput, message)
        })?;
        home.get_or_init(|| loaded);
        Ok(())
    }
}

impl Loaded {
    fn read(encoding: Encoding, file: &[u8]) -> Option<Self> {
        let (sum, body) = file.strip_prefix(header(encoding).as_bytes())?.split_first_chunk()?;
        let (count, rest) = body.split_first_chunk()?;
        let count = u32::from_le_bytes(*count);
        let (lengths, text) = rest.split_at_checked(count as usize)?;
        let sound = *sum == checksum(body)
            && count < NO_RANK
            && lengths.iter().map(|&length| usize::from(length)).sum::<usize>() == text.len();
        sound.then(|| {
            let (starts, slots) = table::index(text, lengths);
            Self { text: text.to_vec(), starts, slots }
        })
    }

    fn table(&self) -> Table<'_> {
        Table { text: &self.text, starts: &self.starts, slots: &self.slots }
    }
}

/// FNV-1a. A damaged vocabulary would otherwise give wrong counts without a sign.
fn checksum(bytes: &[u8]) -> Word {
    let step = |sum: u32, &byte: &u8| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    bytes.iter().fold(0x811c_9dc5, step).to_le_bytes()
}

#[cfg(all(test, feature = "cl100k"))]
mod tests {
    use super::*;

    #[test]
    fn an_exported_vocabulary_reads_back_as_the_same_table() {
        let file = Encoding::Cl100k.export_vocabulary().unwrap();
        let loaded = Loaded::read(Encoding::Cl100k, &file).unwrap();
        let built_in = table(Encoding::Cl100k).unwrap();
        assert!(loaded.text == built_in.text);
        assert!(loaded.starts == built_in.starts);
        assert!(loaded.slots == built_in.slots);
    }

    #[test]
    fn a_damaged_or_foreign_file_is_refused() {
        let file = Encoding::Cl100k.export_vocabulary().unwrap();
        let mut flipped = file.clone();
        flipped[file.len() / 2] ^= 1;
        let refusal = |encoding: Encoding, file| encoding.load_vocabulary(file).unwrap_err().kind();
        for damaged in [&flipped, &file[..file.len() - 1], &file[..30], b"<!doctype html>", b""] {
            assert_eq!(refusal(Encoding::Cl100k, damaged), ErrorKind::InvalidInput);
        }
        assert_eq!(refusal(Encoding::O200k, &file), ErrorKind::InvalidInput);
        assert_eq!(refusal(Encoding::Bytes4, &file), ErrorKind::InvalidArgument);
    }
}
