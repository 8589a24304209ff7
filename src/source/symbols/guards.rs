//! Text that must not reach tree-sitter, because it would end the process or could not be stopped.

use super::budget::ParseBudget;
use super::languages::PreparedText;

const MAX_NESTING: usize = 4000;
// A grammar's scanner must save its state in 1 KiB. Beyond the limits below, Python's and Ruby's
// overrun that, and tree-sitter aborts the process.
const MAX_PYTHON_INDENT: usize = 380;
const MAX_HEREDOC_NAME_BYTES: usize = 255;
const MAX_OPEN_HEREDOC_BYTES: usize = 400;
const MAX_INTERPOLATIONS: usize = 100;
/// What the Ruby scanner saves for each open heredoc, beside its name.
const HEREDOC_OVERHEAD_BYTES: usize = 4;

/// Whether too many brackets are open at once. If a file ends in that state, the parser takes
/// memory quadratic in their number, in one step that cannot be interrupted.
pub fn nests_too_deeply(text: &[u8]) -> bool {
    let (mut brackets, mut angles) = (0_usize, 0_usize);
    text.windows(3).any(|around| {
        match around[1] {
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            b'<' if around[0] != b'<' && !matches!(around[2], b'<' | b'=' | b'-') => angles += 1,
            b'>' => angles = angles.saturating_sub(1),
            b';' => angles = 0,
            _ => {}
        }
        brackets + angles > MAX_NESTING
    })
}

/// Refuses indentation wide enough to hold too many levels.
pub fn guard_python(text: &[u8], _: &ParseBudget) -> Option<PreparedText> {
    let mut width = 0;
    let mut is_continued = false;
    for byte in text {
        width = match byte {
            b' ' => width + 1,
            b'\t' => width + 8,
            b'\\' | b'\r' => width,
            b'\n' if is_continued => width,
            _ => 0,
        };
        is_continued = *byte == b'\\' || is_continued && *byte == b'\r';
        if width > MAX_PYTHON_INDENT {
            return None;
        }
    }
    Some(PreparedText {
        text: text.to_vec(),
        errors: Vec::new(),
    })
}

/// Masks the `<<` of heredocs whose names would overrun the scanner's state. The file is not
/// refused, because most of these are only a `"<<"` in a string.
pub fn guard_ruby(text: &[u8], _: &ParseBudget) -> Option<PreparedText> {
    let mut guarded = text.to_vec();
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
                    guarded[at + 1] = b' ';
                }
            }
            _ => {}
        }
        if interpolations > MAX_INTERPOLATIONS {
            return None;
        }
    }
    Some(PreparedText {
        text: guarded,
        errors: Vec::new(),
    })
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
