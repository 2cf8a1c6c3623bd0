//! Builds accessibility nodes from the DOM alone, for a part of which Chromium gives none.
//!
//! It knows the common elements. Once the focus enters such a part, Chromium's own tree takes over.

use super::context::Hints;
use crate::capture::IdMap;
use crate::capture::dom::{DomNode, Facts, Kind};
use crate::tree::{Builder, Class, Flags, Node, Role};

/// A label with more nodes than this is cut short.
const LARGEST_LABEL: usize = 32;

/// The nodes from `top` down that are drawn, without the insides of fields, and without what is
/// inert or hidden once more.
pub(super) fn rendered<'a>(hints: &'a Hints<'a>, top: usize) -> impl Iterator<Item = usize> + 'a {
    let dom = hints.dom;
    let mut rest = dom.subtree(top);
    std::iter::from_fn(move || {
        loop {
            let index = rest.next()?;
            let (node, parent) = (&dom.nodes[index], &dom.nodes[dom.parent(index)]);
            let is_left_out = (index != top && node.has(Facts::ARIA_HIDDEN))
                || node.markup.find("inert").is_some();
            if is_left_out
                || matches!(node.markup.head(), "select" | "textarea") && node.kind == Kind::Field
            {
                rest.start = dom.subtree(index).end;
            }
            let is_drawn = match node.kind {
                Kind::Text => parent.has(Facts::BOXED),
                _ => node.has(Facts::BOXED),
            };
            if is_drawn && !is_left_out && !hints.style(index).has(Facts::INVISIBLE) {
                return Some(index);
            }
        }
    })
}

pub(super) fn role_of(node: &DomNode) -> Role {
    let markup = &node.markup;
    let stated = Role::from_name(markup.get("role").split(' ').next().unwrap_or_default());
    if !matches!(stated, Role::Unknown | Role::Page | Role::Text)
        && stated.class() != Class::Wrapper
    {
        return stated;
    }
    match markup.head() {
        "a" if node.has(Facts::LINK) => Role::Link,
        "input" => match markup.get("type").to_ascii_lowercase().as_str() {
            "checkbox" => Role::Checkbox,
            "radio" => Role::Radio,
            "range" => Role::Slider,
            "number" => Role::Spinbutton,
            "search" => Role::Searchbox,
            "date" => Role::Date,
            "button" | "submit" | "reset" | "image" | "file" => Role::Button,
            _ => Role::Textbox,
        },
        "button" | "summary" => Role::Button,
        "textarea" => Role::Textbox,
        "select" => Role::Combobox,
        "label" => Role::Label,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading,
        "p" => Role::Paragraph,
        "br" => Role::LineBreak,
        "img" => Role::Image,
        "ul" | "ol" => Role::List,
        "li" => Role::ListItem,
        "table" => Role::Table,
        "tr" => Role::Row,
        "td" => Role::Cell,
        "th" => Role::ColumnHeader,
        "nav" => Role::Navigation,
        "main" => Role::Main,
        "form" => Role::Form,
        "dialog" => Role::Dialog,
        "article" => Role::Article,
        "del" | "s" => Role::Deletion,
        // What is not drawn has no style to say that it is a block.
        "div" | "section" | "dt" | "dd" | "pre" | "blockquote" if !node.has(Facts::BOXED) => {
            Role::Section
        }
        _ => Role::Generic,
    }
}

