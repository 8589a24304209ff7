//! Splits C and C++ into tokens, without comments and with each directive as one token.

use bstr::ByteSlice;

#[derive(Clone, Copy, PartialEq)]
pub enum CTokenKind {
    Word,
    Literal,
    Punctuation,
    Directive,
}

#[derive(Clone, Copy)]
pub struct CToken<'a> {
    pub kind: CTokenKind,
    pub start: usize,
    pub text: &'a [u8],
}

impl CToken<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    /// `list` is words with a space between them.
    pub fn is_in(&self, list: &str) -> bool {
        list.split(' ').any(|word| self.is(word))
    }
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = CToken<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while let Some(length) = gap_length(&text[at..]) {
            at += length;
        }
        let rest = &text[at..];
        let (kind, length) = match rest.first()? {
            b'#' => (CTokenKind::Directive, directive_length(rest)),
            _ => token(rest),
        };
        at += length;
        Some(CToken {
            kind,
            start: at - length,
            text: &rest[..length],
        })
    })
}

/// The white space, line continuation or comment that `rest` begins with.
fn gap_length(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'\\', b'\n', ..] => Some(2),
        [b'\\', b'\r', b'\n', ..] => Some(3),
        [b'/', b'/', ..] => Some(rest.find_byte(b'\n').unwrap_or(rest.len())),
        [b'/', b'*', inner @ ..] => Some(inner.find("*/").map_or(rest.len(), |end| end + 4)),
        [byte, ..] if byte.is_ascii_whitespace() => Some(1),
        _ => None,
    }
}

/// Includes a comment at its end.
fn directive_length(text: &[u8]) -> usize {
    let mut at = 1;
    while text.get(at).is_some_and(|&byte| byte != b'\n') {
        at += gap_length(&text[at..]).unwrap_or_else(|| token(&text[at..]).1);
    }
    text[..at].trim_ascii_end().len()
}

fn token(rest: &[u8]) -> (CTokenKind, usize) {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    match rest {
        [b'"' | b'\'', ..] => (CTokenKind::Literal, quoted_length(rest)),
        [b'0'..=b'9', ..] => (
            CTokenKind::Literal,
            rest.iter()
                .take_while(|&byte| is_word(byte) || *byte == b'\'')
                .count(),
        ),
        [first, ..] if is_word(first) => {
            let (word, after) = rest.split_at(rest.iter().take_while(|byte| is_word(byte)).count());
            let is_raw_prefix = matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
            match is_raw_prefix.then(|| raw_string_length(after)).flatten() {
                Some(length) => (CTokenKind::Literal, word.len() + length),
                None => (CTokenKind::Word, word.len()),
            }
        }
        [b':', b':', ..] | [b'-', b'>', ..] | [b'<', b'<' | b'=', ..] => {
            (CTokenKind::Punctuation, 2)
        }
        _ => (CTokenKind::Punctuation, 1),
    }
}

/// A quote that is never closed, as in prose under `#if 0`, ends with its line.
fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match &text[at..] {
            [] | [b'\n', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', _, ..] => at += 2,
            [byte, ..] if *byte == text[0] => return at + 1,
            _ => at += 1,
        }
    }
}

fn raw_string_length(text: &[u8]) -> Option<usize> {
    const MAX_DELIMITER: usize = 16;
    let inner = text.strip_prefix(b"\"")?;
    let delimiter = &inner[..inner
        .iter()
        .take(MAX_DELIMITER + 1)
        .position(|&byte| byte == b'(')?];
    let closer = [b")", delimiter, b"\""].concat();
    Some(
        text.find(&closer)
            .map_or(text.len(), |at| at + closer.len()),
    )
}
