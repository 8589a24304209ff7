//! Blocks that are inferred from layout alone, for text that no parser covers.
//!
//! Of the many blocks around a line, the one that is wanted is the function. So the statements inside
//! a function are not listed, and neither are the parts of any other block that is short.

mod header;
mod layout;

use super::budget::ParseBudget;
use super::lines::LineTable;
use super::{MAX_DEPTH, MAX_SYMBOLS, Symbol, signature};
use header::HeaderKind;

/// The kind of every inferred block.
pub const INFERRED: &str = "inferred";
/// A block that is neither a function nor a type is split into its parts if it is longer than this.
const MAX_WHOLE_LINES: usize = 60;
/// What the comments and decorators above a header start with.
const PREAMBLE_STARTS: [&str; 7] = ["//", "/*", "*", "#", "--", ";", "@"];

struct OpenBlock {
    last_row: usize,
    /// The block itself if it is listed, or else the nearest around it that is.
    symbol: Option<usize>,
    /// Whether only unmistakable functions and types are listed inside it.
    is_whole: bool,
}

/// Each block is named by its header line, and is no definition. Returns `None` beyond a limit.
pub fn blocks(text: &[u8], budget: &ParseBudget) -> Option<Vec<Symbol>> {
    if !budget.admits_document(text) {
        return None;
    }
    let lines = LineTable::new(text);
    let rows = layout::rows(text, &lines);
    let mut symbols: Vec<Symbol> = Vec::new();
    let mut open: Vec<OpenBlock> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        while open.pop_if(|block| block.last_row < index).is_some() {}
        let outer = open.last();
        if !row.may_be_header() || open.len() == MAX_DEPTH {
            continue;
        }
        let last_row = layout::last_row(&rows, index);
        let last_row = outer.map_or(last_row, |outer| last_row.min(outer.last_row));
        let end_line = rows[last_row].end_line;
        // A `{` on a line of its own ends with the header above it.
        let is_body = row.code == b"{" && outer.is_some_and(|outer| outer.last_row == last_row);
        if end_line == row.line || is_body {
            continue;
        }
        if symbols.len() == MAX_SYMBOLS || budget.is_spent() {
            return None;
        }
        let kind = header::classify(row.code);
        let is_in_whole = outer.is_some_and(|outer| outer.is_whole);
        let mut symbol = outer.and_then(|outer| outer.symbol);
        if !is_in_whole || matches!(kind, HeaderKind::Function | HeaderKind::Container) {
            let header = signature::one_line(lines.get(row.line));
            let header = if header.is_empty() {
                "{".to_owned()
            } else {
                header
            };
            symbols.push(Symbol {
                doc_line: lines.first_of_run_above(row.line, &PREAMBLE_STARTS),
                end_line,
                depth: symbol.map_or(0, |parent| symbols[parent].depth + 1),
                is_definition: false,
                ..Symbol::on_line(header.clone(), INFERRED, header, row.line)
            });
            symbol = Some(symbols.len() - 1);
        }
        let is_whole = match kind {
            HeaderKind::Function | HeaderKind::FunctionOrCall => true,
            HeaderKind::Container => false,
            HeaderKind::Other => is_in_whole || end_line - row.line < MAX_WHOLE_LINES,
        };
        open.push(OpenBlock {
            last_row,
            symbol,
            is_whole,
        });
    }
    Some(symbols)
}
