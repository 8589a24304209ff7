//! One pass over a syntax tree that turns what a language's rules recognise into symbols.

use tree_sitter::{Node, Range, Tree};

use super::indent_check::agrees_with_indentation;
use super::lines::{first_line, span};
use super::names::{owner_by_nesting, path_segments};
use super::node_context::{Declaration, NodeContext};
use super::parse::ParseInput;
use super::preambles::Preambles;
use super::unparsed::UnparsedLines;
use super::{Parsed, Symbol, is_callable, signature};

/// How deep code may be embedded in other code. Each level costs a parse and a recursive call.
const MAX_EMBEDDING: usize = 3;
/// Reading the clock costs as much as visiting a node.
const NODES_PER_CLOCK_READ: usize = 256;

pub struct SymbolCollector<'a> {
    input: &'a ParseInput<'a>,
    root: Node<'a>,
    embedding: usize,
    ancestors: Vec<Node<'a>>,
    scopes: Vec<SymbolScope>,
    preambles: Preambles,
    parsed: &'a mut Parsed,
    unparsed: &'a mut UnparsedLines,
}

/// A recognised node that the walk is inside.
#[derive(Clone, Copy)]
struct SymbolScope {
    kind: &'static str,
    /// How many ancestors the nodes directly inside it have.
    tree_depth: usize,
    /// The `Symbol::parent` of the symbols directly inside it.
    parent: Option<usize>,
    is_trusted: bool,
}

impl<'a> SymbolCollector<'a> {
    pub fn new(
        input: &'a ParseInput<'a>,
        tree: &'a Tree,
        parsed: &'a mut Parsed,
        unparsed: &'a mut UnparsedLines,
    ) -> Self {
        let mut preambles = Preambles::default();
        for comment in &input.prepared.masked_comments {
            preambles.add_comment(comment.clone(), &input.lines);
        }
        Self {
            input,
            root: tree.root_node(),
            embedding: 0,
            ancestors: Vec::new(),
            scopes: Vec::new(),
            preambles,
            parsed,
            unparsed,
        }
    }

