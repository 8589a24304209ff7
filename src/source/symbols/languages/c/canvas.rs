//! The copy of a file that is simplified in place. Ranges count tokens.

use std::ops::Range;

use super::code::Code;
use super::head::Head;
use super::tokens::{Class, Token, tokens};

/// Stands for a type, whose words may be mixed with macros.
const TYPE: &str = "T";
/// Marks the start of a destructor or a cast, which must have no type.
const NO_TYPE: &str = "inline";

pub struct Canvas<'a> {
    code: &'a Code<'a>,
    bytes: Vec<u8>,
}

impl<'a> Canvas<'a> {
    pub fn new(code: &'a Code<'a>) -> Self {
        let mut canvas = Self {
            code,
            bytes: code.text.to_vec(),
        };
        code.dropped
            .iter()
            .for_each(|token| canvas.blank(token.start..token.end()));
        code.directives
            .iter()
            .for_each(|directive| canvas.directive(directive));
        canvas
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    fn blank(&mut self, bytes: Range<usize>) {
        self.bytes[bytes]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }

    fn restore(&mut self, token: &Token) {
        self.bytes[token.start..token.end()].copy_from_slice(token.text);
    }

    /// Erases a directive, except that a definition becomes `#define NAME 0` over the same lines.
    fn directive(&mut self, directive: &Token) {
        let mut words = tokens(&directive.text[1..]);
        let name = words
            .next()
            .filter(|word| word.is("define"))
            .and(words.next());
        let kept =
            directive.start..name.map_or(directive.start, |name| directive.start + 1 + name.end());
        self.restore(directive);
        self.blank(kept.end..directive.end());
        if kept.is_empty() || directive.end() - kept.end < 2 {
            return;
        }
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
        if let Some(erased @ [first, ..]) = self.code.tokens.get(range) {
            self.blank(first.start..erased[erased.len() - 1].end());
        }
    }

    /// Erases the tokens from `range`, up to the very start of the next, except those in `kept`.
    pub fn erase_around(&mut self, range: Range<usize>, kept: impl IntoIterator<Item = usize>) {
        let code = self.code;
        let end = code
            .tokens
            .get(range.end)
            .map_or(self.bytes.len(), |token| token.start);
        self.blank(code.tokens[range.start].start..end);
        kept.into_iter()
            .for_each(|index| self.restore(&code.tokens[index]));
    }

    /// Empties a function's body of all but the macros that it defines.
    pub fn erase_body(&mut self, brace: usize, closer: usize) {
        let Code {
            tokens, directives, ..
        } = self.code;
        self.erase_around(brace..closer, [brace]);
        let first = directives.partition_point(|directive| directive.start < tokens[brace].start);
        let inside = directives[first..]
            .iter()
            .take_while(|directive| directive.start < tokens[closer].start);
        inside.for_each(|directive| self.directive(directive));
    }

    /// Erases a head but for the parts listed, and their template arguments.
    pub fn keep_only(&mut self, head: &Head, parts: &[usize]) {
        let code = self.code;
        let kept = parts
            .iter()
            .filter_map(|&index| head.parts.get(index))
            .flat_map(|part| {
                let angle =
                    (part.first..part.last).find(|&at| code.is(at, "<") && code.is(part.last, ">"));
                (part.first..=angle.unwrap_or(part.last)).chain([part.last])
            });
        self.erase_around(head.first..head.end, kept);
    }

    /// Writes over the start of a token, if it is long enough.
    fn write(&mut self, token: usize, word: &str) {
        let token = self.code.tokens[token];
        if word.len() <= token.text.len() {
            self.bytes[token.start..][..word.len()].copy_from_slice(word.as_bytes());
        }
    }

    /// Leaves `T name()`.
    pub fn signature(&mut self, head: &Head, name: usize) {
        let (name, parameters) = (head.parts[name], head.parts[name + 1]);
        self.erase_around(
            head.first..head.end,
            (name.first..=parameters.first).chain([parameters.last]),
        );
        let is_cast = self.code.tokens[name.first..=name.last]
            .windows(2)
            .any(|pair| {
                pair[0].is("operator")
                    && (pair[1].class == Class::Word || pair[1].is("::"))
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
    pub fn variable(&mut self, head: &Head, name: Range<usize>) {
        let typedef = head
            .position("typedef")
            .map(|index| head.parts[index].first);
        self.erase_around(head.first..head.end, name.chain(typedef));
        self.write(typedef.map_or(head.first, |keyword| keyword + 1), TYPE);
    }

    /// Leaves `using name = T` or `concept name = T`.
    pub fn alias(&mut self, head: &Head, keyword: usize) {
        let kept: Vec<_> = head
            .position("template")
            .into_iter()
            .chain(keyword..keyword + 3)
            .collect();
        self.keep_only(head, &kept);
        self.write(head.end - 1, TYPE);
    }
}
