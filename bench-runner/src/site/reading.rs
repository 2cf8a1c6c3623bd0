//! Pages that are mostly prose: a documentation site and a long article.

use super::document;
use super::prose::Writer;
use crate::html::escape;

/// The slug and title of each page under `/docs/`.
pub const DOCS_TOPICS: [(&str, &str); 12] = [
    ("overview", "Overview"),
    ("installation", "Installation"),
    ("first-steps", "First steps"),
    ("configuration", "Configuration"),
    ("gauges", "Reading gauges"),
    ("schedules", "Schedules"),
    ("alerts", "Alerts"),
    ("storage", "Storage"),
    ("permissions", "Permissions"),
    ("upgrading", "Upgrading"),
    ("troubleshooting", "Troubleshooting"),
    ("glossary", "Glossary"),
];

const ARTICLE_SECTIONS: usize = 30;
const SECTION_WITH_FACT: usize = 23;

/// One page of the documentation, under `heading` if given and else its title.
pub fn docs(slug: &str, heading: Option<&str>) -> Option<String> {
    let position = DOCS_TOPICS.iter().position(|(known, _)| *known == slug)?;
    let title = DOCS_TOPICS[position].1;
    let mut writer = Writer::new(100 + position as u64);
    let entry = |(slug, title): &(&str, &str)| format!("<li><a href=/docs/{slug}>{title}</a></li>");
    let menu: String = DOCS_TOPICS.iter().map(entry).collect();
    let section = |_| {
        let (heading, text) = (writer.title(), writer.paragraph(4));
        let (setting, limit) = (writer.subject().replace(' ', "_"), writer.number(2..90));
        let notes: String = (0..3).map(|_| format!("<li>{}</li>", writer.sentence())).collect();
        format!(
            "<h2>{heading}</h2>{text}<pre><code>[{setting}]\nlimit = {limit}\nretry = true</code></pre>\
             <button>Copy</button><ul>{notes}</ul>"
        )
    };
    let sections: String = (0..6).map(section).collect();
    let heading = escape(heading.unwrap_or(title));
    let body = format!(
        "<header><a href=/docs/overview>Sluice manual</a> \
         <input type=search aria-label='Search the manual'></header>\
         <nav aria-label=Topics><ul>{menu}</ul></nav><main><h1>{heading}</h1>{sections}</main>\
         <footer><a href=/about/licence>Licence</a> <a href=/about/contact>Contact</a></footer>"
    );
    Some(document(&format!("{title} · Sluice manual"), &body))
}

/// About ten thousand words, with the sentence `fact` three quarters of the way down.
pub fn article(fact: &str) -> String {
    let mut writer = Writer::new(2);
    let (mut contents, mut sections) = (String::new(), String::new());
    for number in 1..=ARTICLE_SECTIONS {
        let heading = writer.title();
        contents += &format!("<li><a href=#section-{number}>{heading}</a></li>");
        sections += &format!("<h2 id=section-{number}>{heading}</h2>{}", writer.paragraph(7));
        if number == SECTION_WITH_FACT {
            sections +=
                &format!("<p>{} {} {}</p>", writer.sentence(), escape(fact), writer.sentence());
        }
        sections += &(writer.paragraph(6) + &writer.paragraph(7));
    }
    let title = "A history of inland waterways";
    let contents = format!("<nav aria-label=Contents><ol>{contents}</ol></nav>");
    document(
        title,
        &format!("<main><article><h1>{title}</h1>{contents}{sections}</article></main>"),
    )
}
