//! Checks a symbol's range against the file's indentation.
//!
//! After a syntax error, the parser has to guess which brackets pair up. People indent by what
//! they meant, so a range that disagrees with the indentation is probably wrong.

use std::iter::successors;

use tree_sitter::Node;

use super::Symbol;
use super::lines::LineTable;

/// After an error, the parser may read a statement such as `if (ready) {` as a method.
const STATEMENT_WORDS: [&str; 8] = [
    "return", "if", "else", "for", "foreach", "while", "switch", "catch",
];

/// Whether the range that the parser gave `symbol` can be trusted, in a file that has an error.
/// `is_in_doubt` says that the code around it is already known to be misread.
pub fn agrees_with_indentation(
    node: Node,
    symbol: &Symbol,
    lines: &LineTable,
    is_in_doubt: bool,
) -> bool {
    let last_token = successors(Some(node), |node| {
        node.child(node.child_count().checked_sub(1)?)
    })
    .last();
    if last_token.is_some_and(|token| token.is_missing() && token.kind() != ";") {
        return false;
    }
    if symbol.kind == "module" {
        // A module's contents are often not indented, so only its last line can be checked.
        return !is_in_doubt && closer_lines_up(symbol, lines);
    }
    let is_suspect = is_in_doubt || node.has_error();
    // A call that the parser has put directly in a class reads as a method without a body.
    let may_be_statement = STATEMENT_WORDS.contains(&symbol.name.as_str())
        || is_suspect && symbol.kind == "method" && !symbol.is_definition;
    let is_misplaced = stops_short(symbol, lines) || is_suspect && runs_over(symbol, lines);
    !may_be_statement && !is_misplaced && closer_lines_up(symbol, lines)
}

/// Whether a closing `}` or `end` is indented like a line of the declaration.
fn closer_lines_up(symbol: &Symbol, lines: &LineTable) -> bool {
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
fn runs_over(symbol: &Symbol, lines: &LineTable) -> bool {
    let is_outside = |line| lines.indent(line) <= lines.indent(symbol.start_line);
    (symbol.signature_end_line + 1..=symbol.end_line)
        .any(|line| is_outside(line) && starts_statement(lines.trimmed(line)))
}

/// Whether the next line is indented as if it were still inside.
fn stops_short(symbol: &Symbol, lines: &LineTable) -> bool {
    let next = (symbol.end_line + 1..=lines.count()).find(|&line| !lines.trimmed(line).is_empty());
    let is_comment = |line| matches!(lines.trimmed(line), [b'/' | b'*' | b'#', ..]);
    // After `var a = 1,` the list goes on, indented.
    let is_listed = lines.trimmed(symbol.end_line).ends_with(b",");
    next.is_some_and(|line| {
        !is_listed && !is_comment(line) && lines.indent(line) > lines.indent(symbol.start_line)
    })
}

/// Whether the line starts a statement. Labels such as `public:` and words such as `rescue` do not
/// count, because they are usually outdented.
fn starts_statement(line: &[u8]) -> bool {
    let first_word = line
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    let (word, rest) = line.split_at(first_word);
    !word.is_empty() && !matches!(word, b"rescue" | b"end") && !matches!(rest, [] | [b':', ..])
}
