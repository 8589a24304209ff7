//! Blanks out what a grammar cannot read without running the preprocessor: conditionals, macros among
//! the words of a declaration, and function bodies. Every byte that remains keeps its place.

use std::ops::Range;

use super::head::DeclarationHead;
use super::masked_source::MaskedSource;
use super::part::HeadPart;
use super::statement::{CStatement, declared_name, local_type, old_style_body};
use super::token_stream::TokenStream;
use crate::source::symbols::budget::ParseBudget;
use crate::source::symbols::lines::LineTable;
use crate::source::symbols::prepare::PreparedText;

pub fn simplify(prepared: &mut PreparedText, budget: &ParseBudget) -> Option<()> {
    let text = &prepared.text[..];
    let stream = TokenStream::new(text);
    let masked = MaskedSource::new(&stream);
    let mut simplifier = Simplifier {
        stream: &stream,
        lines: LineTable::new(text),
        masked,
        scopes: Vec::new(),
        errors: Vec::new(),
        is_in_function: false,
    };
    let mut at = 0;
    while at < stream.tokens.len() {
        if budget.is_spent() {
            return None;
        }
        at = simplifier.declaration(at);
    }
    if !simplifier.scopes.is_empty() {
        simplifier.errors.push(text.len()..text.len());
    }
    let Simplifier {
        masked, mut errors, ..
    } = simplifier;
    prepared.has_unpaired_brackets = !errors.is_empty();
    errors.extend(stream.unclosed_comment());
    errors.extend(stream.unclosed_parentheses());
    if !errors.is_empty() {
        // The error may be why a branch of an `#if` was left out.
        errors.extend(stream.dropped.iter().map(|token| token.start..token.end()));
    }
    prepared.errors.extend(errors);
    prepared.text = masked.finish().into();
    prepared.has_masked_bodies = true;
    Some(())
}

#[derive(Clone, Copy, PartialEq)]
enum BlockKind {
    Namespace,
    Type,
    Typedef,
}

struct Simplifier<'a> {
    stream: &'a TokenStream<'a>,
    lines: LineTable<'a>,
    masked: MaskedSource<'a>,
    scopes: Vec<BlockKind>,
    errors: Vec<Range<usize>>,
    is_in_function: bool,
}

impl<'a> Simplifier<'a> {
    /// Handles the declaration that starts at token `first`, and returns where the next one starts.
    fn declaration(&mut self, first: usize) -> usize {
        if self.stream.is(first, "}") {
            return self.close_scope(first);
        }
        let head = DeclarationHead::read(self.stream, first);
        let end = head.end;
        if head
            .parts
            .iter()
            .any(|part| part.token.is_in("( )") && part.first == part.last)
        {
            self.mark_unparsed(first..end);
            end
        } else if self.stream.is(end, "{") {
            self.block(&head)
        } else if !self.stream.is(end, ";") {
            self.masked.erase(first..end);
            end
        } else if let Some(body) = old_style_body(&head) {
            self.function(&DeclarationHead { end: body, ..head })
        } else {
            self.statement(&head);
            end + 1
        }
    }

    fn is_in_type(&self) -> bool {
        self.scopes
            .last()
            .is_some_and(|&scope| scope != BlockKind::Namespace)
    }

    /// Handles a head that a `{` follows: a namespace, `extern "C"`, a type or a function.
    fn block(&mut self, head: &DeclarationHead) -> usize {
        let brace = head.end;
        let is_linkage = brace >= 2
            && self.stream.is(brace - 2, "extern")
            && !head.parts.iter().any(HeadPart::is_type_key);
        if let Some(keyword) = head.position("namespace") {
            self.masked.keep_only(head, &[keyword, keyword + 1]);
        } else if is_linkage {
            self.masked.erase(head.first..brace - 2);
        } else if let Some(key) = head.type_key() {
            return self.open_type(head, key);
        } else {
            return self.function(head);
        }
        self.scopes.push(BlockKind::Namespace);
        brace + 1
    }

    /// Keeps the keyword and the name of a struct or the like. Its members are read next.
    fn open_type(&mut self, head: &DeclarationHead, key: usize) -> usize {
        let brace = head.end;
        let names = (key + 1..head.declarator().len()).filter(|&index| {
            head.parts[index].is_name
                && !head.parts[index].token.is("final")
                && !head.is_call(index)
        });
        let name = names.max_by_key(|&index| !head.parts[index].looks_like_macro());
        let is_enum = head.parts[key.saturating_sub(1)..=key]
            .iter()
            .any(|part| part.token.is("enum"));
        let typedef = head.position("typedef");
        let kept = [
            head.position("template"),
            typedef,
            head.position("enum"),
            Some(key),
            name,
        ];
        self.masked
            .keep_only(head, &kept.into_iter().flatten().collect::<Vec<_>>());
        self.scopes.push(if typedef.is_some() {
            BlockKind::Typedef
        } else {
            BlockKind::Type
        });
        match self.stream.closers[brace] {
            Some(closer) if is_enum => {
                self.masked.erase_around(brace..closer, [brace]);
                closer
            }
            _ => brace + 1,
        }
    }

