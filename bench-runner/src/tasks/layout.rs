//! The menu, footer and scripts around the pages of the task applications.

use serde_json::Value;

use crate::html::escape;
use crate::http::Response;

const MENU: [&str; 6] = ["Home", "Products", "Pricing", "Guides", "Support", "Account"];
const FOOTER: [&str; 6] = ["About", "Careers", "Press", "Status", "Privacy", "Legal"];

/// A page with a heading, between a menu and a footer of the size that a small site has.
pub fn page(title: &str, body: &str) -> Response {
    let links = |names: &[&str]| -> String {
        let link = |name: &&str| format!("<li><a href='/{}'>{name}</a>", name.to_lowercase());
        names.iter().map(link).collect()
    };
    let (title, menu, footer) = (escape(title), links(&MENU), links(&FOOTER));
    Response::html(format!(
        "<!doctype html><html lang=en><meta charset=utf-8><title>{title}</title>\
         <style>body{{font:16px/1.5 sans-serif;margin:1em auto;max-width:50em}}\
         nav ul{{display:flex;gap:1em;list-style:none;padding:0}}</style>\
         <header><nav aria-label=Main><ul>{menu}</ul></nav></header>\
         <main><h1>{title}</h1>{body}</main>\
         <footer><nav aria-label=Company><ul>{footer}</ul></nav>\
         <p>Harbour Supply is a made-up shop.</p></footer>"
    ))
}

/// The tag that loads a script of `pages/`.
pub fn script(name: &str) -> String {
    format!("<script type=module src=/static/{name}.js></script>")
}

/// The place where the script `name` renders its React component, given `props`.
pub fn react(name: &str, props: &Value) -> String {
    let props = escape(&props.to_string());
    let script = script(name);
    format!(
        "<div id=app data-props=\"{props}\"></div><script src=/static/react.js></script>{script}"
    )
}

pub fn script_source(name: &str) -> Option<&'static str> {
    Some(match name {
        "below-fold" => include_str!("pages/below-fold.js"),
        "checkout" => include_str!("pages/checkout.js"),
        "consent" => include_str!("pages/consent.js"),
        "decoy-modal" => include_str!("pages/decoy-modal.js"),
        "filter" => include_str!("pages/filter.js"),
        "job" => include_str!("pages/job.js"),
        "kit" => include_str!("pages/kit.js"),
        "late-value" => include_str!("pages/late-value.js"),
        "load-more" => include_str!("pages/load-more.js"),
        "todo" => include_str!("pages/todo.js"),
        _ => return None,
    })
}
