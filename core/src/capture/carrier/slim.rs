//! What a host may leave out when it writes a parsed accessibility reply as JSON again.
//!
//! Writing is the main cost of such an input, and over half of a reply only tells how Chromium
//! computed it.

/// The members of a node that the parser skips.
pub const UNREAD_MEMBERS: [&str; 3] = ["chromeRole", "ignoredReasons", "parentId"];

/// A node of this role is only counted, for which it needs its id and its role.
pub const UNREAD_ROLE: &str = "InlineTextBox";

/// A name's `sources` matter only if one of them has this `type`.
pub const KEPT_SOURCE: &str = "placeholder";
