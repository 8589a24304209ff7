//! Blanks out what a grammar cannot read without running the preprocessor: conditionals, macros among
//! the words of a declaration, and function bodies. Every byte that remains keeps its place.

use std::ops::Range;

use super::super::Simplified;
use super::canvas::Canvas;
use super::code::Code;
use super::head::Head;
use super::part::Part;
use super::statement::{Statement, declared_name, old_style_body};
use crate::source::symbols::budget::Budget;
use crate::source::symbols::lines::Lines;

pub fn simplify(text: &[u8], budget: &Budget) -> Option<Simplified> {
    let code = Code::new(text);
    let canvas = Canvas::new(&code);
    let mut pass = Pass {
        code: &code,
        lines: Lines::new(text),
        canvas,
        scopes: Vec::new(),
        errors: Vec::new(),
    };
    let mut at = 0;
    while at < code.tokens.len() {
        if budget.is_spent() {
            return None;
        }
        at = pass.declaration(at);
    }
    if !pass.scopes.is_empty() {
        pass.errors.push(text.len()..text.len());
    }
    Some(Simplified {
        text: pass.canvas.finish(),
        errors: pass.errors,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Namespace,
    Type,
    Typedef,
}

struct Pass<'a> {
    code: &'a Code<'a>,
    lines: Lines<'a>,
    canvas: Canvas<'a>,
    scopes: Vec<Scope>,
    errors: Vec<Range<usize>>,
}

impl<'a> Pass<'a> {
    /// Handles the declaration that starts at token `first`, and returns where the next one starts.
    fn declaration(&mut self, first: usize) -> usize {
        if self.code.is(first, "}") {
            return self.close_scope(first);
        }
        let head = Head::read(self.code, first);
        let end = head.end;
        if head
            .parts
            .iter()
            .any(|part| part.token.is("(") && part.first == part.last)
        {
            self.give_up(first..end);
            end
        } else if self.code.is(end, "{") {
            self.block(&head)
        } else if !self.code.is(end, ";") {
            self.canvas.erase(first..end);
            end
        } else if let Some(body) = old_style_body(&head) {
            self.function(&Head { end: body, ..head })
        } else {
            self.statement(&head);
            end + 1
        }
    }

    fn is_in_type(&self) -> bool {
        self.scopes
            .last()
            .is_some_and(|&scope| scope != Scope::Namespace)
    }

    fn block(&mut self, head: &Head) -> usize {
        let brace = head.end;
        let is_linkage = brace >= 2
            && self.code.is(brace - 2, "extern")
            && !head.parts.iter().any(Part::is_type_key);
        if let Some(keyword) = head.position("namespace") {
            self.canvas.keep_only(head, &[keyword, keyword + 1]);
        } else if is_linkage {
            self.canvas.erase(head.first..brace - 2);
        } else if let Some(key) = head.type_key() {
            return self.open_type(head, key);
        } else {
            return self.function(head);
        }
        self.scopes.push(Scope::Namespace);
        brace + 1
    }

    fn open_type(&mut self, head: &Head, key: usize) -> usize {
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
        self.canvas
            .keep_only(head, &kept.into_iter().flatten().collect::<Vec<_>>());
        self.scopes.push(if typedef.is_some() {
            Scope::Typedef
        } else {
            Scope::Type
        });
        match self.code.closers[brace].filter(|_| is_enum) {
            Some(closer) => {
                self.canvas.erase_around(brace..closer, [brace]);
                closer
            }
            None => brace + 1,
        }
    }

    /// A type's body is followed by the names it declares, as in `} __packed header_t;`.
    fn close_scope(&mut self, brace: usize) -> usize {
        let scope = self.scopes.pop();
        if scope.is_none() {
            self.give_up(brace..brace + 1);
        }
        if scope.is_none_or(|scope| scope == Scope::Namespace) {
            return brace + 1;
        }
        let head = Head::read(self.code, brace + 1);
        let end = head.end;
        if !self.code.is(end, ";") {
            return brace + 1;
        }
        let name = declared_name(&head, 0)
            .filter(|&name| scope == Some(Scope::Typedef) || !head.parts[name].looks_like_macro());
        self.canvas.keep_only(&head, name.as_slice());
        end + 1
    }

    fn function(&mut self, head: &Head) -> usize {
        let Head {
            first, end: brace, ..
        } = *head;
        let closer = match self.end_of_body(first, brace) {
            Ok(closer) => closer,
            Err(next) => {
                self.give_up(first..next);
                return next;
            }
        };
        if let Some(name) = head.function_name() {
            self.canvas.signature(head, name);
            self.canvas.erase_body(brace, closer);
        } else if matches!(head.declarator(), [_, .., name, last] if name.token.is("(") && last.token.is("("))
        {
            // A function that returns a function pointer has its name inside brackets.
            self.canvas.erase_body(brace, closer);
        } else if !self.is_in_type() && self.code.is(closer + 1, ";") {
            // `Point origin{0, 0};`
            self.statement(head);
            self.canvas.erase(brace..closer + 1);
            return closer + 2;
        } else {
            self.canvas.erase(first..closer + 1);
        }
        closer + 1
    }

    /// The brace that closes a body. Where the file's braces do not balance, indentation must agree;
    /// if it does not, the error holds the token at which the next declaration seems to start.
    fn end_of_body(&self, first: usize, brace: usize) -> Result<usize, usize> {
        let (tokens, closer) = (&self.code.tokens, self.code.closers[brace]);
        let line = |index: usize| self.lines.at_byte(tokens[index].start);
        if let Some(closer) =
            closer.filter(|&closer| self.code.has_balanced_braces || line(closer) == line(brace))
        {
            return Ok(closer);
        }
        let indent = self.lines.indent(line(first));
        let outdent = (brace + 1..tokens.len()).find(|&index| {
            line(index) != line(index - 1)
                && self.lines.indent(line(index)) <= indent
                && !self.code.is(index + 1, ":")
        });
        match outdent {
            Some(outdent) if Some(outdent) == closer => Ok(outdent),
            Some(outdent) => Err(outdent + usize::from(self.code.is(outdent, "}"))),
            None => Err(tokens.len()),
        }
    }

    fn give_up(&mut self, tokens: Range<usize>) {
        self.errors
            .push(self.code.tokens[tokens.start].start..self.code.tokens[tokens.end - 1].end());
        self.canvas.erase(tokens);
    }

    /// Keeps prototypes, aliases and variables. Fields and calls of macros are not symbols.
    fn statement(&mut self, head: &Head) {
        match Statement::of(head, self.is_in_type()) {
            Some(Statement::Alias { keyword }) => self.canvas.alias(head, keyword),
            Some(Statement::Prototype { name }) => self.canvas.signature(head, name),
            Some(Statement::Variable { tokens }) => self.canvas.variable(head, tokens),
            None => self.canvas.erase(head.first..head.end + 1),
        }
    }
}
