//! One pass over a syntax tree that turns what a language's rules recognise into symbols.

use std::collections::HashMap;

use tree_sitter::{Node, Range, Tree};

use super::budget::Budget;
use super::hazards::nests_too_deeply;
use super::languages::Language;
use super::lines::{Lines, first_line, last_line, span};
use super::proof::is_proven;
use super::site::{Found, Site};
use super::{Parsed, Symbol, is_callable};

/// Each level of embedded code is parsed again, and is a level of recursion.
const MAX_EMBEDDING: usize = 3;

/// `None` if the text is beyond a limit.
pub fn outline(language: &Language, text: &[u8], budget: &Budget) -> Option<Parsed> {
    if nests_too_deeply(text) {
        return None;
    }
    let lines = Lines::new(text);
    let (tree, errors) = match language.simplify {
        Some(simplify) => {
            let simplified = simplify(text, budget)?;
            (
                budget.parse(language.grammar, &simplified.text, &[])?,
                simplified.errors,
            )
        }
        None => (budget.parse(language.grammar, text, &[])?, Vec::new()),
    };
    let has_unpaired_brackets = !errors.is_empty();
    let errors = errors
        .iter()
        .map(|bytes| lines.at_byte(bytes.start)..=lines.at_byte(bytes.end))
        .collect();
    let file = File {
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
    Walk::new(&file, &tree, None, 0, &mut parsed).run()?;
    // Embedded code that ran out of time was passed over.
    (!budget.is_spent()).then_some(parsed)
}

struct File<'a> {
    language: &'a Language,
    text: &'a [u8],
    lines: Lines<'a>,
    budget: &'a Budget<'a>,
    has_unpaired_brackets: bool,
}

struct Walk<'a> {
    file: &'a File<'a>,
    root: Node<'a>,
    embedding: usize,
    ancestors: Vec<Node<'a>>,
    scopes: Vec<Scope>,
    /// Comments and attributes that have their lines to themselves, by last line.
    preambles: HashMap<usize, Preamble>,
    parsed: &'a mut Parsed,
}

/// A recognised node that the walk is inside.
#[derive(Clone, Copy)]
struct Scope {
    kind: &'static str,
    /// How many ancestors the nodes directly inside it have.
    tree_depth: usize,
    inner_depth: usize,
    is_proven: bool,
}

struct Preamble {
    first_line: usize,
    is_attribute: bool,
}

impl<'a> Walk<'a> {
    fn new(
        file: &'a File<'a>,
        tree: &'a Tree,
        outer: Option<Scope>,
        embedding: usize,
        parsed: &'a mut Parsed,
    ) -> Self {
        let scopes = outer
            .map(|outer| Scope {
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
        while self
            .scopes
            .pop_if(|scope| scope.tree_depth > self.ancestors.len())
            .is_some()
        {}
        if node.is_error() || node.is_missing() {
            self.parsed.errors.push(span(node));
        } else if node.is_named() {
            if self.file.budget.is_spent() {
                return None;
            }
            self.note_preamble(node);
            let scope = self.scopes.last().map(|scope| scope.kind);
            let site = Site {
                node,
                ancestors: &self.ancestors,
                text: self.file.text,
                scope,
            };
            if let Some(found) = (self.file.language.recognise)(&site) {
                self.add(node, found);
            } else if let Some(inside) = self
                .file
                .language
                .embedded
                .and_then(|embedded| embedded(&site))
            {
                self.enter(inside);
            }
        }
        Some(())
    }

    /// What is embedded need not be code at all, so its errors are not the file's.
    fn enter(&mut self, inside: Range) -> Option<()> {
        if self.embedding == MAX_EMBEDDING {
            return None;
        }
        let tree = self
            .file
            .budget
            .parse(self.file.language.grammar, self.file.text, &[inside])?;
        let error_count = self.parsed.errors.len();
        Walk::new(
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

    fn add(&mut self, node: Node<'a>, found: Found) {
        let whole = self.with_wrappers(node);
        let (doc_line, start_line) = self.take_preamble(first_line(whole));
        let end_line = last_line(whole);
        let outer = self.scopes.last();
        let symbol = Symbol {
            name: found.name,
            kind: found.kind.into(),
            doc_line,
            start_line,
            name_line: found.name_line,
            signature_end_line: found.body_line.unwrap_or(if is_callable(found.kind) {
                end_line
            } else {
                found.name_line
            }),
            end_line,
            depth: outer.map_or(0, |outer| outer.inner_depth),
            is_definition: found.is_definition,
        };
        let is_in_doubt =
            self.file.has_unpaired_brackets || outer.is_some_and(|outer| !outer.is_proven);
        let is_proven = !(is_in_doubt || self.root.has_error())
            || is_proven(whole, &symbol, &self.file.lines, is_in_doubt);
        let inner_depth = symbol.depth + usize::from(is_proven);
        self.scopes.push(Scope {
            kind: found.kind,
            tree_depth: self.ancestors.len() + 1,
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
