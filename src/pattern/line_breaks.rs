//! The idioms that people use only to match across lines.

use fancy_regex::Expr;
use regex_syntax::hir::{Dot, Hir};

/// Whether the pattern sets the `s` flag, or has a class of every character, such as `[\s\S]`.
pub fn asks_for_line_breaks(source: &str) -> bool {
    if !source.contains("(?") && !source.contains('[') {
        return false;
    }
    let takes_any_character = |part: &Expr| match part {
        Expr::Any { newline, .. } => *newline,
        Expr::Delegate { inner, .. } => {
            regex_syntax::parse(inner).is_ok_and(|class| class == Hir::dot(Dot::AnyChar))
        }
        _ => false,
    };
    // The added dot shows a flag that the pattern sets for other parts than a dot, such as `\s`.
    Expr::parse_tree(&format!("{source}."))
        .is_ok_and(|tree| tree.expr.has_descendant_or_self(takes_any_character))
}
