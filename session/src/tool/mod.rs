//! What a tool is made of. One definition gives its schema, its shell command and its docs row.

mod arguments;
mod definition;
mod parameter;

pub(crate) use arguments::{Answer, Field, choice};
pub(crate) use definition::{Argument, Arguments, Catalog, Outcome, Step, Tool, arguments};
pub use definition::{Definition, PREFIX};
pub use parameter::{Kind, Parameter};
