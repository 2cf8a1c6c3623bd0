//! The tools, one in each file.

mod click;
mod dialog;
mod drag;
mod fill;
mod find;
mod navigate;
mod press;
mod screenshot;
mod scroll;
mod snapshot;
mod tabs;
mod wait;

use crate::tool::Definition;

/// Every tool, in the order that a model is told of them.
pub const TOOLS: &[Definition] = &[
    Definition::of::<navigate::Navigate>(),
    Definition::of::<snapshot::Snapshot>(),
    Definition::of::<find::Find>(),
    Definition::of::<click::Click>(),
    Definition::of::<fill::Fill>(),
    Definition::of::<press::Press>(),
    Definition::of::<drag::Drag>(),
    Definition::of::<scroll::Scroll>(),
    Definition::of::<wait::Wait>(),
    Definition::of::<tabs::Tabs>(),
    Definition::of::<dialog::Dialog>(),
    Definition::of::<screenshot::Screenshot>(),
];
