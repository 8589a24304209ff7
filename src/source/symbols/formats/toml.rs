//! The tables and keys of TOML.

use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

use super::super::budget::ParseBudget;
use super::super::{MAX_DEPTH, Parsed};
use super::key_tree::KeyTree;

pub fn outline(text: &[u8], budget: &ParseBudget) -> Option<Parsed> {
    let source = String::from_utf8_lossy(text);
    let text = source.as_bytes();
    let mut keys = KeyTree::new(text, budget)?;
    let mut events: Vec<Event> = Vec::new();
    let mut on_error = |error: ParseError| {
        let offset = error
            .unexpected()
            .or(error.context())
            .map_or(0, |span| span.start());
        keys.note_error(keys.lines.at_byte(offset));
    };
    let tokens = Source::new(&source).lex().into_vec();
    parse_document(
        &tokens,
        &mut RecursionGuard::new(&mut events, MAX_DEPTH as u32),
        &mut on_error,
    );

    // How many keys are open around the current table's own, and around each open bracket.
    let mut table_depth = 0;
    let mut brackets: Vec<usize> = Vec::new();
    let mut path: Vec<&[u8]> = Vec::new();
    let mut head_start = None;
    let mut last_offset = 0;
    for event in events {
        let span = event.span();
        let mut close_from = |depth| keys.close_from(depth, keys.lines.at_byte(last_offset));
        match event.kind() {
            EventKind::Whitespace | EventKind::Comment | EventKind::Error => continue,
            EventKind::Newline => {
                if brackets.is_empty() {
                    close_from(table_depth);
                    path.clear();
                    head_start = None;
                }
                continue;
            }
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => {
                close_from(0);
                brackets.clear();
                head_start = Some(span.start());
            }
            EventKind::SimpleKey => {
                head_start.get_or_insert(span.start());
                path.push(match &text[span.start()..span.end()] {
                    [b'"' | b'\'', quoted @ .., _] => quoted,
                    bare => bare,
                });
            }
            EventKind::KeyValSep | EventKind::StdTableClose | EventKind::ArrayTableClose => {
                let is_table = event.kind() != EventKind::KeyValSep;
                if let Some(start) = head_start.take() {
                    let kind = if is_table { "table" } else { "key" };
                    keys.open(
                        kind,
                        &path.join(&b'.'),
                        keys.lines.at_byte(start),
                        &text[start..],
                    )?;
                }
                path.clear();
                if is_table {
                    table_depth = keys.depth();
                }
            }
            EventKind::ArrayOpen | EventKind::InlineTableOpen => brackets.push(keys.depth()),
            EventKind::ValueSep => close_from(brackets.last().copied().unwrap_or(table_depth)),
            EventKind::ArrayClose | EventKind::InlineTableClose => {
                close_from(brackets.pop().unwrap_or(table_depth));
            }
            EventKind::KeySep | EventKind::Scalar => {}
        }
        last_offset = span.end().saturating_sub(1);
    }
    keys.close_from(0, keys.lines.at_byte(last_offset));
    Some(keys.finish())
}
