//! All that each element of a page may be called, and how much of a name a target must give.

use std::borrow::Cow;

use super::labels;
use super::purpose::Purpose;
use super::words::Fit;
use crate::text::{self, letters};
use crate::tree::{Class, Flags, NodeId, Role, Tree};

/// How much of a line or an item, joined up, counts as its name.
const LONGEST_JOINED: usize = 400;

/// What an element is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A field that takes text, a file or a choice from a list.
    Field,
    /// A tick box, a radio button or a switch.
    Toggle,
    /// A control that may open a list.
    Opener,
    /// Any other control.
    Action,
    Heading,
    Container,
    /// A record, called by all its text.
    Item,
    Text,
}

impl Kind {
    pub fn of(tree: &Tree, id: NodeId) -> Self {
        let (node, role) = (&tree.nodes[id], tree.role(id));
        let opens =
            role == Role::Button && node.has(Flags::COLLAPSED | Flags::EXPANDED | Flags::HAS_POPUP);
        match role.class() {
            _ if role.is_checkable() || role == Role::RadioGroup => Self::Toggle,
            _ if role.is_field() || labels::is_upload(tree, id) => Self::Field,
            _ if opens || role == Role::Clickable => Self::Opener,
            Class::Control => Self::Action,
            Class::Landmark => Self::Container,
            _ if tree.is_record(id) => Self::Item,
            _ if node.has(Flags::CLICKABLE) => Self::Action,
            _ if role == Role::Heading => Self::Heading,
            Class::Block if !role.is_cell() && role != Role::Pair && !tree.is_line(id) => {
                Self::Container
            }
            _ => Self::Text,
        }
    }

    pub fn is_control(self) -> bool {
        matches!(self, Self::Field | Self::Toggle | Self::Opener | Self::Action)
    }
}

/// Where a name comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Own,
    /// Some of its name that a person takes for a name: one line, or the words that are drawn.
    Piece,
    Placeholder,
    /// A tooltip, a hint, or text that the name leaves out.
    Description,
    Value,
    Beside,
    Apart,
}

pub(super) struct Name<'a> {
    pub id: NodeId,
    pub source: Source,
    pub text: Cow<'a, str>,
    pub letters: String,
}

/// Every name on the page, in the order of the nodes.
pub(super) fn names(tree: &Tree, purpose: Purpose) -> Vec<Name<'_>> {
    let mut names = Vec::new();
    let headed =
        if purpose == Purpose::Fill { labels::fields_alone_in_sections(tree) } else { Vec::new() };
    for (id, node) in tree.nodes.iter().enumerate().skip(1) {
        let is_in_heading = node.role == Role::Text && tree.role(tree.parent(id)) == Role::Heading;
        if node.has(Flags::BY_LABEL) || is_in_heading {
            continue;
        }
        let mut add = |source, text| {
            let text: Cow<str> = text;
            if !text.trim().is_empty() {
                names.push(Name { id, source, letters: letters(&text), text });
            }
        };
        let kind = Kind::of(tree, id);
        add(Source::Own, tree.name(id).into());
        match kind {
            Kind::Container if node.name.is_empty() => {
                add(Source::Own, labels::title(tree, id).into());
            }
            Kind::Container | Kind::Field | Kind::Toggle => {}
            _ if tree.is_leaf(id) || (kind.is_control() && !node.name.is_empty()) => {}
            _ => add(Source::Own, tree.words(tree.descendants(id), LONGEST_JOINED).into()),
        }
        // The small print on a button says what it does, and may well say the opposite.
        let pieces = if node.role == Role::Button { 1 } else { usize::MAX };
        for (piece, _) in tree.pieces(id).into_iter().take(pieces) {
            add(Source::Piece, piece.into());
        }
        if let Ok(at) = headed.binary_search_by_key(&id, |&(field, _)| field) {
            add(Source::Apart, tree.label(headed[at].1, LONGEST_JOINED).into());
        }
        add(Source::Piece, node.wording().into());
        if let Some(command) = command_without_title(tree, id) {
            add(Source::Piece, command.into());
        }
        add(Source::Placeholder, node.placeholder().into());
        add(Source::Description, node.description().into());
        add(Source::Description, node.hint().into());
        if kind.is_control() && !node.has(Flags::SECRET) {
            add(Source::Value, text::prefix(tree.value(id), LONGEST_JOINED).into());
        }
        if matches!(kind, Kind::Field | Kind::Toggle | Kind::Opener) || node.role.is_table() {
            for label in labels::labels(tree, id) {
                add(if label.is_apart { Source::Apart } else { Source::Beside }, label.text.into());
            }
        }
    }
    names
}

