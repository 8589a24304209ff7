//! The units that a declaration is read in.

use super::code::Code;
use super::tokens::{Class, Token};

/// No real template argument list is longer, and a `<` that means "less" must not cost a pass over the file.
const MAX_ANGLE_TOKENS: usize = 400;
const TYPE_KEYS: &str = "struct class union enum";
pub const BUILT_IN_TYPES: &str = "void char short int long float double signed unsigned bool auto";
const SPECIFIERS: &str =
    "static extern inline const constexpr constinit volatile typedef typename mutable thread_local";

/// A qualified name with its template arguments, a group in brackets, or a single other token.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub token: Token<'a>,
    /// Indices into `Code::tokens`.
    pub first: usize,
    pub last: usize,
    pub is_name: bool,
}

impl<'a> Part<'a> {
    pub fn at(code: &Code<'a>, first: usize) -> Self {
        let token = code.tokens[first];
        let name_end = name_end(code, first);
        let group_end = code.closers[first].filter(|_| !token.is("{"));
        Self {
            token,
            first,
            last: name_end.or(group_end).unwrap_or(first),
            is_name: name_end.is_some(),
        }
    }

    pub fn is_type_key(&self) -> bool {
        self.token.is_in(TYPE_KEYS)
    }

    pub fn is_specifier(&self) -> bool {
        self.token.is_in(SPECIFIERS) || self.token.is("template")
    }

    pub fn is_built_in_type(&self) -> bool {
        self.token.is_in(BUILT_IN_TYPES)
    }

    pub fn is_capitals(&self) -> bool {
        self.is_name
            && self.first == self.last
            && !self.token.text.iter().any(u8::is_ascii_lowercase)
    }

    pub fn looks_like_macro(&self) -> bool {
        self.is_capitals() || self.first == self.last && self.token.text.starts_with(b"__")
    }
}

fn name_end(code: &Code, first: usize) -> Option<usize> {
    let (mut at, mut last) = (first + usize::from(code.is(first, "::")), None);
    loop {
        at += usize::from(code.is(at, "~"));
        let Some(word) = code
            .tokens
            .get(at)
            .filter(|token| token.class == Class::Word)
        else {
            return last;
        };
        if word.is("operator")
            && let Some(parameters) = (at + 2..at + 16).find(|&index| code.is(index, "("))
            && !(at..parameters).any(|index| code.is(index, ";"))
        {
            return Some(parameters - 1);
        }
        if code.is(at + 1, "<") {
            at = angle_end(code, at + 1).unwrap_or(at);
        }
        last = Some(at);
        if !code.is(at + 1, "::") || word.is_in("template namespace") {
            return last;
        }
        at += 2 + usize::from(code.is(at + 2, "template"));
    }
}

fn angle_end(code: &Code, mut at: usize) -> Option<usize> {
    let mut depth = 0;
    for _ in 0..MAX_ANGLE_TOKENS {
        match code.tokens.get(at)?.text {
            b"<" => depth += 1,
            b">" if code.is(at + 1, "=") && depth > 1 => {}
            b">" if depth == 1 => return Some(at),
            b">" => depth -= 1,
            b";" | b"}" => return None,
            _ => at = code.closers[at].unwrap_or(at),
        }
        at += 1;
    }
    None
}
