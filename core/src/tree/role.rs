//! Every ARIA role and Chromium's internal ones, and how each takes part in a page.

/// How a role is treated, whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Text, and things that sit in a sentence without being a target.
    Phrase,
    /// Adds nothing but, at most, a line break.
    Wrapper,
    /// Something to click or type in.
    Control,
    /// A region that always has a ref and a line of its own.
    Landmark,
    /// Any other block.
    Block,
    /// A piece of a formula.
    Math,
    /// Made by a view, never by an input.
    View,
}

macro_rules! roles {
    ($($class:ident { $($role:ident $word:literal $([$($spelling:literal)*])?,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Role { $($($role,)*)* }

        impl Role {
            /// Reads a role as Chromium, ARIA or a peer spells it. [`Role::word`] reads back too.
            pub fn from_name(name: &str) -> Self {
                let role = match name {
                    $($($word $($(| $spelling)*)? => Self::$role,)*)*
                    _ => Self::Unknown,
                };
                if role.class() == Class::View { Self::Unknown } else { role }
            }

            /// The role's name in output.
            pub fn word(self) -> &'static str {
                match self { $($(Self::$role => $word,)*)* }
            }

            pub fn class(self) -> Class {
                // A `match` here would compile to an indirect jump at each caller.
                const CLASSES: &[Class] = &[$($({ let _ = Role::$role; Class::$class },)*)*];
                CLASSES[self as usize]
            }

            pub const ALL: &[Self] = &[$($(Self::$role,)*)*];
        }
    };
}

roles! {
    Phrase {
        Text "text" ["StaticText"],
        LineBreak "linebreak" ["LineBreak"],
        ListMarker "listmarker" ["ListMarker"],
        Image "img" ["image" "graphics-symbol" "doc-cover"],
        Emphasis "emphasis" ["strong" "mark" "time" "Abbr" "insertion" "suggestion"],
        Ruby "ruby" ["Ruby"],
        Code "code",
        Deletion "deletion",
        Superscript "superscript",
        Subscript "subscript",
        RubyAnnotation "rubyannotation" ["RubyAnnotation"],
        Progress "progressbar",
        Meter "meter",
        Math "math" ["MathMLMath"],
    }
    Wrapper {
        // Also what an ignored node becomes.
        None "none" ["presentation" "Ignored" "ignored"],
        Generic "generic" ["GenericContainer" "SvgRoot" "graphics-object"],
        Label "label" ["LabelText"],
        Section "section" [
            "Section" "SectionWithoutName" "sectionheader" "sectionfooter" "Pre" "Header" "Footer"
            "HeaderAsNonLandmark" "FooterAsNonLandmark" "doc-pageheader" "doc-pagefooter"
        ],
        LayoutTable "layouttable" ["LayoutTable"],
        LayoutRow "layoutrow" ["LayoutTableRow"],
        LayoutCell "layoutcell" ["LayoutTableCell"],
        RowGroup "rowgroup" ["TableHeaderContainer"],
        SelectPopup "selectpopup" ["MenuListPopup"],
        // Repeats its parent's text, so inputs leave it out.
        TextFragment "textfragment" ["InlineTextBox" "Column"],
    }
    Control {
        Link "link" ["doc-backlink" "doc-biblioref" "doc-glossref" "doc-noteref"],
        Button "button" [
            "DisclosureTriangle" "DisclosureTriangleGrouped" "PopUpButton" "ToggleButton"
        ],
        Textbox "textbox" ["TextField"],
        Searchbox "searchbox",
        Combobox "combobox" ["ComboBoxSelect" "ComboBoxMenuButton" "ComboBoxGrouping"],
        Listbox "listbox",
        Option "option" ["MenuListOption" "ListBoxOption"],
        Checkbox "checkbox",
        Radio "radio",
        Switch "switch",
        Slider "slider",
        Spinbutton "spinbutton",
        Scrollbar "scrollbar",
        Tab "tab",
        MenuItem "menuitem",
        MenuItemCheckbox "menuitemcheckbox",
        MenuItemRadio "menuitemradio",
        TreeItem "treeitem",
        Date "date" ["Date"],
        DateTime "datetime" ["DateTime"],
        Time "timefield" ["InputTime"],
        Color "color" ["ColorWell"],
        Clickable "clickable",
    }
    Landmark {
        Page "page" ["RootWebArea" "WebArea"],
        Frame "iframe" ["Iframe" "IframePresentational"],
        Banner "banner",
        Navigation "navigation" ["doc-toc" "doc-index" "doc-pagelist"],
        Main "main",
        Search "search",
        Form "form",
        Region "region" [
            "doc-acknowledgments" "doc-afterword" "doc-appendix" "doc-bibliography" "doc-chapter"
            "doc-conclusion" "doc-credits" "doc-endnotes" "doc-epilogue" "doc-errata"
            "doc-foreword" "doc-glossary" "doc-introduction" "doc-part" "doc-preface"
            "doc-prologue"
        ],
        Complementary "complementary",
        ContentInfo "contentinfo",
        Dialog "dialog",
        AlertDialog "alertdialog",
        Table "table",
        Grid "grid" ["ListGrid"],
        TreeGrid "treegrid",
        Application "application",
        Video "video" ["Video"],
        Audio "audio" ["Audio"],
        Canvas "canvas" ["Canvas"],
        Embed "embed" ["PluginObject" "EmbeddedObject" "PdfRoot"],
    }
    Block {
        Heading "heading",
        Paragraph "paragraph" ["doc-subtitle" "doc-credit" "doc-dedication"],
        Caption "caption" ["Figcaption" "Legend"],
        List "list" ["directory"],
        ListItem "listitem" ["doc-biblioentry" "doc-endnote"],
        DescriptionList "descriptionlist" ["DescriptionList"],
        Term "term" ["DescriptionListTerm"],
        Definition "definition" ["DescriptionListDetail"],
        Row "row",
        Cell "cell",
        GridCell "gridcell",
        ColumnHeader "columnheader",
        RowHeader "rowheader",
        Article "article",
        Document "document" ["graphics-document"],
        Blockquote "blockquote" ["doc-epigraph" "doc-pullquote"],
        Figure "figure" ["doc-example"],
        Note "note" ["doc-notice" "doc-tip" "doc-footnote"],
        Comment "comment",
        Group "group" ["Details" "doc-abstract" "doc-colophon" "doc-qna"],
        RadioGroup "radiogroup",
        Feed "feed",
        Menu "menu",
        MenuBar "menubar",
        TabList "tablist",
        TabPanel "tabpanel",
        Toolbar "toolbar",
        Tooltip "tooltip",
        Tree "tree",
        Separator "separator" ["Splitter" "doc-pagebreak"],
        Alert "alert",
        Status "status",
        Log "log",
        Marquee "marquee",
        Timer "timer",
        Unknown "unknown",
        // Boxes without a role, in which a person sees one of a list's things, or a label and its value.
        Record "record",
        Pair "pair",
    }
    Math {
        MathRow "mathrow" [
            "MathMLRow" "MathMLIdentifier" "MathMLNumber" "MathMLOperator" "MathMLText"
            "MathMLStringLiteral" "MathMLTableCell" "MathMLNoneScript" "MathMLPrescriptDelimiter"
        ],
        MathFraction "mathfraction" ["MathMLFraction"],
        MathSquareRoot "mathsquareroot" ["MathMLSquareRoot"],
        MathRoot "mathroot" ["MathMLRoot"],
        MathBelow "mathbelow" ["MathMLSub" "MathMLUnder"],
        MathAbove "mathabove" ["MathMLSup" "MathMLOver"],
        MathBelowAbove "mathbelowabove" ["MathMLSubSup" "MathMLUnderOver" "MathMLMultiscripts"],
        MathTable "mathtable" ["MathMLTable"],
        MathTableRow "mathtablerow" ["MathMLTableRow"],
    }
    View {
        // The root of a view that has no line for the page itself.
        Results "results",
        Match "match",
        Changes "changes",
        Part "part",
        Added "added",
        Removed "removed",
        Changed "changed",
        Moved "moved",
        Focus "focus",
        Was "was",
        Notice "notice",
    }
}

#[expect(clippy::derivable_impls, reason = "the enum comes from a macro")]
impl Default for Role {
    fn default() -> Self {
        Self::None
    }
}

impl Role {
    pub fn is_control(self) -> bool {
        self.class() == Class::Control
    }

    pub fn is_cell(self) -> bool {
        matches!(self, Self::Cell | Self::GridCell | Self::ColumnHeader | Self::RowHeader)
    }

    pub fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Grid | Self::TreeGrid)
    }

    pub fn is_dialog(self) -> bool {
        matches!(self, Self::Dialog | Self::AlertDialog)
    }

    /// A message that the page wants noticed.
    pub fn is_message(self) -> bool {
        matches!(self, Self::Alert | Self::Status)
    }

    pub fn takes_text(self) -> bool {
        matches!(self, Self::Textbox | Self::Searchbox | Self::Combobox | Self::Spinbutton)
    }

    pub fn is_checkable(self) -> bool {
        use Role::*;
        matches!(self, Checkbox | Radio | Switch | MenuItemCheckbox | MenuItemRadio)
    }

    /// A native input that Chromium builds from several inner controls.
    pub fn is_picker(self) -> bool {
        matches!(self, Self::Date | Self::DateTime | Self::Time | Self::Color)
    }

    /// A control that holds a value.
    pub fn is_field(self) -> bool {
        self.takes_text()
            || self.is_checkable()
            || self.is_picker()
            || matches!(self, Self::Listbox | Self::Slider)
    }
}
