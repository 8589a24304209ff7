//! Where blocks begin and end in a text of any language, by its indentation and its brackets.

use super::super::lexer::{Dialect, LexemeKind, Lexer};
use super::super::lines::LineTable;

/// Words that close a block, on a line indented like its header.
const CLOSING_WORDS: [&str; 14] = [
    "end",
    "fi",
    "done",
    "esac",
    "endif",
    "endfor",
    "endwhile",
    "endfunction",
    "endmacro",
    "endforeach",
    "endef",
    "endmodule",
    "End",
    "END",
];
/// Words that go on with a block, on a line indented like its header.
const CONTINUING_WORDS: [&str; 14] = [
    "where", "throws", "begin", "then", "do", "else", "elif", "elsif", "elseif", "except",
    "finally", "rescue", "ensure", "catch",
];

/// A line on which some code starts. Comments, directives and the insides of strings have none.
pub struct Row<'a> {
    pub line: usize,
    /// The line on which its code ends, which a long string makes a later one.
    pub end_line: usize,
    indent: usize,
    /// From its first lexeme to its last.
    pub code: &'a [u8],
    first: &'a [u8],
    /// The last row that starts by closing a bracket which this one opened.
    partner: Option<usize>,
}

impl Row<'_> {
    fn starts_with_any(&self, words: &[&str]) -> bool {
        let is_key = matches!(
            self.code[self.first.len()..].trim_ascii_start(),
            [b'=', ..] | [b':', _, ..]
        );
        !is_key && words.iter().any(|word| word.as_bytes() == self.first)
    }

    fn is_closer(&self) -> bool {
        matches!(self.code, [b'}' | b']' | b')', ..] | [b'<', b'/', ..])
            || self.starts_with_any(&CLOSING_WORDS)
    }

    /// Whether the row goes on from `previous`, though it is indented like their header.
    fn continues(&self, previous: &Row) -> bool {
        let is_listed = previous.indent == self.indent && previous.code.ends_with(b",");
        let has_ended = is_listed || matches!(previous.code, [.., b';' | b'}']);
        match self.code {
            // This is a tag of a template.
            [b'{', b'{' | b'%', ..] => false,
            [b'{' | b'>', ..] | [b'/', b'>'] => !has_ended,
            // YAML need not indent a key's list.
            [b'-', b' ', ..] => {
                previous.code.ends_with(b":")
                    || previous.first == b"-"
                    || previous.indent > self.indent
            }
            _ => self.starts_with_any(&CONTINUING_WORDS),
        }
    }

    /// Whether a block that starts here is one of its own, and not a part of another.
    pub fn may_be_header(&self) -> bool {
        let is_access_label = matches!(self.code, b"public:" | b"protected:" | b"private:");
        !self.is_closer() && self.first != b">" && !is_access_label
    }
}

pub fn rows<'a>(text: &'a [u8], lines: &LineTable<'a>) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = Vec::new();
    // The closer that each open bracket awaits, and the row that opened it.
    let mut open: Vec<(u8, usize)> = Vec::new();
    let (mut line, mut counted_to, mut row_start) = (1, 0, 0);
    for lexeme in Lexer::for_code(text, Dialect::Unknown) {
        if lexeme.kind == LexemeKind::Comment {
            continue;
        }
        line += bytecount::count(&text[counted_to..lexeme.start], b'\n');
        counted_to = lexeme.range().end;
        let starts_row = rows.last().is_none_or(|row| row.end_line < line);
        if starts_row {
            row_start = lexeme.start;
            let (indent, first) = (lines.indent(line), lexeme.text);
            rows.push(Row {
                line,
                end_line: line,
                indent,
                code: first,
                first,
                partner: None,
            });
        }
        if lexeme.kind == LexemeKind::Literal {
            line += bytecount::count(lexeme.text, b'\n');
        }
        let index = rows.len() - 1;
        rows[index].code = &text[row_start..counted_to];
        rows[index].end_line = line;
        match lexeme.text {
            b"{" => open.push((b'}', index)),
            b"[" => open.push((b']', index)),
            b"(" => open.push((b')', index)),
            [closer @ (b'}' | b']' | b')')] => {
                let opened = open.pop_if(|(awaited, _)| awaited == closer);
                if let Some((_, opener)) = opened.filter(|_| starts_row) {
                    rows[opener].partner = Some(index);
                }
            }
            _ => {}
        }
    }
    rows
}

/// The last row of the block that `header` starts. That is `header` itself if it starts none.
pub fn last_row(rows: &[Row], header: usize) -> usize {
    let indent = rows[header].indent;
    let is_item = rows[header].first == b"-";
    let mut last = header;
    loop {
        // Brackets that line up hold even what is not indented, such as a label.
        if let Some(partner) = rows[last].partner.filter(|&row| rows[row].indent == indent) {
            last = partner;
            continue;
        }
        let row = &rows[last];
        let Some(next) = rows.get(last + 1).filter(|next| next.indent >= indent) else {
            return last;
        };
        // A `)` may end only the parameters, and a `} else {` opens another part.
        let has_closed = last > header
            && row.indent == indent
            && row.is_closer()
            && row.first != b")"
            && !matches!(row.code, [.., b'{' | b'(' | b'[' | b':']);
        let is_empty_body = match next.first {
            b"}" | b"]" | b")" => matches!(row.code, [.., b'{' | b'[' | b'(']),
            _ => true,
        };
        let is_inside = next.indent > indent
            || next.is_closer() && (last > header || is_empty_body)
            || next.continues(row) && !(is_item && next.first == b"-");
        if has_closed || !is_inside {
            return last;
        }
        last += 1;
    }
}
