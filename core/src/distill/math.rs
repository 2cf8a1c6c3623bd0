//! Writes MathML as one line of text.

use crate::tree::{Class, Fate, NodeId, Role, Tree};

/// Deeper parts of a formula are written without their operators.
const DEEPEST: usize = 32;

/// Joined as it comes, a half would read `12`. So fractions, roots and scripts get the operators
/// of plain-text mathematics.
pub(super) fn write_formulas(tree: &mut Tree) {
    let mut done_until = 0;
    tree.rewrite(|tree, id| {
        let role = tree.role(id);
        if id < done_until || (role != Role::Math && role.class() != Class::Math) {
            return Fate::Keep;
        }
        if tree.descendants(id).any(|inner| tree.role(inner).is_control()) {
            done_until = tree.end(id);
            return Fate::Keep;
        }
        let mut formula = write(tree, id, 0);
        if formula.trim().is_empty() {
            formula = tree.name(id).to_owned();
        }
        tree.nodes[id].role = Role::Text;
        tree.nodes[id].name = tree.store(&formula);
        Fate::Fold
    });
}

fn write(tree: &Tree, id: NodeId, depth: usize) -> String {
    let role = tree.role(id);
    if tree.is_leaf(id) {
        return tree.name(id).to_owned();
    }
    if depth == DEEPEST {
        return tree.words(tree.descendants(id), usize::MAX);
    }
    let parts: Vec<String> = tree.children(id).map(|child| write(tree, child, depth + 1)).collect();
    match (role, parts.as_slice()) {
        (Role::MathFraction, [top, bottom]) => format!("{}/{}", grouped(top), grouped(bottom)),
        (Role::MathSquareRoot, _) => format!("√{}", grouped(&parts.concat())),
        (Role::MathRoot, [base, index]) => format!("{}^(1/{})", grouped(base), grouped(index)),
        (Role::MathBelow, [base, below]) => format!("{base}_{}", grouped(below)),
        (Role::MathAbove, [base, above]) => format!("{}^{}", grouped(base), grouped(above)),
        (Role::MathBelowAbove, [base, below, above]) => {
            format!("{base}_{}^{}", grouped(below), grouped(above))
        }
        (Role::MathBelowAbove, _) => parts.join(" "),
        (Role::MathTableRow, _) => parts.join(", "),
        (Role::MathTable, _) => format!("[{}]", parts.join("; ")),
        _ => join_row(&parts),
    }
}

/// Keeps `x^2` and a following `3` from reading as `x^23`.
fn join_row(parts: &[String]) -> String {
    let mut row = String::new();
    let mut previous = "";
    for part in parts.iter().filter(|part| !part.is_empty()) {
        let is_compound = |part: &str| part.contains(['^', '_', '/', '√']);
        let touches =
            previous.ends_with(char::is_alphanumeric) && part.starts_with(char::is_alphanumeric);
        if touches && (is_compound(previous) || part.contains('/') || previous.chars().count() > 1)
        {
            row.push(' ');
        }
        row.push_str(part);
        previous = part;
    }
    row
}

/// In brackets, unless it is one symbol, one number or bracketed already.
pub(super) fn grouped(part: &str) -> String {
    let part = part.trim();
    let is_bracketed = part.starts_with('(') && part.find(')') == Some(part.len() - 1);
    let is_number = part.chars().all(|c| c.is_numeric() || c == '.');
    if part.chars().count() <= 1 || is_number || is_bracketed {
        part.to_owned()
    } else {
        format!("({part})")
    }
}
