//! A news site laid out with tables: a front page of stories, and a discussion of each.

use super::document;
use super::prose::Writer;
use crate::html::escape;

const STORIES: usize = 30;

const MENU: &str = "<tr><td colspan=3><b><a href=/stories>Front page</a></b> \
    <a href=/newest>newest</a> | <a href=/archive>archive</a> | <a href=/questions>questions</a> | \
    <a href=/submit>submit</a> | <a href=/sign-in>sign in</a></td></tr>";

/// Thirty different titles.
pub fn story_titles(seed: u64) -> Vec<String> {
    let mut writer = Writer::new(seed);
    let mut titles = Vec::new();
    while titles.len() < STORIES {
        let title = writer.title();
        if !titles.contains(&title) {
            titles.push(title);
        }
    }
    titles
}

pub fn link_list(titles: &[String]) -> String {
    let mut writer = Writer::new(1);
    let story = |(title, rank): (&String, usize)| {
        let (title, user) = (escape(title), writer.handle());
        let (site, post) =
            (writer.subject().replace(' ', "") + ".example", writer.number(1000..9999));
        let (points, hours) = (writer.number(5..700), writer.number(2..23));
        let comments = writer.number(2..300);
        format!(
            "<tr><td align=right>{rank}.</td>\
             <td><a href='/vote?story={rank}' aria-label=upvote>▲</a></td>\
             <td><a href=https://{site}/posts/{post}>{title}</a> \
             <small>(<a href='/from?site={site}'>{site}</a>)</small></td></tr>\
             <tr><td colspan=2></td><td><small>{points} points by \
             <a href='/user?name={user}'>{user}</a> {hours} hours ago | \
             <a href='/hide?story={rank}'>hide</a> | \
             <a href='/discussion?story={rank}'>{comments} comments</a></small></td></tr>"
        )
    };
    let stories: String = titles.iter().zip(1..).map(story).collect();
    document("Stories", &format!("<table width=85%>{MENU}{stories}</table>"))
}

pub fn discussion(story: &str) -> String {
    let mut writer = Writer::new(story.parse().unwrap_or_default());
    let comment = |number| {
        let (user, hours, text) = (writer.handle(), writer.number(2..23), writer.paragraph(2));
        format!(
            "<tr><td><small><a href='/user?name={user}'>{user}</a> {hours} hours ago</small>\
             {text}<a href='/reply?comment={number}'>reply</a></td></tr>"
        )
    };
    let comments: String = (1..=12).map(comment).collect();
    let title = format!("Discussion of story {story}");
    let heading = format!(
        "<tr><td><h1>{}</h1><a href=/stories>Back to the stories</a></td></tr>",
        escape(&title)
    );
    document(&title, &format!("<table width=85%>{MENU}{heading}{comments}</table>"))
}
