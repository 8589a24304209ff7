//! One pass over a syntax tree that turns what a language's rules recognise into symbols.

use std::collections::HashMap;

use tree_sitter::{Node, Range, Tree};

use super::budget::ParseBudget;
use super::guards::nests_too_deeply;
use super::indent_check::agrees_with_indentation;
use super::languages::LanguageSpec;
use super::lines::{LineTable, first_line, last_line, span};
use super::node_context::{Declaration, NodeContext};
use super::{Parsed, Symbol, is_callable};

/// How deep code may be embedded in other code. Each level costs a parse and a recursive call.
const MAX_EMBEDDING: usize = 3;

/// `None` if the text is beyond a limit.
pub fn outline(language: &LanguageSpec, text: &[u8], budget: &ParseBudget) -> Option<Parsed> {
    if nests_too_deeply(text) {
        return None;
    }
    let lines = LineTable::new(text);
    let (tree, errors) = match language.prepare {
        Some(prepare) => {
            let prepared = prepare(text, budget)?;
            let tree = budget.parse(language.grammar, &prepared.text, &[])?;
            (tree, prepared.errors)
        }
        None => (budget.parse(language.grammar, text, &[])?, Vec::new()),
    };
    let has_unpaired_brackets = !errors.is_empty();
    let errors = errors
        .iter()
        .map(|bytes| lines.at_byte(bytes.start)..=lines.at_byte(bytes.end))
        .collect();
    let file = ParsedFile {
        language,
        text,
        lines,
        budget,
        has_unpaired_brackets,
    };
    let mut parsed = Parsed {
        symbols: Vec::new(),
        errors,
    };
    SymbolCollector::new(&file, &tree, None, 0, &mut parsed).run()?;
    // If time ran out in embedded code, its symbols are missing.
    if budget.is_spent() {
        None
    } else {
        Some(parsed)
    }
}

struct ParsedFile<'a> {
    language: &'a LanguageSpec,
    text: &'a [u8],
    lines: LineTable<'a>,
    budget: &'a ParseBudget<'a>,
    has_unpaired_brackets: bool,
}

struct SymbolCollector<'a> {
    file: &'a ParsedFile<'a>,
    root: Node<'a>,
    embedding: usize,
    ancestors: Vec<Node<'a>>,
    scopes: Vec<SymbolScope>,
    /// Comments and attributes that have their lines to themselves, by last line.
    preambles: HashMap<usize, Preamble>,
    parsed: &'a mut Parsed,
}

/// A recognised node that the walk is inside.
#[derive(Clone, Copy)]
struct SymbolScope {
    kind: &'static str,
    /// How many ancestors the nodes directly inside it have.
    tree_depth: usize,
    /// The `Symbol::depth` of the symbols directly inside it.
    inner_depth: usize,
    is_trusted: bool,
}

/// A comment or an attribute above a declaration.
struct Preamble {
    first_line: usize,
    is_attribute: bool,
}

impl<'a> SymbolCollector<'a> {
    fn new(
        file: &'a ParsedFile<'a>,
        tree: &'a Tree,
        outer: Option<SymbolScope>,
        embedding: usize,
        parsed: &'a mut Parsed,
    ) -> Self {
        let scopes = outer
            .map(|outer| SymbolScope {
                tree_depth: 0,
                ..outer
            })
            .into_iter()
            .collect();
        Self {
            file,
            root: tree.root_node(),
            embedding,
            ancestors: Vec::new(),
            scopes,
            preambles: HashMap::new(),
            parsed,
        }
    }

