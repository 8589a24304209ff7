//! The lines of a file that have a question's terms, and what each does with them.

use super::question::{Question, name_at};
use super::terms::{TermHit, TermSet};
use crate::rank::LineRole;
use crate::text;

/// A line with at least one term.
pub struct HitLine {
    pub number: usize,
    pub first_hit: usize,
    pub terms: TermSet,
    /// The terms in the name that it defines.
    pub defined: TermSet,
    /// It defines a name that the question spells out.
    pub defines_name: bool,
    pub is_import: bool,
}

pub fn hit_lines(question: &Question, text: &[u8], hits: &[TermHit]) -> Vec<HitLine> {
    let mut lines: Vec<HitLine> = Vec::new();
    let (mut number, mut counted_to) = (1, 0);
    for hit in hits {
        number += text::count_newlines(&text[counted_to..hit.at]);
        counted_to = hit.at;
        let (name, role) = name_at(text, hit.at);
        if lines.last().is_none_or(|line| line.number < number) {
            let none = TermSet::default();
            lines.push(HitLine {
                number,
                first_hit: hit.at,
                terms: none,
                defined: none,
                defines_name: false,
                is_import: role == LineRole::Import,
            });
        }
        let line = lines.last_mut().expect("one was just added");
        line.terms.add(hit.term);
        if role == LineRole::Definition {
            let name = &text[name];
            line.defines_name |= question.spells_out(name);
            // A header may have thousands of constants, and they say little of what it does.
            if line.defines_name
                || !name
                    .iter()
                    .all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
            {
                line.defined.add(hit.term);
            }
        }
    }
    lines
}
