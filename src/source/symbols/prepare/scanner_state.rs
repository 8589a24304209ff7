//! Keeps the scanners of Python and Ruby within the 1 KiB in which they must save their state.
//! Beyond that, tree-sitter aborts the process. Also keeps Kotlin's from a loop that never ends.

use std::collections::HashSet;

use super::super::budget::ParseBudget;
use super::PreparedText;

const MAX_PYTHON_LEVELS: usize = 380;
/// Widths up to this are all assumed to occur, which is faster than noting each.
const ORDINARY_INDENT: usize = 32;
const MAX_HEREDOC_NAME_BYTES: usize = 255;
const MAX_OPEN_HEREDOC_BYTES: usize = 400;
const MAX_INTERPOLATIONS: usize = 100;
/// What the Ruby scanner saves for each open heredoc, beside its name.
const HEREDOC_OVERHEAD_BYTES: usize = 4;

/// Refuses text that could have too many levels of indentation open. Each level is wider than the
/// last, so there are no more of them than there are different widths of white space.
pub fn guard_python(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    let mut widths = HashSet::new();
    let mut width = 0_usize;
    let mut is_continued = false;
    for &byte in prepared.text.iter() {
        match byte {
            b' ' => width += 1,
            b'\t' => width += 8,
            b'\\' => {}
            b'\r' | b'\n' if is_continued => {}
            _ => {
                if width > ORDINARY_INDENT {
                    widths.insert(width);
                }
                width = 0;
            }
        }
        is_continued = byte == b'\\' || is_continued && byte == b'\r';
    }
    (ORDINARY_INDENT + widths.len() <= MAX_PYTHON_LEVELS).then_some(())
}

/// Masks the `<<` of heredocs whose names would overrun the scanner's state. The file is not
/// refused, because most of these are only a `"<<"` in a string.
pub fn guard_ruby(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    let text = &prepared.text;
    let mut masked = Vec::new();
    let mut interpolations = 0_usize;
    let mut open_bytes = 0;
    for at in 0..text.len() {
        match &text[at..] {
            [b'{', ..] if interpolations > 0 || text[..at].ends_with(b"#") => interpolations += 1,
            [b'}', ..] => interpolations = interpolations.saturating_sub(1),
            [b'\n', ..] if interpolations == 0 => open_bytes = 0,
            [b'<', b'<', b'-' | b'~', rest @ ..] | [b'<', b'<', rest @ ..] => {
                let length = heredoc_name_length(rest);
                if length == 0 {
                    continue;
                }
                open_bytes += length + HEREDOC_OVERHEAD_BYTES;
                if length > MAX_HEREDOC_NAME_BYTES || open_bytes > MAX_OPEN_HEREDOC_BYTES {
                    masked.push(at + 1);
                }
            }
            _ => {}
        }
        if interpolations > MAX_INTERPOLATIONS {
            return None;
        }
    }
    for offset in masked {
        prepared.mask(offset..offset + 1);
    }
    Some(())
}

/// Masks each `@` on a last line that has no line break. The scanner skips an annotation up to the
/// next white space or line break, and does not stop at the end of the file.
pub fn guard_kotlin(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    let last_line = memchr::memrchr(b'\n', &prepared.text).map_or(0, |newline| newline + 1);
    for offset in last_line..prepared.text.len() {
        if prepared.text[offset] == b'@' {
            prepared.mask(offset..offset + 1);
        }
    }
    Some(())
}

/// Counts no further than one past the limit.
fn heredoc_name_length(text: &[u8]) -> usize {
    let (quote, name) = match text {
        [quote @ (b'"' | b'\'' | b'`'), name @ ..] => (Some(quote), name),
        _ => (None, text),
    };
    let is_name = |byte: &&u8| match quote {
        Some(quote) => *byte != quote,
        None => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | 0x80..),
    };
    name.iter()
        .take(MAX_HEREDOC_NAME_BYTES + 1)
        .take_while(is_name)
        .count()
}
