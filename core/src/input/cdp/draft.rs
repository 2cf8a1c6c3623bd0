//! What CDP's fields and properties mean, apart from how they are read.

use crate::input::json::Scalar;
use crate::input::states::{self, float};
use crate::tree::{Flags, Node, RefStyle, Role, Tree};

/// A node's id. Plain integers stand for themselves; [`Reply`](super::Reply) numbers the rest.
pub(super) type Id = i64;

const LONGEST_BID: usize = 32;

/// One node's fields, which may come in any order.
#[derive(Debug, Default)]
pub(super) struct Draft<'a> {
    pub id: Option<Id>,
    pub ignored: Option<bool>,
    pub role: Option<Role>,
    pub backend_id: u32,
    pub name: Scalar<'a>,
    flags: Flags,
    level: u8,
    url: Scalar<'a>,
    rare: Option<Box<Rare<'a>>>,
}

/// Kept apart so that the usual draft is quick to make and to drop.
#[derive(Debug, Default)]
pub(super) struct Rare<'a> {
    pub description: Scalar<'a>,
    pub placeholder: Scalar<'a>,
    pub value: Scalar<'a>,
    pub frame_id: Scalar<'a>,
    /// The id that BrowserGym gave the element.
    pub bid: Scalar<'a>,
    role_name: Scalar<'a>,
    value_text: Scalar<'a>,
    range: (f32, f32),
}

impl<'a> Draft<'a> {
    pub fn rare(&mut self) -> &mut Rare<'a> {
        self.rare.get_or_insert_default()
    }

    pub fn frame_id(&self) -> &str {
        self.rare.as_ref().map_or("", |rare| rare.frame_id.as_str())
    }

    pub fn set_role(&mut self, name: Scalar<'a>) {
        let role = match name.as_str() {
            "" => Role::None,
            word => Role::from_name(word),
        };
        self.role = Some(role);
        if role == Role::Unknown {
            self.rare().role_name = name;
        }
    }

    pub fn set_backend_id(&mut self, id: &Scalar<'_>) {
        self.backend_id = id.as_str().parse().unwrap_or(0);
    }

    #[inline(always)]
    pub fn set_property(&mut self, name: &str, value: Scalar<'a>) {
        match name {
            "url" => self.url = value,
            "level" => self.level = value.as_str().parse().unwrap_or(0),
            "valuetext" => self.rare().value_text = value,
            "valuemin" => self.rare().range.0 = float(value.as_str()).unwrap_or(0.0),
            "valuemax" => self.rare().range.1 = float(value.as_str()).unwrap_or(0.0),
            _ => self.flags |= states::flag(name, value.as_str()),
        }
    }

    /// Stores the node's strings in `tree`.
    #[inline]
    pub fn to_node(&self, tree: &mut Tree) -> Node {
        let mut node = Node { backend_id: self.backend_id, ..Node::default() };
        // `queryAXTree` gives ignored nodes a role and a name, which nobody sees.
        if self.ignored == Some(true) {
            return node;
        }
        node.role = self.role.unwrap_or_default();
        node.flags = self.flags;
        node.name = tree.store(self.name.as_str());
        if node.role == Role::Heading {
            node.level = self.level;
        }
        if node.role == Role::Image {
            node.set_source(self.url.as_str());
        } else if self.url != Scalar::Absent {
            node.url = tree.store(self.url.as_str());
        }
        if let Some(rare) = &self.rare {
            rare.add_to(&mut node, tree);
        }
        node
    }
}

impl Rare<'_> {
    fn add_to(&self, node: &mut Node, tree: &mut Tree) {
        node.value = match (self.value_text.as_str(), &self.value) {
            // Chromium widens a float32, so 0.3 arrives as 0.30000001192092896.
            ("", Scalar::Number(digits)) => match float(digits) {
                Some(number) => tree.store(&number.to_string()),
                None => tree.store(digits),
            },
            ("", value) => tree.store(value.as_str()),
            (text, _) => tree.store(text),
        };
        let (description, placeholder) = (self.description.as_str(), self.placeholder.as_str());
        if !description.is_empty() {
            node.extra_mut().description = description.into();
        }
        if !placeholder.is_empty() && placeholder != tree.str(node.name) {
            node.extra_mut().placeholder = placeholder.into();
        }
        if node.role == Role::Unknown {
            node.extra_mut().role_name = self.role_name.as_str().into();
        }
        if self.range != (0.0, 0.0) {
            node.extra_mut().range = Some(self.range);
        }
        if is_bid(self.bid.as_str()) {
            node.extra_mut().upstream_ref = self.bid.as_str().into();
            tree.ref_style = RefStyle::Bids;
        }
    }
}

/// The letters of a frame, then a number. Formats escape this shape in page text, so no other passes.
fn is_bid(text: &str) -> bool {
    let number = text.trim_start_matches(|it: char| it.is_ascii_alphabetic());
    text.len() <= LONGEST_BID && !number.is_empty() && number.bytes().all(|it| it.is_ascii_digit())
}
