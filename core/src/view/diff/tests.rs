use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::matching::{Edit, edits};
use crate::snapshot::Snapshot;
use crate::tree::{Builder, Detail, Flags, Node, NodeId, Role, Tree};

const ROLES: [Role; 10] = [
    Role::Text,
    Role::Text,
    Role::Paragraph,
    Role::List,
    Role::ListItem,
    Role::Region,
    Role::Row,
    Role::Cell,
    Role::Button,
    Role::Heading,
];

/// How many levels to close first, a role, one of a few names, and a backend id that may repeat.
type Step = (usize, usize, u8, u32);

fn step() -> impl Strategy<Value = Step> {
    (0..3usize, 0..ROLES.len(), 0..6u8, 0..40u32)
}

fn distilled(steps: &[Step]) -> Snapshot {
    let mut builder = Builder::default();
    builder.open(Node::new(Role::Page));
    for &(closes, role, name, backend_id) in steps {
        (0..closes.min(builder.depth() - 1)).for_each(|_| builder.close());
        let (role, flags) = (ROLES[role], if name == 0 { Flags::DISABLED } else { Flags::empty() });
        let is_leaf = matches!(role, Role::Text | Role::Button);
        let name =
            builder.tree.store(&if is_leaf { format!("word {name} ") } else { String::new() });
        let node = Node { flags, backend_id, ..Node::named(role, name) };
        _ = if is_leaf { builder.leaf(node) } else { builder.open(node) };
    }
    Snapshot::from_tree(builder.finish())
}

/// A tree as nested values, which can be compared.
#[derive(Debug, PartialEq)]
struct Nested(u64, Vec<Nested>);

fn nested(tree: &Tree, id: NodeId) -> Nested {
    Nested(
        tree.own_hash(id, Detail::default()),
        tree.children(id).map(|child| nested(tree, child)).collect(),
    )
}

/// Takes from `new` only what an edit names.
fn apply(old: &Tree, new: &Tree, edits: &[Edit], id: NodeId) -> Nested {
    let mut own = old.own_hash(id, Detail::default());
    let mut arrivals = HashMap::new();
    let mut staying: Vec<NodeId> = old.children(id).collect();
    for edit in edits {
        match *edit {
            Edit::Rewrite { old, new: to } if old == id => return nested(new, to),
            Edit::Relabel { old, new: to } if old == id => {
                own = new.own_hash(to, Detail::default())
            }
            Edit::Insert { new: added, slot } if slot.old_parent == id => {
                arrivals.insert(slot.index, nested(new, added));
            }
            Edit::Move { old: moved, slot, .. } if slot.old_parent == id => {
                arrivals.insert(slot.index, apply(old, new, edits, moved));
            }
            _ => {}
        }
        if let Edit::Remove { old: gone, .. } | Edit::Move { old: gone, .. } = *edit {
            staying.retain(|&child| child != gone);
        }
    }
    let count = staying.len() + arrivals.len();
    let mut staying = staying.into_iter().map(|child| apply(old, new, edits, child));
    Nested(
        own,
        (0..count).filter_map(|index| arrivals.remove(&index).or_else(|| staying.next())).collect(),
    )
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_edits_turn_the_old_tree_into_the_new(
        steps in prop::collection::vec(step(), 1..50),
        changes in prop::collection::vec((0..4u8, any::<prop::sample::Index>(), step()), 0..6),
    ) {
        let mut later = steps.clone();
        for (kind, index, step) in changes {
            let at = index.index(later.len());
            match kind {
                0 => later.insert(at, step),
                1 if later.len() > 1 => _ = later.remove(at),
                2 => later.rotate_left(at),
                _ => later[at] = step,
            }
        }
        let (old, new) = (distilled(&steps), distilled(&later));
        let view = old.diff(&new, &Default::default()).unwrap();
        let (old, new) = (&old.page.tree, &new.page.tree);
        let edits = edits(old, new, Detail::default());
        prop_assert_eq!(apply(old, new, &edits, 0), nested(new, 0));
        prop_assert_eq!(edits.is_empty(), nested(old, 0) == nested(new, 0));
        prop_assert!(view.changes().len() >= edits.len());
    }
}