    /// A type's body is followed by the names it declares, as in `} __packed header_t;`.
    fn close_scope(&mut self, brace: usize) -> usize {
        let scope = self.scopes.pop();
        if scope.is_none() {
            self.mark_unparsed(brace..brace + 1);
        }
        if scope.is_none_or(|scope| scope == BlockKind::Namespace) {
            return brace + 1;
        }
        let head = DeclarationHead::read(self.stream, brace + 1);
        let end = head.end;
        if !self.stream.is(end, ";") {
            return brace + 1;
        }
        let name = declared_name(&head, 0).filter(|&name| {
            scope == Some(BlockKind::Typedef) || !head.parts[name].looks_like_macro()
        });
        self.masked.keep_only(&head, name.as_slice());
        end + 1
    }

    /// Keeps the name and the brackets of a function, and returns the token after its body.
    fn function(&mut self, head: &DeclarationHead) -> usize {
        let DeclarationHead {
            first, end: brace, ..
        } = *head;
        let closer = match self.end_of_body(first, brace) {
            Ok(closer) => closer,
            Err(next) => {
                self.mark_unparsed(first..next);
                return next;
            }
        };
        if let Some(name) = head.function_name() {
            self.masked.signature(head, name);
            self.body(brace, closer);
        } else if matches!(head.declarator(), [_, .., name, last] if name.token.is("(") && last.token.is("("))
        {
            // A function that returns a function pointer has its name inside brackets.
            self.body(brace, closer);
        } else if !self.is_in_type() && self.stream.is(closer + 1, ";") {
            // `Point origin{0, 0};`
            self.statement(head);
            self.masked.erase(brace..closer + 1);
            return closer + 2;
        } else {
            self.masked.erase(first..closer + 1);
        }
        closer + 1
    }

    /// Empties a function's body of all but the macros and the named types that it defines.
    fn body(&mut self, brace: usize, closer: usize) {
        let mut at = brace + 1;
        // Types inside the methods of local types are left out, which bounds the recursion.
        if !self.is_in_function && self.stream.has_balanced_braces {
            self.is_in_function = true;
            while let Some(local) = local_type(self.stream, at..closer) {
                self.masked.erase_statements(at, local.start);
                at = local.start;
                while at < local.end {
                    at = self.declaration(at);
                }
            }
            self.is_in_function = false;
        }
        if at <= closer {
            self.masked.erase_statements(at, closer);
        }
    }

    /// The brace that closes a body. Where the file's braces do not balance, indentation must agree;
    /// if it does not, the error holds the token at which the next declaration seems to start.
    fn end_of_body(&self, first: usize, brace: usize) -> Result<usize, usize> {
        let (tokens, closer) = (&self.stream.tokens, self.stream.closers[brace]);
        let line = |index: usize| self.lines.at_byte(tokens[index].start);
        if let Some(closer) =
            closer.filter(|&closer| self.stream.has_balanced_braces || line(closer) == line(brace))
        {
            return Ok(closer);
        }
        let indent = self.lines.indent(line(first));
        let outdent = (brace + 1..tokens.len()).find(|&index| {
            line(index) != line(index - 1)
                && self.lines.indent(line(index)) <= indent
                && !self.stream.is(index + 1, ":")
        });
        match outdent {
            Some(outdent) if Some(outdent) == closer => Ok(outdent),
            Some(outdent) => Err(self.stream.skip(outdent, "}")),
            None => Err(tokens.len()),
        }
    }

    /// Erases tokens that make no sense, and reports their lines as an error.
    fn mark_unparsed(&mut self, tokens: Range<usize>) {
        self.errors
            .push(self.stream.tokens[tokens.start].start..self.stream.tokens[tokens.end - 1].end());
        self.masked.erase(tokens);
    }

    /// Keeps prototypes, aliases and variables. Fields and calls of macros are not symbols.
    fn statement(&mut self, head: &DeclarationHead) {
        match CStatement::of(head, self.is_in_type()) {
            Some(CStatement::Alias { keyword }) => self.masked.alias(head, keyword),
            Some(CStatement::Prototype { name }) => self.masked.signature(head, name),
            Some(CStatement::Variable { tokens }) => self.masked.variable(head, tokens),
            None => self.masked.erase(head.first..head.end + 1),
        }
    }
}