/// `Delete` of `Delete Ann Lee` in the record Ann Lee. For screen readers, many apps name a row's
/// buttons after the row.
fn command_without_title(tree: &Tree, id: NodeId) -> Option<String> {
    let (role, name) = (tree.role(id), tree.name(id));
    let is_command =
        role.is_control() && !role.takes_text() && name.contains(' ') && !tree.is_in_sentence(id);
    let title = tree.title(is_command.then(|| tree.record_around(id))??)?;
    let words = title.words(tree, LONGEST_JOINED);
    let (before, after) =
        name.split_once(&words).filter(|_| !tree.subtree(title.node).contains(&id))?;
    let is_apart =
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
    is_apart.then(|| format!("{before} {after}"))
}

impl Name<'_> {
    /// How words that fit this name fit its element, if they are enough for the purpose.
    pub fn fit_of_element(&self, tree: &Tree, fit: Fit, purpose: Purpose) -> Option<Fit> {
        let (role, is_nameless) = (tree.role(self.id), tree.name(self.id).is_empty());
        let is_option_head = fit == Fit::Head && role == Role::Option;
        if !fit.is_whole() && !is_option_head && !self.may_be_given_in_part(tree, purpose) {
            return None;
        }
        let is_all = fit <= Fit::Trimmed;
        match self.source {
            Source::Own => Some(fit),
            Source::Placeholder => Some(fit.max(Fit::Trimmed)),
            Source::Description if is_nameless => Some(fit.max(Fit::Trimmed)),
            // A field's description is help text, which often names other fields.
            Source::Description if role.is_field() => is_all.then_some(Fit::Apart),
            Source::Description | Source::Beside | Source::Piece => Some(fit.max(Fit::Beside)),
            Source::Value => (is_all && role != Role::Textbox).then_some(Fit::Apart),
            Source::Apart if is_nameless => Some(fit.max(Fit::Apart)),
            Source::Apart => is_all.then_some(Fit::Apart),
        }
    }

    /// Going somewhere may be loose. Doing something is exact.
    fn may_be_given_in_part(&self, tree: &Tree, purpose: Purpose) -> bool {
        let (id, role) = (self.id, tree.role(self.id));
        let is_in_bar = || tree.ancestors(id).any(|it| tree.role(it) == Role::Navigation);
        match (Kind::of(tree, id), purpose) {
            (_, Purpose::Read) | (Kind::Field, Purpose::Fill) => true,
            (Kind::Field, _) => role != Role::Button,
            (kind, Purpose::Fill) => {
                let is_dropdown = kind == Kind::Opener && role == Role::Button;
                is_dropdown || matches!(role, Role::RadioGroup | Role::Group)
            }
            (kind, Purpose::Any) if !kind.is_control() => true,
            _ if matches!(role, Role::Tab | Role::TreeItem) => true,
            _ if role == Role::Link && is_in_bar() => true,
            _ if role == Role::Link
                && !tree.leads_somewhere(id)
                && !tree.url(id).contains("#/")
                && self.source != Source::Piece =>
            {
                false
            }
            (kind, _) if kind.is_control() && !matches!(role, Role::Link | Role::Clickable) => {
                false
            }
            (Kind::Item, _) => false,
            _ => self.title_of(tree).is_some_and(|record| tree.parts(record).nth(1).is_some()),
        }
    }

    /// The record whose title this name is, or lies in.
    pub fn title_of(&self, tree: &Tree) -> Option<NodeId> {
        let record =
            if tree.is_titled_record(self.id) { self.id } else { tree.record_around(self.id)? };
        let title = tree.title(record)?;
        let is_title = match (&title.piece, self.source) {
            (Some(piece), Source::Piece) => title.node == self.id && *piece == self.text,
            (None, Source::Own) => tree.subtree(title.node).contains(&self.id),
            _ => false,
        };
        is_title.then_some(record)
    }
}
