//! The kinds of character that the vocabularies' patterns tell apart.
//!
//! Each is one bit, so a set of kinds is a mask. The build script includes this file.

pub(crate) const UPPER: u8 = 1;
pub(crate) const LOWER: u8 = 1 << 1;
/// A letter of a script without case, or a modifier letter.
pub(crate) const CASELESS: u8 = 1 << 2;
pub(crate) const MARK: u8 = 1 << 3;
pub(crate) const NUMBER: u8 = 1 << 4;
/// Carriage return or line feed.
pub(crate) const NEWLINE: u8 = 1 << 5;
/// All other white space.
pub(crate) const SPACE: u8 = 1 << 6;
pub(crate) const OTHER: u8 = 1 << 7;

/// Characters in a block of the class table. Equal blocks are stored once.
pub(crate) const BLOCK: usize = 256;
