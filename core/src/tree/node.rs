//! One node: a role, flag bits, a few strings, and rare properties behind a pointer.

use std::ops::Range;
use std::sync::Arc;

use super::Role;
use super::code::Code;

/// A piece of [`Tree::text`](super::Tree::text).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub const EMPTY: Self = Self { start: 0, end: 0 };

    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The same piece, once `bytes` have been put before the text.
    pub fn shifted(self, bytes: usize) -> Self {
        Self::new(self.start as usize + bytes..self.end as usize + bytes)
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u64 {
        const CHECKED = 1;
        /// Partly checked or partly pressed.
        const MIXED = 1 << 1;
        const PRESSED = 1 << 2;
        const SELECTED = 1 << 3;
        const EXPANDED = 1 << 4;
        /// `expanded` is present and false.
        const COLLAPSED = 1 << 5;
        const DISABLED = 1 << 6;
        const READONLY = 1 << 7;
        const REQUIRED = 1 << 8;
        const INVALID = 1 << 9;
        const MODAL = 1 << 10;
        const BUSY = 1 << 11;
        /// `aria-current`, which only the DOM knows.
        const CURRENT = 1 << 12;
        const MULTISELECT = 1 << 13;
        /// A frame whose document could not be read.
        const UNREADABLE = 1 << 14;
        const FOCUSED = 1 << 15;

        const FOCUSABLE = 1 << 16;
        /// Set on an editable region and on everything in it.
        const EDITABLE = 1 << 17;
        /// The name was taken from another element (`labelledby`).
        const LABELLED = 1 << 18;
        /// A listener or a pointer cursor makes this a target, whatever its role.
        const CLICKABLE = 1 << 19;
        /// The DOM says that this wrapper starts and ends a line.
        const BLOCK = 1 << 20;
        /// The DOM says that this wrapper flows with the text around it.
        const INLINE = 1 << 21;
        /// The value must never be shown.
        const SECRET = 1 << 22;
        /// Text whose line breaks and indentation carry meaning.
        const PREFORMATTED = 1 << 23;
        /// The ref is printed in every view. Other blocks have one that only some views print.
        const SHOWS_REF = 1 << 24;
        /// An option of a native select, or a group of them: chosen by label, so it has no ref.
        const BY_LABEL = 1 << 25;
        /// An empty cell that stands where the cell above it spans into this row.
        const SPANNED = 1 << 26;
        /// In a view: a heading or container that only says where its children are.
        const CONTEXT = 1 << 27;
        /// Preformatted text that goes on from the block before it, after one line break.
        const CONTINUES = 1 << 28;

        /// A container whose content a person cannot see yet, such as a closed drawer.
        const HIDDEN = 1 << 32;
        const HAS_POPUP = 1 << 33;
        const ASCENDING = 1 << 34;
        const DESCENDING = 1 << 35;
        /// A class name says that this is switched on, or is the one in use.
        const ACTIVE = 1 << 36;
        const DRAGGABLE = 1 << 37;
        const SCROLLABLE = 1 << 38;
        /// A picture that did not load.
        const BROKEN = 1 << 39;

        /// At least partly in the viewport. On the root: the input says what is.
        const ON_SCREEN = 1 << 40;
        /// Text that a class name marks as an error, a success or the like.
        const MESSAGE = 1 << 41;
        /// A link or a button with no text in it.
        const PICTURE = 1 << 42;
        /// A message that is only for screen readers.
        const SPOKEN = 1 << 43;
        /// A style draws a line through the text in it.
        const STRUCK = 1 << 44;

        /// Drawn above the page's other content, as a pop-up is.
        const ON_TOP = 1 << 48;
        /// With `HIDDEN`: the page draws none of it until something opens it.
        const UNDRAWN = 1 << 49;
        /// One of several boxes of like shape, whatever its role.
        const RECORD = 1 << 50;
        /// A record whose parts share one line.
        const ONE_LINE = 1 << 51;
        /// A text that is all of an inline box, such as a badge.
        const OWN_BOX = 1 << 52;
        /// Text in a box that holds no control, so that no control near it is its own.
        const APART = 1 << 54;
        /// The name is what a person reads, and differs from the accessible name.
        const RENAMED = 1 << 53;

        /// The DOM says that this button sends its form, or that this field is of that type.
        const SUBMITS = 1 << 56;
        const TAKES_PHONE = 1 << 57;
        const TAKES_EMAIL = 1 << 58;

        /// Built from the DOM, until Chromium's own node is read. On the root: the tree has such.
        const STAND_IN = 1 << 62;
        /// On the root: this is the sketch that was read last, with no stand-ins left.
        const FILLED_IN = 1 << 63;
    }
}

