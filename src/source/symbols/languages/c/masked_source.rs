//! The copy of a file that the grammar reads. Masked text turns into spaces, so every byte that
//! remains keeps its offset and its line. The public methods take indices of tokens, not of bytes.

use std::ops::Range;

use super::head::DeclarationHead;
use super::token_stream::TokenStream;
use super::tokens::{CToken, CTokenKind, tokens};
use crate::source::symbols::prepare;

/// Stands for a type, whose words may be mixed with macros.
const TYPE: &str = "T";
/// Marks the start of a destructor or a cast, which must have no type.
const NO_TYPE: &str = "inline";

pub struct MaskedSource<'a> {
    stream: &'a TokenStream<'a>,
    bytes: Vec<u8>,
}

impl<'a> MaskedSource<'a> {
    pub fn new(stream: &'a TokenStream<'a>) -> Self {
        let mut masked = Self {
            stream,
            bytes: stream.text.to_vec(),
        };
        for token in &stream.dropped {
            masked.blank(token.start..token.end());
        }
        for directive in &stream.directives {
            masked.directive(directive);
        }
        masked
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    fn blank(&mut self, bytes: Range<usize>) {
        prepare::blank(&mut self.bytes[bytes]);
    }

    fn restore(&mut self, token: &CToken) {
        self.bytes[token.start..token.end()].copy_from_slice(token.text);
    }

    /// Erases a directive, except that a definition becomes `#define NAME 0` over the same lines.
    fn directive(&mut self, directive: &CToken) {
        let mut words = tokens(&directive.text[1..]);
        let kept_length = match (words.next(), words.next()) {
            (Some(keyword), Some(name)) if keyword.is("define") => "#".len() + name.end(),
            _ => 0,
        };
        let kept = directive.start..directive.start + kept_length;
        self.restore(directive);
        self.blank(kept.end..directive.end());
        if kept.is_empty() || directive.end() - kept.end < 2 {
            return;
        }
        // Each line but the last needs a backslash, for the definition to keep its range.
        for at in kept.end + 1..directive.end() {
            match self.bytes[at - 1..=at] {
                [b'\n', b'\n'] => return,
                [_, b'\n'] => self.bytes[at - 1] = b'\\',
                _ => {}
            }
        }
        self.bytes[directive.end() - 1] = b'0';
    }

    /// Erases the tokens, and the comments and directives among them.
    pub fn erase(&mut self, range: Range<usize>) {
        if let Some(erased @ [first, ..]) = self.stream.tokens.get(range) {
            self.blank(first.start..erased[erased.len() - 1].end());
        }
    }

    /// Erases the tokens from `range`, up to the very start of the next, except those in `kept`.
    pub fn erase_around(&mut self, range: Range<usize>, kept: impl IntoIterator<Item = usize>) {
        let stream = self.stream;
        let end = stream
            .tokens
            .get(range.end)
            .map_or(self.bytes.len(), |token| token.start);
        self.blank(stream.tokens[range.start].start..end);
        for index in kept {
            self.restore(&stream.tokens[index]);
        }
    }

    /// Erases the code from token `first` up to token `end`, but not the macros defined there.
    pub fn erase_statements(&mut self, first: usize, end: usize) {
        let TokenStream {
            tokens, directives, ..
        } = self.stream;
        let bytes = tokens[first - 1].end()..tokens[end].start;
        self.blank(bytes.clone());
        let skipped = directives.partition_point(|directive| directive.start < bytes.start);
        for directive in directives[skipped..]
            .iter()
            .take_while(|directive| directive.start < bytes.end)
        {
            self.directive(directive);
        }
    }

    /// Erases a head except for the listed parts. Those keep an empty `<>` for template arguments.
    pub fn keep_only(&mut self, head: &DeclarationHead, parts: &[usize]) {
        let stream = self.stream;
        let kept = parts
            .iter()
            .filter_map(|&index| head.parts.get(index))
            .flat_map(|part| {
                let angle = (part.first..part.last)
                    .find(|&at| stream.is(at, "<") && stream.is(part.last, ">"));
                (part.first..=angle.unwrap_or(part.last)).chain([part.last])
            });
        self.erase_around(head.first..head.end, kept);
    }

    /// Writes over the start of a token, if it is long enough.
    fn write(&mut self, token: usize, word: &str) {
        let token = self.stream.tokens[token];
        if word.len() <= token.text.len() {
            self.bytes[token.start..][..word.len()].copy_from_slice(word.as_bytes());
        }
    }

    /// Leaves `T name()`.
    pub fn signature(&mut self, head: &DeclarationHead, name: usize) {
        let (name, parameters) = (head.parts[name], head.parts[name + 1]);
        self.erase_around(
            head.first..head.end,
            (name.first..=parameters.first).chain([parameters.last]),
        );
        let is_cast = self.stream.tokens[name.first..=name.last]
            .windows(2)
            .any(|pair| {
                pair[0].is("operator")
                    && (pair[1].kind == CTokenKind::Word || pair[1].is("::"))
                    && !pair[1].is_in("new delete")
            });
        if head.first < name.first {
            self.write(
                head.first,
                if is_cast || name.token.is("~") {
                    NO_TYPE
                } else {
                    TYPE
                },
            );
        }
    }

    /// Leaves `T name` or `typedef T name`.
    pub fn variable(&mut self, head: &DeclarationHead, name: Range<usize>) {
        let typedef = head
            .position("typedef")
            .map(|index| head.parts[index].first);
        self.erase_around(head.first..head.end, name.chain(typedef));
        self.write(typedef.map_or(head.first, |keyword| keyword + 1), TYPE);
    }

    /// Leaves `using name = T` or `concept name = T`.
    pub fn alias(&mut self, head: &DeclarationHead, keyword: usize) {
        let kept: Vec<_> = head
            .position("template")
            .into_iter()
            .chain(keyword..keyword + 3)
            .collect();
        self.keep_only(head, &kept);
        self.write(head.end - 1, TYPE);
    }
}
