//! The engine.

mod error;
mod limits;
mod tree;

pub use error::{Error, ErrorKind, Result};
pub use limits::Limits;