const STATE_WORDS: [(Flags, &str); 24] = [
    (Flags::CHECKED, "checked"),
    (Flags::MIXED, "mixed"),
    (Flags::PRESSED, "pressed"),
    (Flags::SELECTED, "selected"),
    (Flags::EXPANDED, "expanded"),
    (Flags::COLLAPSED, "collapsed"),
    (Flags::DISABLED, "disabled"),
    (Flags::READONLY, "readonly"),
    (Flags::REQUIRED, "required"),
    (Flags::INVALID, "invalid"),
    (Flags::MODAL, "modal"),
    (Flags::BUSY, "busy"),
    (Flags::CURRENT, "current"),
    (Flags::MULTISELECT, "multiselectable"),
    (Flags::UNREADABLE, "unreadable"),
    (Flags::ACTIVE, "active"),
    (Flags::HAS_POPUP, "haspopup"),
    (Flags::ASCENDING, "ascending"),
    (Flags::DESCENDING, "descending"),
    (Flags::DRAGGABLE, "draggable"),
    (Flags::SCROLLABLE, "scrollable"),
    (Flags::BROKEN, "broken"),
    (Flags::HIDDEN, "hidden"),
    (Flags::FOCUSED, "focused"),
];

impl Flags {
    /// The flags that are printed.
    pub const STATES: Self = {
        let (mut states, mut next) = (Self::empty(), 0);
        while next < STATE_WORDS.len() {
            states = states.union(STATE_WORDS[next].0);
            next += 1;
        }
        states
    };

    /// What a text keeps when it is joined to another, or cut.
    pub const OF_TEXT: Self = Self::PREFORMATTED
        .union(Self::ON_SCREEN)
        .union(Self::MESSAGE)
        .union(Self::ON_TOP)
        .union(Self::APART);

    pub fn state_words(self) -> impl Iterator<Item = &'static str> {
        let words = if self.intersects(Self::STATES) { &STATE_WORDS[..] } else { &[] };
        words.iter().filter(move |(flag, _)| self.contains(*flag)).map(|(_, word)| *word)
    }
}

/// How an element or a text is styled. Zeros stand for what the input does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    /// A hash that is equal for the elements that one place in a template makes. It starts as that
    /// of the tag and first class. A record, or a line in a list of lines, gets that of its list.
    pub kind: u16,
    /// The size of the type in CSS pixels, and its weight in hundreds.
    pub size: u8,
    pub weight: u8,
}

impl Look {
    /// Set in the kind of an element that has a class. A bare tag says little.
    pub const HAS_CLASS: u16 = 1 << 15;
}

/// One of the texts that a name was joined from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Piece {
    /// Where it starts in the name. It ends where the next one starts.
    pub start: u32,
    pub backend_id: u32,
    pub look: Look,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub role: Role,
    /// A heading's level, or 0.
    pub level: u8,
    /// An index into [`Tree::documents`](super::Tree::documents).
    pub document: u16,
    pub flags: Flags,
    pub look: Look,
    /// The accessible name. For [`Role::Text`], the text.
    pub name: Span,
    /// The value as it should read: `valuetext` if there is one, else the shortest float32.
    pub value: Span,
    /// The target of a link, or the address of a document. Images have none.
    pub url: Span,
    /// CDP's `backendDOMNodeId`, or 0.
    pub backend_id: u32,
    /// The number in the ref, or 0.
    pub ref_number: u32,
    /// Set by the [`Builder`](super::Builder), as is `end`.
    pub parent: u32,
    pub end: u32,
    /// Shared, since a live page is copied several times for each read.
    pub extra: Option<Arc<Extra>>,
}

