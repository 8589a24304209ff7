//! A file's tokens with its conditionals settled and its brackets paired.

use super::tokens::{Class, Token, tokens};

pub struct Code<'a> {
    pub text: &'a [u8],
    pub tokens: Vec<Token<'a>>,
    /// For each opening bracket in `tokens`, the index of the one that closes it.
    pub closers: Vec<Option<usize>>,
    pub has_balanced_braces: bool,
    pub directives: Vec<Token<'a>>,
    /// The tokens of the branches left out.
    pub dropped: Vec<Token<'a>>,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    first_token: usize,
    nesting: isize,
    is_disabled: bool,
    is_dropping: bool,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut branches = Branches::default();
        tokens(text).for_each(|token| branches.read(token));
        let Branches {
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

    pub fn is(&self, index: usize, text: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is(text))
    }
}

/// Keeps every branch of a conditional, unless they each open or close the same bracket.
#[derive(Default)]
struct Branches<'a> {
    kept: Vec<Token<'a>>,
    dropped: Vec<Token<'a>>,
    directives: Vec<Token<'a>>,
    open: Vec<Conditional>,
    nesting: isize,
}

impl<'a> Branches<'a> {
    fn read(&mut self, token: Token<'a>) {
        let is_dropping = self
            .open
            .last()
            .is_some_and(|conditional| conditional.is_dropping);
        if token.class != Class::Directive {
            if is_dropping {
                return self.dropped.push(token);
            }
            self.nesting += isize::from(matches!(token.text, b"{" | b"("));
            self.nesting -= isize::from(matches!(token.text, b"}" | b")"));
            return self.kept.push(token);
        }
        self.directives.push(token);
        let mut words = tokens(&token.text[1..]).map(|word| word.text);
        match words.next().unwrap_or_default() {
            b"if" | b"ifdef" | b"ifndef" => self.open.push(Conditional {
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
        if std::mem::take(&mut conditional.is_disabled) && !is_whole {
            self.dropped
                .extend(self.kept.drain(conditional.first_token..));
            self.nesting = conditional.nesting;
        } else if !is_balanced {
            conditional.is_dropping = true;
        }
    }
}

/// Each kind of bracket is paired on its own, so that a stray `(` cannot move the end of a function.
fn pair_brackets(tokens: &[Token]) -> (Vec<Option<usize>>, bool) {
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