    fn run(mut self) -> Option<()> {
        let mut cursor = self.root.walk();
        loop {
            let node = cursor.node();
            self.visit(node)?;
            if cursor.goto_first_child() {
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

    fn visit(&mut self, node: Node<'a>) -> Option<()> {
        let tree_depth = self.ancestors.len();
        while self
            .scopes
            .last()
            .is_some_and(|scope| scope.tree_depth > tree_depth)
        {
            self.scopes.pop();
        }
        if node.is_error() || node.is_missing() {
            self.parsed.errors.push(span(node));
        } else if node.is_named() {
            if self.file.budget.is_spent() {
                return None;
            }
            self.note_preamble(node);
            let scope = self.scopes.last().map(|scope| scope.kind);
            let context = NodeContext {
                node,
                ancestors: &self.ancestors,
                text: self.file.text,
                scope,
            };
            if let Some(declaration) = (self.file.language.recognise)(&context) {
                self.add(node, declaration);
            } else if let Some(inside) = self
                .file
                .language
                .embedded
                .and_then(|embedded| embedded(&context))
            {
                self.collect_embedded(inside);
            }
        }
        Some(())
    }

    /// Collects the symbols of embedded text. It need not be code, so its errors are not reported.
    fn collect_embedded(&mut self, inside: Range) -> Option<()> {
        if self.embedding == MAX_EMBEDDING {
            return None;
        }
        let tree = self
            .file
            .budget
            .parse(self.file.language.grammar, self.file.text, &[inside])?;
        let error_count = self.parsed.errors.len();
        SymbolCollector::new(
            self.file,
            &tree,
            self.scopes.last().copied(),
            self.embedding + 1,
            self.parsed,
        )
        .run()?;
        self.parsed.errors.truncate(error_count);
        Some(())
    }

    fn note_preamble(&mut self, node: Node) {
        let (kind, lines) = (node.kind(), &self.file.lines);
        let is_attribute = matches!(kind, "attribute_item" | "decorator");
        // An inner comment, Rust's `//!`, is about what holds it.
        let is_comment = kind.ends_with("comment")
            && node.is_extra()
            && node.child_by_field_name("inner").is_none();
        if (is_attribute || is_comment) && lines.starts_its_line(node) && lines.ends_its_line(node)
        {
            self.preambles.insert(
                last_line(node),
                Preamble {
                    first_line: first_line(node),
                    is_attribute,
                },
            );
        }
    }

    fn add(&mut self, node: Node<'a>, declaration: Declaration) {
        let whole = self.with_wrappers(node);
        let (doc_line, start_line) = self.take_preamble(first_line(whole));
        let end_line = last_line(whole);
        let outer = self.scopes.last();
        let symbol = Symbol {
            name: declaration.name,
            kind: declaration.kind.into(),
            doc_line,
            start_line,
            name_line: declaration.name_line,
            signature_end_line: declaration
                .body_line
                .unwrap_or(if is_callable(declaration.kind) {
                    end_line
                } else {
                    declaration.name_line
                }),
            end_line,
            depth: outer.map_or(0, |outer| outer.inner_depth),
            is_definition: declaration.is_definition,
        };
        let is_in_doubt =
            self.file.has_unpaired_brackets || outer.is_some_and(|outer| !outer.is_trusted);
        let is_trusted = !(is_in_doubt || self.root.has_error())
            || agrees_with_indentation(whole, &symbol, &self.file.lines, is_in_doubt);
        let inner_depth = if is_trusted {
            symbol.depth + 1
        } else {
            symbol.depth
        };
        self.scopes.push(SymbolScope {
            kind: declaration.kind,
            tree_depth: self.ancestors.len() + 1,
            inner_depth,
            is_trusted,
        });
        if is_trusted {
            self.parsed.symbols.push(symbol);
        } else {
            self.parsed.errors.push(doc_line..=end_line);
        }
    }

    /// Widens a node to the `export`, `template<>` or `const` that holds it and nothing else like it.
    fn with_wrappers(&self, mut node: Node<'a>) -> Node<'a> {
        for &parent in self.ancestors.iter().rev() {
            let is_rival = |child: Node| {
                child.kind() == "(" || child.kind_id() == node.kind_id() && child != node
            };
            let is_wrapper = self.file.language.wrappers.contains(&parent.kind());
            if !is_wrapper || parent.children(&mut parent.walk()).any(is_rival) {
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
}
