//! Where each kind of literal ends. Every function takes the text from the literal's start on.

use bstr::ByteSlice;

use super::lexer::{Dialect, word_length};

/// C++ allows no longer delimiter for a raw string.
const MAX_RAW_DELIMITER: usize = 16;

/// The length of the string or character literal that `text` starts with, if it starts with one.
pub fn string_length(dialect: Dialect, text: &[u8]) -> Option<usize> {
    use Dialect::{CSharp, Dart, Go, Java, Lua, Php, Python, Ruby, Rust, Unknown};
    match (dialect, text) {
        (Dart | Java | Python | Unknown, [b'"', b'"', b'"', ..])
        | (Dart | Python | Unknown, [b'\'', b'\'', b'\'', ..]) => {
            Some(multiline_length(text, &text[..3]))
        }
        (CSharp, [b'"', b'"', b'"', ..]) => {
            let quotes = text.iter().take_while(|&&byte| byte == b'"').count();
            Some(unescaped_length(text, quotes, &text[..quotes]))
        }
        (CSharp, [b'@', b'"', ..]) => Some(verbatim_length(text, 2)),
        (CSharp, [b'@', b'$', b'"', ..]) => Some(verbatim_length(text, 3)),
        (Go, [b'`', ..]) => Some(unescaped_length(text, 1, b"`")),
        (Rust, [b'"', ..]) | (Php | Ruby, [b'"' | b'\'' | b'`', ..]) => {
            Some(multiline_length(text, &text[..1]))
        }
        (Lua, [b'[', ..]) => long_bracket_length(text),
        (Rust, [b'\'', after @ ..]) if is_lifetime(after) => None,
        (_, [b'"' | b'\'', ..]) => one_line_length(text),
        _ => None,
    }
}

/// The length of a raw string such as `r#"…"#` or `R"x(…)x"`, if the first `prefix_length` bytes
/// of `text` are a word that starts one.
pub fn raw_string_length(dialect: Dialect, text: &[u8], prefix_length: usize) -> Option<usize> {
    let (prefix, after) = text.split_at(prefix_length);
    match (dialect, prefix) {
        // Python's `r"""` is not a raw string that is empty.
        (Dialect::Unknown, _) if !after.starts_with(b"#") => None,
        (Dialect::Rust | Dialect::Unknown, b"r" | b"br" | b"cr") => {
            let hashes = after.iter().take_while(|&&byte| byte == b'#').count();
            if after.get(hashes) != Some(&b'"') {
                return None;
            }
            let closer = [b"\"", &after[..hashes]].concat();
            Some(unescaped_length(text, prefix_length + hashes + 1, &closer))
        }
        (Dialect::C, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
            let inner = after.strip_prefix(b"\"")?;
            let mut candidates = inner.iter().take(MAX_RAW_DELIMITER + 1);
            let delimiter = &inner[..candidates.position(|&byte| byte == b'(')?];
            let closer = [b")", delimiter, b"\""].concat();
            Some(unescaped_length(text, prefix_length + 1, &closer))
        }
        _ => None,
    }
}

/// The length of Lua's `[==[…]==]`, if `text` starts with one.
pub fn long_bracket_length(text: &[u8]) -> Option<usize> {
    let inner = text.strip_prefix(b"[")?;
    let level = inner.iter().take_while(|&&byte| byte == b'=').count();
    let closer = [b"]", &inner[..level], b"]"].concat();
    (inner.get(level) == Some(&b'[')).then(|| unescaped_length(text, level + 2, &closer))
}

/// The length of a literal that must close on its line, or `None` if it does not.
pub fn one_line_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match &text[at..] {
            [] | [b'\n', ..] => return None,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', _, ..] => at += 2,
            [byte, ..] if *byte == text[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// A regular expression that is never closed ends with its line.
pub fn regex_length(text: &[u8]) -> usize {
    let mut is_in_class = false;
    let mut at = 1;
    loop {
        match &text[at..] {
            [] | [b'\n', ..] => return at,
            [b'/', ..] if !is_in_class => return at + 1,
            [b'\\', _, ..] => at += 1,
            [b'[', ..] => is_in_class = true,
            [b']', ..] => is_in_class = false,
            _ => {}
        }
        at += 1;
    }
}

/// `SQL` in Ruby's `<<~SQL` and PHP's `<<<'SQL'`.
pub fn heredoc_name(dialect: Dialect, text: &[u8]) -> Option<&[u8]> {
    let after_operator = match (dialect, &text[2..]) {
        (Dialect::Php, [b'<', rest @ ..]) | (Dialect::Ruby, [b'~' | b'-', rest @ ..]) => rest,
        (Dialect::Ruby, rest @ [b'A'..=b'Z', ..]) => rest,
        _ => return None,
    };
    let name = match after_operator {
        [b'"' | b'\'', rest @ ..] => rest,
        rest => rest,
    };
    let is_name = name.first()?.is_ascii_alphabetic();
    is_name.then(|| &name[..word_length(name)])
}

/// The length of a heredoc's body, from the line break before it through its closing name.
pub fn heredoc_length(text: &[u8], name: &[u8]) -> usize {
    let mut line_start = 0;
    for line in text.lines_with_terminator() {
        let unindented = line.trim_ascii_start();
        if unindented[..word_length(unindented)] == *name {
            let indent = line.len() - unindented.len();
            return line_start + indent + name.len();
        }
        line_start += line.len();
    }
    text.len()
}

/// The length of the text before the next `<?`, and of that tag.
pub fn html_length(text: &[u8]) -> usize {
    unescaped_length(text, 0, b"<?")
}

/// Whether what follows a quote in Rust makes it a lifetime, as in `'a`, and not `'a'`.
fn is_lifetime(after_quote: &[u8]) -> bool {
    let length = word_length(after_quote);
    length > 0 && after_quote.get(length) != Some(&b'\'')
}

/// The length of a literal that has `quote` at both ends, and escapes with backslashes.
fn multiline_length(text: &[u8], quote: &[u8]) -> usize {
    let mut at = quote.len();
    while let Some(rest) = text.get(at..)
        && let Some(distance) = memchr::memchr2(quote[0], b'\\', rest)
    {
        at += distance;
        if text[at..].starts_with(quote) {
            return at + quote.len();
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len()
}

/// The length of a literal that has no escapes, and ends at the first `closer` after its opener.
fn unescaped_length(text: &[u8], opener_length: usize, closer: &[u8]) -> usize {
    match text[opener_length..].find(closer) {
        Some(distance) => opener_length + distance + closer.len(),
        None => text.len(),
    }
}

/// The length of C#'s `@"…"`, in which a quote is written twice.
fn verbatim_length(text: &[u8], opener_length: usize) -> usize {
    let mut length = unescaped_length(text, opener_length, b"\"");
    while text.get(length) == Some(&b'"') {
        length = unescaped_length(text, length + 1, b"\"");
    }
    length
}
