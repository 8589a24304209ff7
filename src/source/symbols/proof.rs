//! After a syntax error a parser guesses which brackets pair up. Indentation is the second witness.

use std::iter::successors;

use tree_sitter::Node;

use super::Symbol;
use super::lines::Lines;

/// A parser that has lost its place reads `if (ready) {` as a method.
const STATEMENT_WORDS: [&str; 8] = [
    "return", "if", "else", "for", "foreach", "while", "switch", "catch",
];

/// Whether the layout agrees with the range that the parser gave `symbol`, in a file that has an error.
pub fn is_proven(node: Node, symbol: &Symbol, lines: &Lines, is_in_doubt: bool) -> bool {
    let last_token = successors(Some(node), |node| {
        node.child(node.child_count().checked_sub(1)?)
    })
    .last();
    if last_token.is_some_and(|token| token.is_missing() && token.kind() != ";") {
        return false;
    }
    if symbol.kind == "module" {
        // Its contents are often not indented.
        return !is_in_doubt && closer_lines_up(symbol, lines);
    }
    let is_suspect = is_in_doubt || node.has_error();
    // Out of place, a call reads as a prototype.
    let may_be_statement = STATEMENT_WORDS.contains(&symbol.name.as_str())
        || is_suspect && symbol.kind == "method" && !symbol.is_definition;
    let is_misplaced = stops_short(symbol, lines) || is_suspect && runs_over(symbol, lines);
    !may_be_statement && !is_misplaced && closer_lines_up(symbol, lines)
}

fn closer_lines_up(symbol: &Symbol, lines: &Lines) -> bool {
    let last = lines.trimmed(symbol.end_line);
    let lines_up = |line| lines.indent(line) == lines.indent(symbol.end_line);
    !(last.starts_with(b"}") || last == b"end")
        || [
            symbol.start_line,
            symbol.name_line,
            symbol.signature_end_line,
        ]
        .into_iter()
        .any(lines_up)
}

/// Whether a line inside the body is indented as if it were outside.
fn runs_over(symbol: &Symbol, lines: &Lines) -> bool {
    let is_outside = |line| lines.indent(line) <= lines.indent(symbol.start_line);
    (symbol.signature_end_line + 1..=symbol.end_line)
        .any(|line| is_outside(line) && starts_statement(lines.trimmed(line)))
}

/// Whether the next line is indented as if it were still inside.
fn stops_short(symbol: &Symbol, lines: &Lines) -> bool {
    let next = (symbol.end_line + 1..=lines.count()).find(|&line| !lines.trimmed(line).is_empty());
    let is_comment = |line| matches!(lines.trimmed(line), [b'/' | b'*' | b'#', ..]);
    // After `var a = 1,` the list goes on, indented.
    let is_listed = lines.trimmed(symbol.end_line).ends_with(b",");
    next.is_some_and(|line| {
        !is_listed && !is_comment(line) && lines.indent(line) > lines.indent(symbol.start_line)
    })
}

/// Labels such as `public:`, and single words such as `rescue` and `end`, are outdented by custom.
fn starts_statement(line: &[u8]) -> bool {
    let first_word = line
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    let (word, rest) = line.split_at(first_word);
    !word.is_empty() && !matches!(word, b"rescue" | b"end") && !matches!(rest, [] | [b':', ..])
}
