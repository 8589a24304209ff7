//! Empties the Python functions that cannot hold a symbol, as `blocks` does where there are braces.

use std::ops::Range;

use bstr::ByteSlice;

use super::super::budget::ParseBudget;
use super::super::lexer::LexemeKind;
use super::PreparedText;

/// A statement, or the header of a compound one, however many lines it takes.
struct LogicalLine {
    bytes: Range<usize>,
    indent: Range<usize>,
    /// Whether it is the header of a function whose body starts on a later line.
    opens_function: bool,
    may_declare: bool,
}

/// Turns each such body into `(` and `)`, where its first and its last byte were, so that the
/// function ends on the same line. Does nothing if the file's brackets do not pair up.
pub fn mask_without_symbols(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    let lines = logical_lines(prepared).unwrap_or_default();
    let mut bodies = Vec::new();
    for (index, header) in lines.iter().enumerate() {
        if header.opens_function {
            bodies.extend(plain_body(header, &lines[index + 1..], &prepared.text));
        }
    }
    for body in bodies.into_iter().filter(|body| body.len() >= 2) {
        prepared.mask(body.clone());
        let text = prepared.text.to_mut();
        text[body.start] = b'(';
        text[body.end - 1] = b')';
        prepared.has_masked_bodies = true;
    }
    Some(())
}

/// The body after `header`, unless it may declare something or its indentation is irregular.
fn plain_body(
    header: &LogicalLine,
    following: &[LogicalLine],
    text: &[u8],
) -> Option<Range<usize>> {
    let first = following.first()?;
    let mut end = None;
    for line in following
        .iter()
        .take_while(|line| line.indent.len() > header.indent.len())
    {
        let is_regular = text[line.indent.clone()].starts_with(&text[first.indent.clone()]);
        if line.may_declare || !is_regular {
            return None;
        }
        end = Some(line.bytes.end);
    }
    Some(first.bytes.start..end?)
}

/// Returns `None` if brackets do not pair up, or a string is never closed.
fn logical_lines(prepared: &PreparedText) -> Option<Vec<LogicalLine>> {
    let text = &prepared.text;
    let mut lines: Vec<LogicalLine> = Vec::new();
    let mut depth = 0_usize;
    let mut previous: &[u8] = b"";
    let mut has_def = false;
    for lexeme in prepared
        .lexemes()
        .filter(|lexeme| lexeme.kind != LexemeKind::Comment)
    {
        let gap_start = lines.last().map_or(0, |line| line.bytes.end);
        let line_break = text[gap_start..lexeme.start].rfind_byte(b'\n');
        if lines.is_empty() || line_break.is_some() && depth == 0 && previous != b"\\" {
            let line_start = line_break.map_or(0, |at| gap_start + at + 1);
            lines.push(LogicalLine {
                bytes: lexeme.range(),
                indent: line_start..lexeme.start,
                opens_function: false,
                may_declare: false,
            });
            has_def = false;
        }
        let line = lines.last_mut()?;
        match lexeme.text {
            b"(" | b"[" | b"{" => depth += 1,
            b")" | b"]" | b"}" => depth = depth.checked_sub(1)?,
            b"def" => has_def = true,
            b"\"" | b"'" => return None,
            [quote @ (b'"' | b'\''), .., last] if last != quote => return None,
            _ => {}
        }
        line.may_declare |= match (previous, lexeme.text) {
            (_, b"def" | b"class") => true,
            (b"=", b"lambda") => depth == 0,
            (b"type", _) => lexeme.kind == LexemeKind::Word,
            _ => false,
        };
        line.opens_function = has_def && lexeme.text == b":";
        line.bytes.end = lexeme.range().end;
        previous = lexeme.text;
    }
    (depth == 0).then_some(lines)
}
