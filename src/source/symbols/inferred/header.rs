//! What a block's first line suggests that the block is, in a language that is not known.

use super::super::lexer::{Dialect, Lexeme, LexemeKind, Lexer};
use crate::word_list::is_in;

/// A header's first lexemes are enough to tell.
const MAX_LEXEMES: usize = 64;
const STATEMENT_WORDS: &str = "if else elif elsif unless for foreach while until do loop switch \
    match case when try catch finally with using lock synchronized return throw await defer go new";
const FUNCTION_WORDS: &str =
    "def defp defmacro defn defun fn fun func function proc procedure sub subroutine macro_rules";
const TYPE_WORDS: &str = "class struct union enum interface trait impl object record protocol \
    extension namespace module defmodule mod package contract service message extern";
const TEST_WORDS: &str = "describe context group suite it test testWidgets";

#[derive(Clone, Copy, PartialEq)]
pub enum HeaderKind {
    /// It has a keyword, or binds a closure to a name. It is a function wherever it stands.
    Function,
    /// A name and parentheses: a function among declarations, but a call inside a function.
    FunctionOrCall,
    /// A type or a module.
    Container,
    Other,
}

pub fn classify(code: &[u8]) -> HeaderKind {
    let lexemes: Vec<Lexeme> = Lexer::for_code(code, Dialect::Unknown)
        .take(MAX_LEXEMES)
        .collect();
    let text = |index: usize| lexemes.get(index).map_or(&b""[..], |lexeme| lexeme.text);
    let is_any = |index, words: &str| is_in(words, text(index));
    let is_kind = |index: usize, kind| lexemes.get(index).is_some_and(|lexeme| lexeme.kind == kind);
    if is_any(0, STATEMENT_WORDS) || text(0) == b"<" {
        return HeaderKind::Other;
    }
    let is_titled =
        is_kind(1, LexemeKind::Literal) || is_kind(2, LexemeKind::Literal) || code.ends_with(b"(");
    if is_any(0, TEST_WORDS) && is_titled {
        return HeaderKind::Function;
    }
    // Only Rust's `pub(crate)` puts parentheses before a keyword.
    let start = if (text(0), text(1)) == (b"pub", b"(") {
        4
    } else {
        0
    };
    for index in start..lexemes.len() {
        let next = index + 1;
        match text(index) {
            b"=" if (next..lexemes.len())
                .any(|later| text(later) == b"class" && text(later - 1) != b".") =>
            {
                return HeaderKind::Container;
            }
            b"=" | b":" if is_closure(&lexemes[next..]) => return HeaderKind::Function,
            // The parameters of a closure may be on the lines below.
            b"=" if matches!(code, [.., b'(' | b'<'] | [.., b'(' | b'<', b'{']) => {
                return HeaderKind::FunctionOrCall;
            }
            b"=" => return HeaderKind::Other,
            // A call has no type or modifier before its name.
            b"(" if index > 1
                && (0..index).all(|word| is_kind(word, LexemeKind::Word))
                && code.ends_with(b") {") =>
            {
                return HeaderKind::Function;
            }
            b"(" if index > 0 => return HeaderKind::FunctionOrCall,
            _ if index > 0 && text(index - 1) == b"." => {}
            _ if is_any(index, FUNCTION_WORDS) && is_kind(next, LexemeKind::Word) => {
                return HeaderKind::Function;
            }
            // C's `struct file *open(…)` only returns the type, and Swift's `package` is a modifier.
            b"struct" | b"enum" | b"union" | b"package" if code.contains(&b'(') => {}
            _ if is_any(index, TYPE_WORDS) && !matches!(text(next), b":" | b"." | b"=" | b"(") => {
                return HeaderKind::Container;
            }
            _ => {}
        }
    }
    HeaderKind::Other
}

/// Whether a value starts as `function (`, `async (a) => {` or `func(` does.
fn is_closure(value: &[Lexeme]) -> bool {
    let words: Vec<&[u8]> = value.iter().map(|lexeme| lexeme.text).collect();
    match words.strip_prefix(&[&b"async"[..]]).unwrap_or(&words) {
        [b"function" | b"func", ..] | [_, b"=", b">", ..] => true,
        [b"(", rest @ ..] => rest.windows(2).any(|pair| pair == [b"=", b">"]),
        _ => false,
    }
}
