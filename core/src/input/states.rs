//! The words for states and numbers, which CDP and the peers share.

use crate::tree::Flags;

/// Chromium spells some states as booleans and some as strings, so `value` is either, as text.
#[inline(always)]
pub(super) fn flag(name: &str, value: &str) -> Flags {
    match (name, value) {
        ("focusable", "true") => Flags::FOCUSABLE,
        ("focused", "true") => Flags::FOCUSED,
        ("checked", "true") => Flags::CHECKED,
        ("pressed", "true") => Flags::PRESSED,
        ("checked" | "pressed", "mixed") => Flags::MIXED,
        ("selected", "true") => Flags::SELECTED,
        ("expanded", "true") => Flags::EXPANDED,
        ("expanded", "false") => Flags::COLLAPSED,
        ("disabled", "true") => Flags::DISABLED,
        ("readonly", "true") => Flags::READONLY,
        ("required", "true") => Flags::REQUIRED,
        ("modal", "true") => Flags::MODAL,
        ("busy", "true" | "1") => Flags::BUSY,
        ("multiselectable", "true") => Flags::MULTISELECT,
        ("invalid" | "editable" | "hasPopup", "" | "false") => Flags::empty(),
        ("invalid", _) => Flags::INVALID,
        ("editable", _) => Flags::EDITABLE,
        ("hasPopup", _) => Flags::HAS_POPUP,
        ("labelledby", _) => Flags::LABELLED,
        _ => Flags::empty(),
    }
}

pub(super) fn float(digits: &str) -> Option<f32> {
    digits.parse().ok().filter(|number: &f32| number.is_finite())
}
