//! A file's tokens, with the branches of each `#if` chosen and the brackets paired.

use std::ops::Range;

use super::tokens::{CToken, CTokenKind, tokens};
use crate::source::symbols::lexer::{Dialect, Lexer};

pub struct TokenStream<'a> {
    pub text: &'a [u8],
    pub tokens: Vec<CToken<'a>>,
    /// For each opening bracket in `tokens`, the index of the one that closes it.
    pub closers: Vec<Option<usize>>,
    pub has_balanced_braces: bool,
    pub directives: Vec<CToken<'a>>,
    /// The tokens of the branches left out.
    pub dropped: Vec<CToken<'a>>,
}

/// An `#if` whose `#endif` is still to come.
struct OpenConditional {
    first_token: usize,
    /// How many brackets were open at the `#if`.
    nesting: isize,
    /// Whether the current branch is that of an `#if 0`.
    is_disabled: bool,
    /// Whether the remaining branches are left out.
    is_dropping: bool,
}

impl<'a> TokenStream<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut branches = BranchSelector::default();
        for token in tokens(text) {
            branches.read(token);
        }
        let BranchSelector {
            kept: tokens,
            directives,
            dropped,
            ..
        } = branches;
        let (closers, has_balanced_braces) = pair_brackets(&tokens);
        Self {
            text,
            tokens,
            closers,
            has_balanced_braces,
            directives,
            dropped,
        }
    }

    pub fn unclosed_parentheses(&self) -> impl Iterator<Item = Range<usize>> {
        self.tokens
            .iter()
            .zip(&self.closers)
            .filter(|(token, closer)| token.is("(") && closer.is_none())
            .map(|(token, _)| token.start..token.end())
    }

    /// A comment that is never closed, and so hides the rest of the file.
    pub fn unclosed_comment(&self) -> Option<Range<usize>> {
        let lists = [&self.tokens, &self.directives, &self.dropped];
        let last_token = lists
            .iter()
            .filter_map(|list| list.last())
            .map(|token| token.start)
            .max();
        let tail_start = last_token.unwrap_or(0);
        let last = Lexer::for_code(&self.text[tail_start..], Dialect::C).last()?;
        let is_unclosed = last.text.starts_with(b"/*") && !last.text.ends_with(b"*/");
        is_unclosed.then_some(tail_start + last.start..self.text.len())
    }

    /// The index after `index` if the token there is `text`, or else `index`.
    pub fn skip(&self, index: usize, text: &str) -> usize {
        if self.is(index, text) {
            index + 1
        } else {
            index
        }
    }

    pub fn is(&self, index: usize, text: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is(text))
    }
}

/// Keeps every branch of a conditional, unless they each open or close the same bracket.
#[derive(Default)]
struct BranchSelector<'a> {
    kept: Vec<CToken<'a>>,
    dropped: Vec<CToken<'a>>,
    directives: Vec<CToken<'a>>,
    open: Vec<OpenConditional>,
    nesting: isize,
}

impl<'a> BranchSelector<'a> {
    fn read(&mut self, token: CToken<'a>) {
        let is_dropping = self
            .open
            .last()
            .is_some_and(|conditional| conditional.is_dropping);
        if token.kind != CTokenKind::Directive {
            if is_dropping {
                self.dropped.push(token);
                return;
            }
            match token.text {
                b"{" | b"(" => self.nesting += 1,
                b"}" | b")" => self.nesting -= 1,
                _ => {}
            }
            self.kept.push(token);
            return;
        }
        self.directives.push(token);
        let mut words = tokens(&token.text[1..]).map(|word| word.text);
        match words.next().unwrap_or_default() {
            b"if" | b"ifdef" | b"ifndef" => self.open.push(OpenConditional {
                first_token: self.kept.len(),
                nesting: self.nesting,
                is_disabled: words.next() == Some(b"0"),
                is_dropping,
            }),
            b"else" | b"elif" | b"elifdef" | b"elifndef" => self.end_branch(),
            b"endif" => {
                self.end_branch();
                self.open.pop();
            }
            _ => {}
        }
    }

    fn end_branch(&mut self) {
        let Some(conditional) = self.open.last_mut() else {
            return;
        };
        let is_balanced = self.nesting == conditional.nesting;
        let is_whole = is_balanced
            && self
                .kept
                .last()
                .is_some_and(|last| matches!(last.text, b";" | b"}"));
        let was_disabled = std::mem::take(&mut conditional.is_disabled);
        // Disabled text is kept only if it looks like complete declarations. It may be prose.
        if was_disabled && !is_whole {
            self.dropped
                .extend(self.kept.drain(conditional.first_token..));
            self.nesting = conditional.nesting;
        } else if !is_balanced {
            conditional.is_dropping = true;
        }
    }
}

/// Each kind of bracket is paired on its own, so that a stray `(` cannot move the end of a function.
/// Returns `TokenStream::closers`, and whether every brace has a partner.
fn pair_brackets(tokens: &[CToken]) -> (Vec<Option<usize>>, bool) {
    let mut closers = vec![None; tokens.len()];
    let mut open: [Vec<usize>; 3] = Default::default();
    let mut has_stray_brace = false;
    for (index, token) in tokens.iter().enumerate() {
        if let Some(kind) = ["{", "(", "["].iter().position(|opener| token.is(opener)) {
            open[kind].push(index);
        } else if let Some(kind) = ["}", ")", "]"].iter().position(|closer| token.is(closer)) {
            match open[kind].pop() {
                Some(opener) => closers[opener] = Some(index),
                None => has_stray_brace |= token.is("}"),
            }
        }
    }
    (closers, open[0].is_empty() && !has_stray_brace)
}
