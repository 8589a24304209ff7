//! Splits C and C++ into tokens, without comments and with each directive as one token.

use bstr::ByteSlice;

use crate::source::symbols::lexer::{Dialect, is_word_byte, line_length, word_length};
use crate::source::symbols::literals::{one_line_length, raw_string_length};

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
        crate::word_list::is_in(list, self.text)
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
        [b'/', b'/', ..] => Some(line_length(rest)),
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
    match rest {
        // A quote that is never closed, as in prose under `#if 0`, ends with its line.
        [b'"' | b'\'', ..] => {
            let length = one_line_length(rest).unwrap_or_else(|| line_length(rest));
            (CTokenKind::Literal, length)
        }
        [b'0'..=b'9', ..] => {
            let is_in_number = |byte: &&u8| is_word_byte(**byte) || **byte == b'\'';
            (
                CTokenKind::Literal,
                rest.iter().take_while(is_in_number).count(),
            )
        }
        [first, ..] if is_word_byte(*first) => {
            let length = word_length(rest);
            match raw_string_length(Dialect::C, rest, length) {
                Some(length) => (CTokenKind::Literal, length),
                None => (CTokenKind::Word, length),
            }
        }
        [b':', b':', ..] | [b'-', b'>', ..] | [b'<', b'<' | b'=', ..] => {
            (CTokenKind::Punctuation, 2)
        }
        _ => (CTokenKind::Punctuation, 1),
    }
}
