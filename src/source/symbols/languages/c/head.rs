//! The head of a declaration: what comes before its body, its value or its semicolon.

use bstr::ByteSlice;

use super::part::{BUILT_IN_TYPES, HeadPart};
use super::token_stream::TokenStream;
use super::tokens::{CToken, CTokenKind};

const ACCESS_LABELS: &str = "public protected private signals slots Q_SIGNALS Q_SLOTS";
const NEVER_FUNCTIONS: &str = "__attribute__ __attribute __declspec alignas _Alignas decltype typeof __typeof__ \
    __typeof noexcept throw asm __asm __asm__ explicit requires sizeof static_assert _Static_assert _Pragma \
    if for while switch catch return";

pub struct DeclarationHead<'a> {
    pub stream: &'a TokenStream<'a>,
    pub parts: Vec<HeadPart<'a>>,
    /// The head's first token, and the one after its last.
    pub first: usize,
    pub end: usize,
}

impl<'a> DeclarationHead<'a> {
    /// Reads to a semicolon or the brace of a block, or past a label or a macro that stands alone.
    pub fn read(stream: &'a TokenStream<'a>, first: usize) -> Self {
        let mut head = Self {
            stream,
            parts: Vec::new(),
            first,
            end: first,
        };
        let mut has_value = false;
        // Set at the first colon, which starts either member initialisers or base classes.
        let mut has_initialisers = None;
        while head.end < stream.tokens.len() && !head.stands_alone() {
            let mut part = HeadPart::at(stream, head.end);
            match part.token.text {
                b";" | b"}" => break,
                b"{" => {
                    let initialises =
                        |name: &HeadPart| name.is_name && has_initialisers == Some(true);
                    let is_value = has_value || head.parts.last().is_some_and(initialises);
                    match stream.closers[head.end] {
                        Some(closer) if is_value => part.last = closer,
                        _ => break,
                    }
                }
                b"=" => has_value = true,
                b":" if has_initialisers.is_none() => {
                    has_initialisers = Some(head.type_key().is_none());
                }
                _ => {}
            }
            head.parts.push(part);
            head.end = part.last + 1;
        }
        head
    }

    /// Whether the head so far is a label, or a macro with a blank line or a comment after it.
    fn stands_alone(&self) -> bool {
        let next = self.stream.tokens[self.end];
        let is_macro = match self.parts[..] {
            [.., label, colon] if colon.token.is(":") => return label.token.is_in(ACCESS_LABELS),
            [name] => name.looks_like_macro(),
            [_, _] => self.is_call(0),
            _ => false,
        };
        let gap = || &self.stream.text[self.stream.tokens[self.end - 1].end()..next.start];
        is_macro && !next.is_in("{ : ;") && gap().find_iter("\n").nth(1).is_some()
    }

    pub fn position(&self, words: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.token.is_in(words))
    }

    /// The parts before any value, base class, member initialiser or trailing return type.
    pub fn declarator(&self) -> &[HeadPart<'a>] {
        &self.parts[..self.position("= : ->").unwrap_or(self.parts.len())]
    }

    /// Whether the part is a name followed by arguments, not by the `(*pointer)` of a declarator.
    pub fn is_call(&self, index: usize) -> bool {
        let Some([name, group]) = self.parts.get(index..index + 2) else {
            return false;
        };
        let is_pointer = || {
            self.inside(group)
                .iter()
                .take(2)
                .any(|token| token.is_in("* & ^"))
                && self
                    .parts
                    .get(index + 2)
                    .is_some_and(|next| next.token.is_in("( ["))
        };
        name.is_name && !name.is_built_in_type() && group.token.is("(") && !is_pointer()
    }

    pub fn inside(&self, group: &HeadPart) -> &'a [CToken<'a>] {
        self.stream
            .tokens
            .get(group.first + 1..group.last)
            .unwrap_or_default()
    }

    /// The index of the function's name. Of several calls in a head, this picks the one with the
    /// most signs of being a function, and takes the others for macros.
    pub fn function_name(&self) -> Option<usize> {
        let calls = (0..self.declarator().len()).filter(|&index| {
            self.is_call(index) && !self.parts[index].token.is_in(NEVER_FUNCTIONS)
        });
        calls.rev().max_by_key(|&index| {
            let follows_type = index > 0 && !self.parts[index - 1].token.is("(");
            let signs = [
                !self.parts[index].looks_like_macro(),
                self.has_parameters(index),
            ];
            let sign_count = signs.into_iter().filter(|&holds| holds).count();
            (sign_count, follows_type)
        })
    }

    /// Whether a call's arguments can only be read as a parameter list.
    pub fn has_parameters(&self, call: usize) -> bool {
        let inside = self.inside(&self.parts[call + 1]);
        let declares = |pair: &[CToken]| {
            pair[0].kind == CTokenKind::Word
                && (pair[1].kind == CTokenKind::Word || pair[1].is_in("* &"))
        };
        inside
            .first()
            .is_none_or(|first| first.is_in(BUILT_IN_TYPES))
            || inside.windows(2).any(declares)
    }

    /// The `struct` or the like whose body follows this head.
    pub fn type_key(&self) -> Option<usize> {
        let mut key = self.declarator().iter().rposition(HeadPart::is_type_key)?;
        // In C, `class` can be the name of a struct.
        if key > 0 && self.parts[key - 1].token.is("struct") {
            key -= 1;
        }
        let is_function = self.function_name().is_some_and(|name| {
            name > key + 1 && (self.has_parameters(name) || !self.parts[name].looks_like_macro())
        });
        let has_pointer = self.declarator()[key..]
            .iter()
            .any(|part| part.token.is_in("* &"));
        (!is_function && !has_pointer).then_some(key)
    }
}
