//! The built-in site: seven kinds of page, generated from fixed seeds and served offline.

mod link_list;
mod prose;
mod reading;

use serde_json::{Value, json};

pub use self::link_list::{link_list, story_titles};
use self::prose::Writer;
pub use self::reading::{article, docs};
use crate::html::escape;
use crate::http::{Request, Response};

/// The name and path of each page.
pub const PAGES: [(&str, &str); 7] = [
    ("minimal", "/minimal"),
    ("form", "/form"),
    ("stories", "/stories"),
    ("repositories", "/repositories"),
    ("table", "/table"),
    ("docs", "/docs/overview"),
    ("article", "/article"),
];

const TABLE_SIDE: usize = 50;

pub fn respond(request: &Request) -> Response {
    let page = match request.path.as_str() {
        "/minimal" => include_str!("minimal.html").to_owned(),
        "/form" if request.method == "POST" => receipt(request),
        "/form" => include_str!("form.html").to_owned(),
        "/stories" => link_list(&story_titles(0)),
        "/discussion" => link_list::discussion(&request.query("story").unwrap_or_default()),
        "/repositories" => {
            include_str!("repositories.html").replace("REPOSITORIES", &repositories().to_string())
        }
        "/table" => table(|row, column| format!("{row}.{column}")),
        "/article" => article("The oldest lock gate still in use was hung in 1794."),
        path => match path.strip_prefix("/docs/").and_then(|slug| docs(slug, None)) {
            Some(page) => page,
            None => return missing(request),
        },
    };
    Response::html(page)
}

/// Some tools report a missing icon as a console error, which would count against them.
pub fn missing(request: &Request) -> Response {
    if request.path == "/favicon.ico" {
        Response::html("").status(204)
    } else {
        Response::not_found()
    }
}

fn document(title: &str, body: &str) -> String {
    let title = escape(title);
    format!("<!doctype html><html lang=en><meta charset=utf-8><title>{title}</title>{body}</html>")
}

/// A 50 by 50 table under a header row. Rows and columns count from 1.
pub fn table(cell: impl Fn(usize, usize) -> String) -> String {
    let side = || 1..=TABLE_SIDE;
    let header: String = side().map(|column| format!("<th>{column}</th>")).collect();
    let cells = |row| -> String {
        side().map(|column| format!("<td>{}</td>", escape(&cell(row, column)))).collect()
    };
    let rows: String = side().map(|row| format!("<tr>{}</tr>", cells(row))).collect();
    let table = format!("<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>");
    document("Readings", &format!("<main><h1>Readings</h1>{table}</main>"))
}

fn receipt(request: &Request) -> String {
    let field = |name| escape(&request.form(name).unwrap_or_default());
    let (name, phone, email) = (field("name"), field("phone"), field("email"));
    let summary = format!("<p>Booked for {name}. We will write to {email} or ring {phone}.</p>");
    document(
        "Booked",
        &format!("<main><h1>Booked</h1>{summary}<a href=/form>Book again</a></main>"),
    )
}

fn repositories() -> Value {
    let mut writer = Writer::new(3);
    let repository = |number: usize| {
        json!({
            "owner": writer.handle(),
            "name": format!("{}-{number}", writer.subject().replace(' ', "-")),
            "about": writer.sentence(),
            "language": writer.pick(&["Rust", "Go", "Python", "TypeScript", "C"]),
            "stars": writer.number(40..9000),
            "forks": writer.number(2..400),
        })
    };
    (1..=25).map(repository).collect()
}
