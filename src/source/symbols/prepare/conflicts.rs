//! Git's conflict markers.

use bstr::ByteSlice;

use super::super::lexer::{LexemeKind, line_length};
use super::PreparedText;

/// Masks the markers, so that the code on both sides is read, and reports each conflict as an
/// error. Markers inside a string or a comment are only text.
pub fn mask_markers(prepared: &mut PreparedText) {
    let text = &prepared.text;
    if !text.contains_str("<<<<<<<") {
        return;
    }
    let mut markers = Vec::new();
    let mut conflicts = Vec::new();
    let mut conflict_start = None;
    for lexeme in prepared.lexemes() {
        let start = lexeme.start;
        let starts_line = start == 0 || text[start - 1] == b'\n';
        if !starts_line || lexeme.kind != LexemeKind::Punctuation {
            continue;
        }
        let line = start..start + line_length(&text[start..]);
        match text[line.clone()].get(..7) {
            Some(b"<<<<<<<") => {
                conflict_start.get_or_insert(start);
            }
            Some(b"|||||||" | b"=======") if conflict_start.is_some() => {}
            Some(b">>>>>>>") => match conflict_start.take() {
                Some(first) => conflicts.push(first..line.end),
                None => continue,
            },
            _ => continue,
        }
        markers.push(line);
    }
    conflicts.extend(conflict_start.map(|first| first..text.len()));
    prepared.errors.extend(conflicts);
    for marker in markers {
        prepared.mask(marker);
    }
}
