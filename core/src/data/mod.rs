//! A page as data: its tables as rows of strings, and its elements as records.

mod choose;
mod elements;
mod table;

pub use elements::ElementsOptions;
pub use table::Table;
