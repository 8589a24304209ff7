//! Groups the tokens of a declaration's head into names, bracketed groups and punctuation.

use super::token_stream::TokenStream;
use super::tokens::{CToken, CTokenKind};

/// No real template argument list is longer, and a `<` that means "less" must not cost a pass over the file.
const MAX_ANGLE_TOKENS: usize = 400;
/// The longest name of an operator, which for a cast includes a type.
const MAX_OPERATOR_TOKENS: usize = 16;
const TYPE_KEYS: &str = "struct class union enum";
pub const BUILT_IN_TYPES: &str = "void char short int long float double signed unsigned bool auto";
const SPECIFIERS: &str =
    "static extern inline const constexpr constinit volatile typedef typename mutable thread_local";

/// A qualified name with its template arguments, a group in brackets, or a single other token.
#[derive(Clone, Copy)]
pub struct HeadPart<'a> {
    pub token: CToken<'a>,
    /// Indices into `TokenStream::tokens`.
    pub first: usize,
    pub last: usize,
    pub is_name: bool,
}

impl<'a> HeadPart<'a> {
    pub fn at(stream: &TokenStream<'a>, first: usize) -> Self {
        let token = stream.tokens[first];
        let name_end = name_end(stream, first);
        let group_end = if token.is("{") {
            None
        } else {
            stream.closers[first]
        };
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

/// The last token of the name that starts at `first`, such as `a::b<T>::~c` or `operator+=`.
fn name_end(stream: &TokenStream, first: usize) -> Option<usize> {
    let mut at = stream.skip(first, "::");
    let mut last = None;
    loop {
        at = stream.skip(at, "~");
        let Some(word) = stream
            .tokens
            .get(at)
            .filter(|token| token.kind == CTokenKind::Word)
        else {
            return last;
        };
        if word.is("operator")
            && let Some(parameters) =
                (at + 2..at + MAX_OPERATOR_TOKENS).find(|&index| stream.is(index, "("))
            && !(at..parameters).any(|index| stream.is(index, ";"))
        {
            return Some(parameters - 1);
        }
        if stream.is(at + 1, "<") {
            at = angle_end(stream, at + 1).unwrap_or(at);
        }
        last = Some(at);
        if !stream.is(at + 1, "::") || word.is_in("template namespace") {
            return last;
        }
        at = stream.skip(at + 2, "template");
    }
}

/// The `>` that closes the `<` at `at`, if that starts template arguments.
fn angle_end(stream: &TokenStream, mut at: usize) -> Option<usize> {
    let mut depth = 0;
    for _ in 0..MAX_ANGLE_TOKENS {
        match stream.tokens.get(at)?.text {
            b"<" => depth += 1,
            b">" if stream.is(at + 1, "=") && depth > 1 => {}
            b">" if depth == 1 => return Some(at),
            b">" => depth -= 1,
            b";" | b"}" => return None,
            _ => at = stream.closers[at].unwrap_or(at),
        }
        at += 1;
    }
    None
}
