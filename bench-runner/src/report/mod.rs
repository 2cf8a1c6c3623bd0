//! Presenting results: tables in four formats, charts, and the pages that hold them.

pub mod chart;
mod table;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub use self::table::{Table, grouped};
use crate::html::escape;
use crate::output::{print, write_atomically};

/// One subject of a report. One that has no rows in any table is left out.
pub struct Section {
    pub title: &'static str,
    pub method: String,
    /// In SVG.
    pub charts: Vec<Option<String>>,
    pub tables: Vec<Table>,
    /// Tables that are too large for the terminal.
    pub details: Vec<Table>,
}

impl Section {
    pub fn new(title: &'static str, method: &str, tables: Vec<Table>) -> Self {
        Self { title, method: method.to_owned(), charts: Vec::new(), tables, details: Vec::new() }
    }

    fn all_tables(&self) -> impl Iterator<Item = &Table> {
        filled(&self.tables).chain(filled(&self.details))
    }

    fn markdown(&self) -> String {
        let tables: String = self.all_tables().map(Table::markdown).collect();
        format!("## {}\n\n{}\n\n{tables}", self.title, self.method)
    }

    fn html(&self) -> String {
        let charts: String = self.charts.iter().flatten().map(String::as_str).collect();
        let tables: String = self.all_tables().map(Table::html).collect();
        format!("<h2>{}</h2>\n<p>{}</p>\n{charts}{tables}", self.title, escape(&self.method))
    }
}

fn filled(tables: &[Table]) -> impl Iterator<Item = &Table> {
    tables.iter().filter(|table| !table.is_empty())
}

/// Prints a report, and writes the whole of it to `report.html` and `report.md` in `folder`.
pub fn publish(
    folder: &Path,
    title: &str,
    notes: &[String],
    mut sections: Vec<Section>,
) -> Result<()> {
    sections.retain(|section| section.all_tables().next().is_some());
    let markdown: String = sections.iter().map(Section::markdown).collect();
    let markdown = format!("# {title}\n\n{}\n\n{markdown}", notes.join("\n\n"));
    write_atomically(&folder.join("report.md"), markdown)?;

    let paragraphs = notes.iter().map(|note| format!("<p>{}</p>\n", escape(note)));
    let body: String = paragraphs.chain(sections.iter().map(Section::html)).collect();
    let file = folder.join("report.html");
    write_atomically(&file, page(title, &body))?;

    let tables = sections.iter().flat_map(|section| filled(&section.tables));
    let tables: String = tables.map(|table| table.terminal() + "\n").collect();
    print(&format!("{}\n\n{tables}The full report is {}\n", notes.join("\n"), file.display()))
}

/// A self-contained HTML page.
fn page(title: &str, body: &str) -> String {
    let style = include_str!("style.css");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<main>\n<h1>{title}</h1>\n{body}</main>\n</html>\n"
    )
}

/// Puts a table or two, if they have rows, between `<!-- marker -->` and `<!-- /marker -->` in the docs.
pub fn excerpt(path: &Path, marker: &str, tables: &[Table], note: &str) -> Result<()> {
    let tables: String = filled(tables).map(Table::markdown).collect();
    if tables.is_empty() {
        return Ok(());
    }
    let name = path.display();
    let document = fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
    let (opening, closing) = (format!("<!-- {marker} -->"), format!("<!-- /{marker} -->"));
    let (before, after) = document
        .split_once(&opening)
        .and_then(|(before, rest)| Some((before, rest.split_once(&closing)?.1)))
        .with_context(|| format!("{name} lacks {opening} followed by {closing}"))?;
    write_atomically(path, format!("{before}{opening}\n\n{tables}{note}\n\n{closing}{after}"))
}
