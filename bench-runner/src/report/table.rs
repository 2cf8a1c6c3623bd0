//! One table, written for a terminal, Markdown, HTML or a spreadsheet. Cells are always plain text.

use anyhow::Result;

use crate::html::escape;

pub struct Table {
    pub title: String,
    headers: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &str, headers: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { title: title.to_owned(), headers: cells(headers), rows: Vec::new() }
    }

    /// Adds columns.
    pub fn and(mut self, headers: impl IntoIterator<Item = impl ToString>) -> Self {
        self.headers.extend(cells(headers));
        self
    }

    /// Adds a row, padded to the width of the headers, unless it has nothing but its name.
    pub fn row(&mut self, name: &str, rest: impl IntoIterator<Item = impl ToString>) {
        let mut row = [cells([name]), cells(rest)].concat();
        row.resize(self.headers.len(), String::new());
        if row[1..].iter().any(|cell| !cell.is_empty()) {
            self.rows.push(row);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Columns in which most filled cells are figures are set flush right.
    fn is_numeric(&self, column: usize) -> bool {
        let is_figure = |cell: &&str| {
            let digits = cell.trim_start_matches(['+', '-', '$', '<']);
            digits.starts_with(|first: char| first.is_ascii_digit())
        };
        let filled =
            self.rows.iter().map(|row| row[column].as_str()).filter(|cell| !cell.is_empty());
        let (figures, words): (Vec<_>, Vec<_>) = filled.partition(is_figure);
        column > 0 && figures.len() >= words.len()
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        [&self.headers].into_iter().chain(&self.rows)
    }

    pub fn terminal(&self) -> String {
        let width = |column: usize| self.lines().map(|row| row[column].chars().count()).max();
        let layout: Vec<_> = (0..self.headers.len())
            .map(|column| (width(column).unwrap_or(0), self.is_numeric(column)))
            .collect();
        let pad = |(cell, &(width, is_numeric)): (&String, &(usize, bool))| match is_numeric {
            true => format!("{cell:>width$}"),
            false => format!("{cell:width$}"),
        };
        let line = |row: &Vec<String>| {
            let padded: Vec<String> = row.iter().zip(&layout).map(pad).collect();
            format!("  {}\n", padded.join("  ").trim_end())
        };
        format!("{}\n{}", self.title, self.lines().map(line).collect::<String>())
    }

    pub fn markdown(&self) -> String {
        let line = |row: &Vec<String>| {
            let escaped: Vec<String> = row.iter().map(|cell| escape_markdown(cell)).collect();
            format!("| {} |\n", escaped.join(" | "))
        };
        let rule: String = (0..self.headers.len())
            .map(|column| if self.is_numeric(column) { "--:|" } else { "---|" })
            .collect();
        let (title, rows) = (escape_markdown(&self.title), self.rows.iter().map(line));
        format!("**{title}**\n\n{}|{rule}\n{}\n", line(&self.headers), String::from_iter(rows))
    }

    pub fn html(&self) -> String {
        let classes: Vec<&str> = (0..self.headers.len())
            .map(|column| if self.is_numeric(column) { " class=\"figure\"" } else { "" })
            .collect();
        let line = |tag: &str, row: &Vec<String>| {
            let cell =
                |(text, class): (&String, _)| format!("<{tag}{class}>{}</{tag}>", escape(text));
            format!("<tr>{}</tr>\n", row.iter().zip(&classes).map(cell).collect::<String>())
        };
        format!(
            "<div class=\"table\"><table><caption>{}</caption>\n<thead>{}</thead><tbody>{}</tbody></table></div>\n",
            escape(&self.title),
            line("th", &self.headers),
            self.rows.iter().map(|row| line("td", row)).collect::<String>()
        )
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in self.lines() {
            // A spreadsheet would run such a cell as a formula.
            writer.write_record(row.iter().map(|cell| {
                let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
                    && cell.parse::<f64>().is_err();
                if is_formula { format!("'{cell}") } else { cell.clone() }
            }))?;
        }
        Ok(writer.into_inner()?)
    }
}

/// Control characters would break a row, or reach the terminal as commands.
fn cells(row: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    row.into_iter().map(|cell| cell.to_string().replace(char::is_control, " ")).collect()
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if r"\|`*_[]<&~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Rounds to a whole number with thousands set apart: `12,345`.
pub fn grouped(value: f64) -> String {
    let mut digits = format!("{:.0}", value.abs());
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    if value < -0.5 { format!("-{digits}") } else { digits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn page_text_stays_text_in_every_format() {
        let mut table = Table::new("T", ["name", "count"]);
        table.row("=1+1 | <b>\u{1b}\n[x](y)", [-3]);
        let markdown = "| name | count |\n|---|--:|\n| =1+1 \\| \\<b>  \\[x\\](y) | -3 |\n";
        assert_eq!(table.markdown(), format!("**T**\n\n{markdown}\n"));
        assert_eq!(table.csv().unwrap(), b"name,count\n'=1+1 | <b>  [x](y),-3\n");
        assert!(table.html().contains("<td>=1+1 | &lt;b&gt;  [x](y)</td>"));
        assert_eq!(table.terminal().lines().count(), 3);
    }

    #[test]
    fn groups_thousands() {
        let written = [0.2, 999.0, 999.6, 123_456.0, -1_234_567.0].map(grouped);
        assert_eq!(written, ["0", "999", "1,000", "123,456", "-1,234,567"]);
    }
}