    /// Returns `None` if time runs out.
    pub fn run(mut self) -> Option<()> {
        let mut cursor = self.root.walk();
        let mut visited = 0;
        loop {
            visited += 1;
            if visited % NODES_PER_CLOCK_READ == 0 && self.input.budget.is_spent() {
                return None;
            }
            let node = cursor.node();
            self.visit(node);
            if self.may_hold_symbols(node) && cursor.goto_first_child() {
                self.ancestors.push(node);
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Some(());
                }
                self.ancestors.pop();
            }
        }
    }

    fn may_hold_symbols(&self, node: Node) -> bool {
        let is_local = self
            .scopes
            .last()
            .is_some_and(|scope| is_callable(scope.kind));
        !is_local || node.has_error() || self.input.has_local_marker(node)
    }

    fn visit(&mut self, node: Node<'a>) {
        let tree_depth = self.ancestors.len();
        while self
            .scopes
            .last()
            .is_some_and(|scope| scope.tree_depth > tree_depth)
        {
            self.scopes.pop();
        }
        if node.has_error() {
            self.note_error(node);
        }
        if !node.is_named() || node.is_error() || node.is_missing() {
            return;
        }
        let language = self.input.language;
        let context = NodeContext {
            node,
            kind: self.input.kind_of(node),
            ancestors: &self.ancestors,
            text: self.input.text,
            scope: self.scopes.last().map(|scope| scope.kind),
        };
        if let Some(declaration) = (language.recognise)(&context) {
            self.add(node, declaration);
        } else if let Some(inside) = language.embedded.and_then(|find| find(&context)) {
            self.collect_embedded(inside);
        } else if let Some(name) = context.package_name() {
            self.parsed.package.extend(path_segments(name));
        } else if matches!(context.kind, "attribute_item" | "decorator") {
            self.preambles
                .add_attribute(node.byte_range(), &self.input.lines);
        } else if context.is_outer_comment() || context.starts_with_any(language.doc_attributes) {
            self.preambles
                .add_comment(node.byte_range(), &self.input.lines);
        }
    }

    /// Reports a node that has an error, unless the error is only in its children.
    fn note_error(&mut self, node: Node) {
        // A missing token of a hidden kind has no node of its own.
        let is_innermost = || {
            !node
                .children(&mut node.walk())
                .any(|child| child.has_error())
        };
        if node.is_error() || is_innermost() {
            self.unparsed.errors.push(span(node));
        }
    }

    /// Collects the symbols of embedded text. It need not be code, so its errors are reported only if
    /// the file has others.
    fn collect_embedded(&mut self, inside: Range) {
        if self.embedding == MAX_EMBEDDING {
            return;
        }
        let Some(tree) = self.input.parse(&[inside]) else {
            return;
        };
        let mut ignored = UnparsedLines::default();
        let unparsed = if self.root.has_error() && self.embedding == 0 {
            &mut *self.unparsed
        } else {
            &mut ignored
        };
        let mut collector = SymbolCollector::new(self.input, &tree, self.parsed, unparsed);
        collector.embedding = self.embedding + 1;
        if let Some(&outer) = self.scopes.last() {
            collector.scopes.push(SymbolScope {
                tree_depth: 0,
                ..outer
            });
        }
        collector.run();
    }

    fn add(&mut self, node: Node<'a>, declaration: Declaration) {
        let whole = self.with_wrappers(node);
        let kind = declaration.kind;
        let symbol = self.symbol(whole, declaration);
        let is_in_doubt = self.input.prepared.has_unpaired_brackets
            || self.scopes.last().is_some_and(|outer| !outer.is_trusted);
        let is_trusted = !(is_in_doubt || self.root.has_error())
            || agrees_with_indentation(whole, &symbol, &self.input.lines, is_in_doubt);
        let mut parent = symbol.parent;
        if is_trusted {
            if !whole.has_error() && self.input.is_undamaged(whole) {
                self.unparsed.sound.push(symbol.doc_line..=symbol.end_line);
            }
            parent = Some(self.parsed.symbols.len());
            self.parsed.symbols.push(symbol);
        } else {
            self.unparsed.errors.push(symbol.doc_line..=symbol.end_line);
            self.unparsed
                .certain
                .push(symbol.start_line..=symbol.name_line);
        }
        self.scopes.push(SymbolScope {
            kind,
            tree_depth: self.ancestors.len() + 1,
            parent,
            is_trusted,
        });
    }

    fn symbol(&mut self, whole: Node, declaration: Declaration) -> Symbol {
        let (doc_line, start_line) = self.preambles.take_above(first_line(whole));
        let end_line = self
            .input
            .lines
            .last_own_line(whole)
            .max(declaration.name_line);
        let signature_end_line = match declaration.body_line {
            Some(line) => line.min(end_line),
            None if is_callable(declaration.kind) => end_line,
            None => declaration.name_line,
        };
        let dialect = self.input.language.dialect;
        let signature = signature::of_declaration(whole, &declaration, self.input.text, dialect);
        let scope = self.scopes.last();
        let parent = scope.and_then(|scope| scope.parent);
        let parent_symbol = parent.map(|index| &self.parsed.symbols[index]);
        let is_directly_in_parent = scope.is_some_and(|scope| {
            // The methods of an object or an anonymous class in a field's value are not the type's.
            let is_object = |&node: &Node| {
                matches!(
                    self.input.kind_of(node),
                    "object"
                        | "object_creation_expression"
                        | "object_literal"
                        | "instance_expression"
                )
            };
            scope.is_trusted && !self.ancestors[scope.tree_depth..].iter().any(is_object)
        });
        let owner = match declaration.owner {
            None if is_directly_in_parent && declaration.kind != "macro" => {
                owner_by_nesting(parent_symbol)
            }
            owner => owner,
        };
        Symbol {
            name: declaration.name,
            kind: declaration.kind.into(),
            signature,
            doc_line,
            start_line,
            name_line: declaration.name_line,
            signature_end_line,
            end_line,
            depth: parent_symbol.map_or(0, |parent| parent.depth + 1),
            parent,
            owner,
            qualifiers: declaration.qualifiers,
            is_definition: declaration.is_definition,
        }
    }

    /// Widens a node to the `export`, `template<>` or `const` that holds it and nothing else like it.
    fn with_wrappers(&self, mut node: Node<'a>) -> Node<'a> {
        for &parent in self.ancestors.iter().rev() {
            let is_rival = |child: Node| {
                self.input.kind_of(child) == "("
                    || child.kind_id() == node.kind_id() && child != node
            };
            let is_wrapper = self
                .input
                .language
                .wrappers
                .contains(&self.input.kind_of(parent));
            if !is_wrapper || parent.children(&mut parent.walk()).any(is_rival) {
                break;
            }
            node = parent;
        }
        node
    }
}
