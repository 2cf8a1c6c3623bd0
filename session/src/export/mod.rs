//! What has been done, kept as steps for `run` and as the lines of a Playwright test.

mod deed;
mod history;
mod name;

pub(crate) use deed::{Deed, Input};
pub(crate) use history::History;
pub(crate) use name::{CSS, Name, literal};
