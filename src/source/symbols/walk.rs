//! One pass over a syntax tree that turns what a language's rules recognise into symbols.

use std::collections::HashMap;

use tree_sitter::Node;

use super::budget::Budget;
use super::languages::Language;
use super::lines::{Lines, first_line, last_line, span};
use super::site::{Found, Site};
use super::{Parsed, Symbol};

const NODES_BETWEEN_CHECKS: usize = 256;

/// `None` if the budget ran out.
pub fn outline(language: &Language, text: &[u8], budget: &Budget) -> Option<Parsed> {
    let tree = budget.parse(language.grammar, text)?;
    let mut walk = Walk {
        language,
        text,
        lines: Lines::new(text),
        file_has_error: tree.root_node().has_error(),
        ancestors: Vec::new(),
        scopes: Vec::new(),
        preambles: HashMap::new(),
        parsed: Parsed::default(),
    };
    let mut cursor = tree.walk();
    for visited in 0.. {
        if visited % NODES_BETWEEN_CHECKS == 0 && budget.is_spent() {
            return None;
        }
        let node = cursor.node();
        walk.visit(node);
        if cursor.goto_first_child() {
            walk.ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Some(walk.parsed);
            }
            walk.ancestors.pop();
        }
    }
    None
}

struct Walk<'a> {
    language: &'a Language,
    text: &'a [u8],
    lines: Lines<'a>,
    file_has_error: bool,
    ancestors: Vec<Node<'a>>,
    scopes: Vec<Scope>,
    /// Comments and attributes that have their lines to themselves, by last line.
    preambles: HashMap<usize, Preamble>,
    parsed: Parsed,
}

/// A recognised node that the walk is inside.
struct Scope {
    kind: &'static str,
    tree_depth: usize,
    inner_depth: usize,
    is_proven: bool,
}

struct Preamble {
    first_line: usize,
    is_attribute: bool,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: Node<'a>) {
        while self.scopes.pop_if(|scope| scope.tree_depth >= self.ancestors.len()).is_some() {}
        if node.is_error() || node.is_missing() {
            self.parsed.errors.push(span(node));
        } else if node.is_named() {
            self.note_preamble(node);
            let scope = self.scopes.last().map(|scope| scope.kind);
            let site = Site { node, ancestors: &self.ancestors, text: self.text, scope };
            if let Some(found) = (self.language.recognise)(&site) {
                self.add(node, found);
            }
        }
    }

    fn note_preamble(&mut self, node: Node) {
        let kind = node.kind();
        let is_attribute = matches!(kind, "attribute_item" | "decorator");
        let is_comment = kind.ends_with("comment") && node.child_by_field_name("inner").is_none();
        if (is_attribute || is_comment) && self.lines.starts_its_line(node) && self.lines.ends_its_line(node)
        {
            self.preambles.insert(last_line(node), Preamble { first_line: first_line(node), is_attribute });
        }
    }

    fn add(&mut self, node: Node<'a>, found: Found) {
        let whole = self.with_wrappers(node);
        let (doc_line, start_line) = self.take_preamble(first_line(whole));
        let end_line = last_line(whole);
        let depth = self.scopes.last().map_or(0, |scope| scope.inner_depth);
        let symbol = Symbol {
            name: found.name,
            kind: found.kind.into(),
            doc_line,
            start_line,
            name_line: found.name_line,
            signature_end_line: found.body_line.unwrap_or(if super::is_callable(found.kind) {
                end_line
            } else {
                found.name_line
            }),
            end_line,
            depth,
            is_definition: found.is_definition,
        };
        let is_proven = !self.file_has_error || self.layout_confirms(whole, &symbol);
        let inner_depth = depth + usize::from(is_proven);
        self.scopes.push(Scope {
            kind: found.kind,
            tree_depth: self.ancestors.len(),
            inner_depth,
            is_proven,
        });
        if is_proven {
            self.parsed.symbols.push(symbol);
        } else {
            self.parsed.errors.push(doc_line..=end_line);
        }
    }

    /// Widens a node to the `export`, `template<>` or `const` that holds it and nothing else like it.
    fn with_wrappers(&self, mut node: Node<'a>) -> Node<'a> {
        for &parent in self.ancestors.iter().rev() {
            let is_rival =
                |child: Node| child.kind() == "(" || child.kind_id() == node.kind_id() && child != node;
            if !self.language.wrappers.contains(&parent.kind())
                || parent.children(&mut parent.walk()).any(is_rival)
            {
                break;
            }
            node = parent;
        }
        node
    }

    /// The lines where the comments, and where the attributes, directly above `line` begin.
    fn take_preamble(&mut self, line: usize) -> (usize, usize) {
        let (mut doc_line, mut start_line) = (line, line);
        while let Some(above) = self.preambles.remove(&(doc_line - 1)) {
            doc_line = above.first_line;
            if above.is_attribute {
                start_line = doc_line;
            }
        }
        (doc_line, start_line)
    }

    /// After a syntax error the parser guesses which brackets pair up. Indentation is a second witness.
    fn layout_confirms(&self, node: Node, symbol: &Symbol) -> bool {
        let last_token =
            std::iter::successors(Some(node), |node| node.child(node.child_count().checked_sub(1)?)).last();
        if last_token.is_some_and(|token| token.is_missing() && token.kind() != ";") {
            return false;
        }
        let indent = self.lines.indent(symbol.start_line).min(self.lines.indent(symbol.name_line));
        let last = self.lines.trimmed(symbol.end_line);
        let openers = [symbol.start_line, symbol.name_line, symbol.signature_end_line];
        if (last.starts_with(b"}") || last == b"end")
            && openers.iter().all(|&line| self.lines.indent(line) != self.lines.indent(symbol.end_line))
        {
            return false;
        }
        let is_suspect = node.has_error() || self.scopes.last().is_some_and(|scope| !scope.is_proven);
        let leaves_body =
            |line| self.lines.indent(line) <= indent && starts_statement(self.lines.trimmed(line));
        !is_suspect
            || symbol.kind == "module"
            || !(symbol.signature_end_line + 1..symbol.end_line).any(leaves_body)
    }
}

/// Labels such as `public:` do not count: they are outdented by custom.
fn starts_statement(line: &[u8]) -> bool {
    let is_label = line.split(|&byte| byte == b':').next().is_some_and(|label| {
        label.len() < line.len()
            && label.iter().all(|&byte| byte.is_ascii_alphanumeric() || b"_ ".contains(&byte))
    });
    line.first().is_some_and(u8::is_ascii_alphabetic) && !is_label
}
