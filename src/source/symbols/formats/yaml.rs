//! The keys of YAML. An item of a list adds nothing to a key's path.

use saphyr_parser::{Event, Parser, ScalarStyle, Span};

use super::super::Parsed;
use super::super::budget::ParseBudget;
use super::super::lines::LineTable;
use super::key_tree::KeyTree;

struct Collection {
    is_mapping: bool,
    /// How many keys are open around it.
    depth: usize,
    /// How many keys and values it has had.
    nodes: usize,
}

pub fn outline(text: &[u8], budget: &ParseBudget) -> Option<Parsed> {
    let mut keys = KeyTree::new(text, budget)?;
    // The parser would count a lone CR as a line break, and stop at a NUL.
    let source = String::from_utf8_lossy(text).replace(['\r', '\0'], " ");
    let mut collections: Vec<Collection> = Vec::new();
    let mut last_line = 1;
    for step in Parser::new_from_str(&source) {
        let (event, span) = match step {
            Ok(step) => step,
            Err(error) => return Some(keys.give_up(error.marker().line().max(1))),
        };
        match &event {
            Event::MappingEnd | Event::SequenceEnd => {
                keys.close_from(collections.pop()?.depth, last_line)
            }
            Event::Scalar(..)
            | Event::Alias(_)
            | Event::MappingStart(..)
            | Event::SequenceStart(..) => {
                if let Some(mapping) = collections.last_mut().filter(|outer| outer.is_mapping) {
                    if mapping.nodes.is_multiple_of(2) {
                        keys.close_from(mapping.depth, last_line);
                        open_key(&mut keys, &event, span)?;
                    }
                    mapping.nodes += 1;
                }
            }
            _ => continue,
        }
        if let Event::MappingStart(..) | Event::SequenceStart(..) = event {
            collections.push(Collection {
                is_mapping: matches!(event, Event::MappingStart(..)),
                depth: keys.depth(),
                nodes: 0,
            });
        } else if is_written(&event, span) {
            last_line = last_line.max(last_filled_line(span, &keys.lines));
        }
    }
    Some(keys.finish())
}

fn open_key(keys: &mut KeyTree, event: &Event, span: Span) -> Option<()> {
    let Event::Scalar(key, ..) = event else {
        return Some(());
    };
    if !is_written(event, span) {
        return Some(());
    }
    let line = span.start.line();
    keys.open("key", key.as_bytes(), line, keys.lines.get(line))
}

/// An omitted value, and the end of an indented collection, are placed at whatever follows them.
fn is_written(event: &Event, span: Span) -> bool {
    let is_omitted =
        matches!(event, Event::Scalar(value, ScalarStyle::Plain, ..) if value.is_empty());
    !span.is_empty() && !is_omitted
}

/// A block scalar takes in the blank lines and the indentation that follow it.
fn last_filled_line(span: Span, lines: &LineTable) -> usize {
    let (first, mut last) = (span.start.line(), span.end.line());
    if last > 1 && span.end.col() <= lines.indent(last) {
        last -= 1;
    }
    lines.last_filled(first.min(last), last)
}
