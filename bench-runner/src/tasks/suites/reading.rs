//! Finding one thing on a large page. These are the pages of the four-way comparison.

use anyhow::Result;

use super::{Needs, Task};
use crate::drivers::{Element, Term};
use crate::http::Response;
use crate::site;
use crate::tasks::agent::Agent;
use crate::tasks::app::{Answer, App, CODE, random_code, route};

pub const LAST_CELL: Task = Task {
    suite: "reading",
    name: "last-cell",
    goal: "Each cell of the table starts with its row and column, as in 3.7. Which code is in the \
           last cell, 50.50?",
    needs: Needs::Text,
    uses_react: false,
    app: || {
        single_page(random_code(), |answer| {
            site::table(|row, column| match (row, column) {
                (50, 50) => format!("50.50 {}", answer.release()),
                _ => format!("{row}.{column}"),
            })
        })
    },
    script: |agent| agent.read("50.50", &format!(r"50\.50 ({CODE})")),
};

pub const ARTICLE_FACT: Task = Task {
    suite: "reading",
    name: "article-fact",
    goal: "What is the serial number of the oldest lock gate?",
    needs: Needs::Text,
    uses_react: false,
    app: || {
        single_page(random_code(), |answer| {
            let code = answer.release();
            site::article(&format!(
                "The oldest lock gate still works; its serial number is {code}."
            ))
        })
    },
    script: |agent| agent.read_code("serial number"),
};

fn single_page(answer: String, page: impl Fn(&Answer) -> String + Send + 'static) -> App {
    App::new(answer, move |request, answer| {
        (route(request) == ("GET", "/")).then(|| Response::html(page(answer)))
    })
}

pub const DOCS_HEADING: Task = Task {
    suite: "reading",
    name: "docs-heading",
    goal: "Follow the manual's link to Permissions. What is that page's whole main heading?",
    needs: Needs::Text,
    uses_react: false,
    app: docs_app,
    script: docs_script,
};

const TOPIC: &str = "Permissions";

fn docs_app() -> App {
    App::new(format!("{TOPIC} in build {}", random_code()), |request, answer| {
        let slug = match route(request) {
            ("GET", "/") => "overview",
            (_, path) => path.strip_prefix("/docs/")?,
        };
        // Typing the address sends no referrer.
        let followed_link = request.header("Referer").is_some();
        let heading = (followed_link && slug.eq_ignore_ascii_case(TOPIC)).then(|| answer.release());
        site::docs(slug, heading).map(Response::html)
    })
}

fn docs_script(agent: &mut Agent) -> Result<String> {
    agent.click_on("link", TOPIC)?;
    agent.scan(Term::Heading(TOPIC), 1, |elements| {
        let is_wanted = |it: &&Element| it.role == "heading" && it.name.starts_with(TOPIC);
        elements.iter().find(is_wanted).map(|heading| heading.name.clone())
    })
}

pub const TOP_STORIES: Task = Task {
    suite: "reading",
    name: "top-stories",
    goal: "Each story links to a site under .example. What are the top three titles, in order?",
    needs: Needs::Text,
    uses_react: false,
    app: || {
        let titles = site::story_titles(fastrand::u64(..));
        single_page(titles[..TOP].join("; "), move |answer| {
            answer.release();
            site::link_list(&titles)
        })
    },
    script: stories_script,
};

const TOP: usize = 3;

fn stories_script(agent: &mut Agent) -> Result<String> {
    agent.scan(Term::LinkTo(".example"), TOP, |elements| {
        let links: Vec<&str> =
            elements.iter().filter(|it| it.role == "link").map(|link| &*link.name).collect();
        // A title is followed by a link that names its site.
        let stories = links.windows(2).filter(|pair| pair[1].ends_with(".example"));
        let titles: Vec<&str> = stories.map(|pair| pair[0]).collect();
        Some(titles.get(..TOP)?.join("; "))
    })
}
