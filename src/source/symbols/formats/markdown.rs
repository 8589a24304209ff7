//! The sections of Markdown. Each runs from its heading to the next that is no deeper.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::super::budget::ParseBudget;
use super::super::lines::LineTable;
use super::super::node_context::tidy_name;
use super::super::{MAX_SYMBOLS, Parsed, Symbol, signature};

struct Heading {
    level: HeadingLevel,
    line: usize,
    title: String,
}

pub fn outline(text: &[u8], budget: &ParseBudget) -> Option<Parsed> {
    if !budget.admits_document(text) {
        return None;
    }
    let source = String::from_utf8_lossy(text);
    let lines = LineTable::new(source.as_bytes());
    let mut symbols: Vec<Symbol> = Vec::new();
    let mut open: Vec<(HeadingLevel, usize)> = Vec::new();
    for Heading { level, line, title } in headings(&source, &lines, budget)? {
        while let Some((_, ended)) = open.pop_if(|(outer, _)| *outer >= level) {
            symbols[ended].end_line = lines.last_filled(symbols[ended].start_line, line - 1);
        }
        let marked = format!("{} {title}", "#".repeat(level as usize));
        let signature = signature::one_line(marked.as_bytes());
        symbols.push(Symbol {
            depth: open.len(),
            parent: open.last().map(|&(_, outer)| outer),
            ..Symbol::on_line(tidy_name(title.as_bytes()), "section", signature, line)
        });
        open.push((level, symbols.len() - 1));
    }
    for (_, ended) in open {
        symbols[ended].end_line = lines.last_filled(symbols[ended].start_line, lines.last_line());
    }
    Some(Parsed {
        symbols,
        ..Parsed::default()
    })
}

/// The headings that have a title, and are not inside a quotation or a list.
fn headings(source: &str, lines: &LineTable, budget: &ParseBudget) -> Option<Vec<Heading>> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut headings = Vec::new();
    let mut heading = None;
    let mut depth = 0;
    for (event, bytes) in Parser::new_ext(source, options).into_offset_iter() {
        match &event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { level, .. }), _) if depth == 1 => {
                let line = lines.at_byte(bytes.start);
                heading = Some(Heading {
                    level,
                    line,
                    title: String::new(),
                });
            }
            (Event::Text(words) | Event::Code(words), Some(open)) => open.title.push_str(&words),
            (Event::SoftBreak, Some(open)) => open.title.push(' '),
            (Event::End(TagEnd::Heading(_)), _) => {
                headings.extend(
                    heading
                        .take()
                        .filter(|ended| !ended.title.trim().is_empty()),
                );
            }
            (Event::End(_), _) if depth == 0 && budget.is_spent() => return None,
            _ => {}
        }
    }
    (headings.len() <= MAX_SYMBOLS).then_some(headings)
}
