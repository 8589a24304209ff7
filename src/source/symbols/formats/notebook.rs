//! The cells of a Jupyter notebook, with the headings and the Python definitions in them.

use super::super::budget::ParseBudget;
use super::super::languages::PYTHON;
use super::super::{MAX_SYMBOLS, Parsed, Symbol, parse, signature, unparsed};
use super::markdown;
use crate::notebook::{Cell, Notebook};

/// How much of a cell's first line is in its signature.
const HEAD_CHARS: usize = 60;

pub fn outline(text: &[u8], budget: &ParseBudget) -> Option<Parsed> {
    let notebook = Notebook::parse(text)?;
    let mut parsed = Parsed::default();
    for (index, cell) in notebook.cells().enumerate() {
        let mut filled = cell
            .lines
            .iter()
            .filter(|(_, line)| !line.trim().is_empty());
        let Some((first, head)) = filled.next() else {
            continue;
        };
        let last = filled.next_back().map_or(*first, |(last, _)| *last);
        let name = format!("cell {}", index + 1);
        // A heading is listed by itself, just below.
        let head = if cell.kind == "markdown" && head.starts_with('#') {
            ""
        } else {
            head
        };
        let head = format!("{name} ({}): {head:.HEAD_CHARS$}", cell.kind);
        parsed.symbols.push(Symbol {
            end_line: last,
            is_definition: false,
            ..Symbol::on_line(name, "cell", signature::one_line(head.as_bytes()), *first)
        });
        let inside = match cell.kind {
            "markdown" => markdown::outline(&joined(&cell, |_| true), budget)?,
            "code" if notebook.is_python() && may_define(&cell) => {
                let is_python = |line: &str| !line.starts_with(['%', '!']);
                parse::outline(&PYTHON, &joined(&cell, is_python), budget)?
            }
            _ => continue,
        };
        add_to_last_cell(&mut parsed, inside, &cell);
        if parsed.symbols.len() > MAX_SYMBOLS {
            return None;
        }
    }
    parsed.errors = unparsed::merged(parsed.errors, usize::MAX - 1);
    Some(parsed)
}

/// Most cells only run statements, and need no parse.
fn may_define(cell: &Cell) -> bool {
    let mut lines = cell.lines.iter();
    lines.any(|(_, line)| line.contains("def ") || line.contains("class "))
}

/// The cell's text, with an empty line for each that is not wanted.
fn joined(cell: &Cell, is_wanted: impl Fn(&str) -> bool) -> Vec<u8> {
    let mut text = Vec::new();
    for (_, line) in &cell.lines {
        if is_wanted(line) {
            text.extend_from_slice(line.as_bytes());
        }
        text.push(b'\n');
    }
    text
}

/// Moves the outline of a cell's text to the lines of the file.
fn add_to_last_cell(parsed: &mut Parsed, inside: Parsed, cell: &Cell) {
    let in_file = |line: usize| cell.lines[line.min(cell.lines.len()) - 1].0;
    let cell_index = parsed.symbols.len() - 1;
    let errors = inside.errors.iter();
    parsed
        .errors
        .extend(errors.map(|lines| in_file(*lines.start())..=in_file(*lines.end())));
    parsed
        .symbols
        .extend(inside.symbols.into_iter().map(|symbol| {
            Symbol {
                doc_line: in_file(symbol.doc_line),
                start_line: in_file(symbol.start_line),
                name_line: in_file(symbol.name_line),
                signature_end_line: in_file(symbol.signature_end_line),
                end_line: in_file(symbol.end_line),
                depth: symbol.depth + 1,
                parent: Some(
                    symbol
                        .parent
                        .map_or(cell_index, |parent| cell_index + 1 + parent),
                ),
                ..symbol
            }
        }));
}
