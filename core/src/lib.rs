//! The engine.

mod error;
mod input;
mod limits;
mod tokens;
mod tree;

pub use error::{Error, ErrorKind, Result};
pub use limits::Limits;
pub use tokens::{Encoding, count_tokens};