/// What few nodes have.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Extra {
    pub description: String,
    pub placeholder: String,
    /// The words that a person sees on a control whose name says more.
    pub wording: String,
    /// A guess at what a control without a name is for.
    pub hint: String,
    /// An image's address.
    pub source: String,
    /// The code in the name. Before texts are joined, a wrapper may have a language alone.
    pub code: Option<Box<Code>>,
    /// The input's word for a [`Role::Unknown`].
    pub role_name: String,
    /// See [`RefStyle::Upstream`](super::RefStyle::Upstream).
    pub upstream_ref: String,
    /// `valuemin` and `valuemax`, unless both are 0.
    pub range: Option<(f32, f32)>,
    /// A cell's `colspan` and `rowspan`; 0 means 1.
    pub column_span: u16,
    pub row_span: u16,
    /// A cell's `aria-colindex` and a row's `aria-rowindex`, or 0.
    pub column_index: u32,
    pub row_index: u32,
    /// How many rows or items there are, when the page holds only some of them. Otherwise 0.
    pub total: u32,
    /// x, y, width and height in CSS pixels, within the node's own document.
    pub bounds: Option<[f32; 4]>,
    /// The lines of a control's name, or the inline boxes in a short text.
    pub pieces: Vec<Piece>,
    /// In an outline or a view cut by depth: the estimated tokens behind this entry.
    pub hidden_tokens: u32,
    /// The number of the ref that opens a run of blocks starting here, or 0.
    pub part_number: u32,
}

impl Node {
    pub fn new(role: Role) -> Self {
        Self { role, ..Self::default() }
    }

    pub fn named(role: Role, name: Span) -> Self {
        Self { role, name, ..Self::default() }
    }

    /// Whether any of `flags` is set.
    pub fn has(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    pub fn extra_mut(&mut self) -> &mut Extra {
        Arc::make_mut(self.extra.get_or_insert_default())
    }

    pub fn existing_extra_mut(&mut self) -> Option<&mut Extra> {
        self.extra.as_mut().map(Arc::make_mut)
    }

    pub fn description(&self) -> &str {
        self.extra.as_ref().map_or("", |extra| &extra.description)
    }

    pub fn placeholder(&self) -> &str {
        self.extra.as_ref().map_or("", |extra| &extra.placeholder)
    }

    pub fn wording(&self) -> &str {
        self.extra.as_ref().map_or("", |extra| &extra.wording)
    }

    pub fn hint(&self) -> &str {
        self.extra.as_ref().map_or("", |extra| &extra.hint)
    }

    pub fn source(&self) -> &str {
        self.extra.as_ref().map_or("", |extra| &extra.source)
    }

    /// A `data:` address is the picture itself, and is not kept.
    pub fn set_source(&mut self, address: &str) {
        if !address.is_empty() && !address.starts_with("data:") {
            self.extra_mut().source = address.into();
        }
    }

    pub fn code(&self) -> Option<&Code> {
        self.extra.as_ref()?.code.as_deref()
    }

    pub fn total(&self) -> u32 {
        self.extra.as_ref().map_or(0, |extra| extra.total)
    }

    pub fn hidden_tokens(&self) -> u32 {
        self.extra.as_ref().map_or(0, |extra| extra.hidden_tokens)
    }

    pub fn part_number(&self) -> u32 {
        self.extra.as_ref().map_or(0, |extra| extra.part_number)
    }

    /// The role's name in output.
    pub fn role_word(&self) -> &str {
        match &self.extra {
            Some(extra) if !extra.role_name.is_empty() => &extra.role_name,
            _ => self.role.word(),
        }
    }

    pub fn upstream_ref(&self) -> &str {
        self.extra.as_ref().map_or("", |extra| &extra.upstream_ref)
    }
}