/// Adds a node for each of `indices`, which lie in or after `top`. `page` is the document's address.
pub(super) fn build(
    hints: &Hints<'_>,
    top: usize,
    indices: impl Iterator<Item = usize>,
    page: &str,
    out: &mut Builder,
) {
    let dom = hints.dom;
    let is_label = |&at: &usize| dom.nodes[at].kind == Kind::Label;
    let labels: IdMap<usize, &str> =
        dom.subtree(top).filter(is_label).map(|at| (dom.nodes[at].markup.get("for"), at)).collect();
    let mut ends = Vec::new();
    for index in indices {
        while ends.pop_if(|end| *end <= index).is_some() {
            out.close();
        }
        let (source, style) = (&dom.nodes[index], hints.style(index));
        if source.kind == Kind::Text {
            if !style.has(Facts::SECRET) {
                let words = source.markup.head();
                let is_code = style.has(Facts::PREFORMATTED)
                    || dom.ancestors(index).take(3).any(|it| dom.nodes[it].markup.head() == "pre");
                let edge = |fact| if source.has(fact) { " " } else { "" };
                let shown = match collapsed(words) {
                    _ if is_code => words.to_owned(),
                    inner if inner.is_empty() => " ".to_owned(),
                    inner => {
                        [edge(Facts::LEADING_SPACE), &inner, edge(Facts::TRAILING_SPACE)].concat()
                    }
                };
                let name = out.tree.store(&shown);
                out.leaf(Node { backend_id: source.backend_id, ..Node::named(Role::Text, name) });
            }
            continue;
        }
        let mut node = element(source, page, out);
        if node.role.is_field() && node.name.is_empty() {
            let named = source
                .markup
                .find("id")
                .filter(|id| !id.is_empty())
                .and_then(|id| labels.get(id).copied());
            if let Some(label) = named.or_else(|| dom.ancestors(index).take(3).find(is_label)) {
                let texts = rendered(hints, label)
                    .take(LARGEST_LABEL)
                    .filter(|&at| dom.nodes[at].kind == Kind::Text);
                let words: String = texts.map(|at| dom.nodes[at].markup.head()).collect();
                node.name = out.tree.store(&collapsed(&words));
            }
        }
        let id = out.open(node);
        ends.push(dom.subtree(index).end);
        if source.markup.head() == "select" {
            out.open(Node::new(Role::SelectPopup));
            for option in dom.descendants(index).filter(|&at| {
                dom.nodes[at].kind != Kind::Text && dom.nodes[at].markup.head() == "option"
            }) {
                let label =
                    dom.descendants(option).next().filter(|&at| dom.nodes[at].kind == Kind::Text);
                let name =
                    out.tree.store(&collapsed(label.map_or("", |at| dom.nodes[at].markup.head())));
                let mut node = Node::named(Role::Option, name);
                if dom.nodes[option].has(Facts::CHECKED) {
                    (node.flags, out.tree.nodes[id].value) = (Flags::SELECTED, name);
                }
                out.leaf(node);
            }
            out.close();
        }
    }
    ends.iter().for_each(|_| out.close());
}

fn collapsed(words: &str) -> String {
    words.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn element(source: &DomNode, page: &str, out: &mut Builder) -> Node {
    let (markup, role) = (&source.markup, role_of(source));
    let mut node = Node { backend_id: source.backend_id, ..Node::new(role) };
    node.flags.set(Flags::INLINE, role == Role::Generic && !source.has(Facts::BOXED));
    let mut name = markup.find("aria-label").unwrap_or(markup.get("alt"));
    match role {
        Role::Heading => {
            node.level =
                markup.head().strip_prefix('h').and_then(|level| level.parse().ok()).unwrap_or(0)
        }
        Role::Link => node.url = out.tree.store(&absolute(markup.get("href").trim(), page)),
        Role::Button if name.is_empty() && source.kind == Kind::Field => name = markup.get("value"),
        _ if role.is_field() => node.value = out.tree.store(markup.get("value")),
        _ => {}
    }
    node.name = out.tree.store(name);
    let says = |key: &str, word: &str| markup.get(key) == word;
    for (flag, holds) in [
        (Flags::EDITABLE, role.takes_text() && matches!(markup.head(), "input" | "textarea")),
        (Flags::CHECKED, source.has(Facts::CHECKED) || says("aria-checked", "true")),
        (Flags::DISABLED, source.has(Facts::DISABLED) || says("aria-disabled", "true")),
        (Flags::PRESSED, says("aria-pressed", "true")),
        (Flags::SELECTED, says("aria-selected", "true")),
        (Flags::EXPANDED, says("aria-expanded", "true")),
        (Flags::COLLAPSED, says("aria-expanded", "false")),
        (Flags::MODAL, says("aria-modal", "true")),
    ] {
        node.flags.set(flag, holds);
    }
    node
}

/// Joins a link's target to its page's address. Dots in a path stay, as browsers resolve them.
fn absolute(target: &str, page: &str) -> String {
    let has_scheme = target.split(['/', '?', '#']).next().is_some_and(|start| start.contains(':'));
    let Some((scheme, rest)) = page.split_once("://").filter(|_| !has_scheme) else {
        return target.to_owned();
    };
    let before = |marks: &[char]| rest.split(marks).next().unwrap_or_default();
    match target.as_bytes() {
        [b'/', b'/', ..] => format!("{scheme}:{target}"),
        [b'/', ..] => format!("{scheme}://{}{target}", before(&['/', '?', '#'])),
        [b'?', ..] => format!("{scheme}://{}{target}", before(&['?', '#'])),
        [b'#', ..] | [] => format!("{scheme}://{}{target}", before(&['#'])),
        _ => {
            let path = before(&['?', '#']);
            format!(
                "{scheme}://{}/{target}",
                path.rsplit_once('/').map_or(path, |(folder, _)| folder)
            )
        }
    }
}
