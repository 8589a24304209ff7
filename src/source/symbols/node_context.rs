//! The input and the output of a language's `recognise` function.

use tree_sitter::Node;

use super::lines::{first_line, last_line};
use super::names::path_segments;

/// Longer names are cut: a test's title or a computed key can be as long as the file.
const MAX_NAME_BYTES: usize = 200;

/// A syntax node and its surroundings.
pub struct NodeContext<'a> {
    pub node: Node<'a>,
    /// The kind of `node`.
    pub kind: &'a str,
    /// From the root down. They are kept because `Node::parent` searches from the root each time.
    pub ancestors: &'a [Node<'a>],
    pub text: &'a [u8],
    /// The kind of the nearest symbol around the node.
    pub scope: Option<&'static str>,
}

/// What a language knows about a symbol. The collector adds its range and its nesting.
pub struct Declaration {
    pub name: String,
    pub kind: &'static str,
    pub name_line: usize,
    /// The offset at which the name ends.
    pub name_end: usize,
    pub body_line: Option<usize>,
    /// The offset at which the body starts, or at which the last part before it ends.
    pub head_end: Option<usize>,
    /// The type that the declaration itself names as its owner.
    pub owner: Option<String>,
    pub qualifiers: Vec<String>,
    pub is_definition: bool,
}

impl<'a> NodeContext<'a> {
    pub fn field(&self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    pub fn child(&self, kind: &str) -> Option<Node<'a>> {
        child_of_kind(self.node, kind)
    }

    pub fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        let text = self.bytes(self.node);
        prefixes
            .iter()
            .any(|prefix| text.starts_with(prefix.as_bytes()))
    }

    /// The kind of the parent (1), the grandparent (2) and so on, or `""` above the root.
    pub fn ancestor_kind(&self, generation: usize) -> &'a str {
        self.ancestors
            .iter()
            .nth_back(generation - 1)
            .map_or("", Node::kind)
    }

    pub fn bytes(&self, node: Node) -> &'a [u8] {
        &self.text[node.byte_range()]
    }

    /// Whether the node is directly inside a class or the like.
    pub fn is_member(&self) -> bool {
        self.scope.is_some_and(super::has_members)
    }

    /// Whether the node is a comment that may be about what follows it, unlike Rust's `//!`.
    pub fn is_outer_comment(&self) -> bool {
        self.node.is_extra() && self.kind.ends_with("comment") && self.field("inner").is_none()
    }

    /// The name in a statement that puts the whole file in a package or a namespace.
    pub fn package_name(&self) -> Option<&'a [u8]> {
        let name = match self.kind {
            "package_clause" if self.field("name").is_some() => self.field("name"),
            "package_clause" | "package_declaration" | "package_header" => {
                let mut cursor = self.node.walk();
                self.node.named_children(&mut cursor).last()
            }
            "file_scoped_namespace_declaration" | "namespace_definition" => self.field("name"),
            _ => None,
        };
        Some(self.bytes(name?))
    }

    pub fn function_or_method(&self) -> &'static str {
        if self.is_member() {
            "method"
        } else {
            "function"
        }
    }

    /// The usual shape: a node with a `name` field, and perhaps a `body`.
    pub fn symbol(&self, kind: &'static str) -> Option<Declaration> {
        self.symbol_named(self.field("name")?, kind)
    }

    /// As `symbol`, but only a declaration unless it has a body.
    pub fn symbol_or_prototype(&self, kind: &'static str) -> Option<Declaration> {
        Some(self.symbol(kind)?.defined_if(self.field("body").is_some()))
    }

    /// A test or a group of tests, named by its title without the quotes.
    pub fn test(&self, title: Node) -> Option<Declaration> {
        let unquoted = match self.bytes(title) {
            [b'"' | b'\'' | b'`', inner @ .., _] if !inner.is_empty() => inner,
            other => other,
        };
        Some(
            self.symbol_named(title, "test")?
                .renamed(unquoted)
                .defined_if(false),
        )
    }

    /// A test such as `it("title", function () … end)`. The field `callee` must hold one of `names`.
    pub fn test_call(&self, callee: &str, names: &[&str]) -> Option<Declaration> {
        let callee = self.bytes(self.field(callee)?);
        if !names.iter().any(|name| name.as_bytes() == callee) {
            return None;
        }
        let arguments = self.field("arguments")?;
        let (title, body) = (arguments.named_child(0)?, arguments.named_child(1)?);
        if !body.kind().starts_with("function") {
            return None;
        }
        Some(self.test(title)?.with_body(Some(body)))
    }

    pub fn symbol_named(&self, name: Node, kind: &'static str) -> Option<Declaration> {
        let mut declaration = Declaration {
            name: tidy_name(self.bytes(name)),
            kind,
            name_line: first_line(name),
            name_end: name.end_byte(),
            body_line: None,
            head_end: None,
            owner: None,
            qualifiers: Vec::new(),
            is_definition: true,
        };
        if declaration.name.is_empty() {
            return None;
        }
        // A module's name may be a path, as in `namespace Shop.Billing`.
        if kind == "module" {
            declaration = declaration.qualified_by(self.bytes(name));
        }
        Some(declaration.with_body(self.field("body")))
    }
}

impl Declaration {
    pub fn defined_if(self, is_definition: bool) -> Self {
        Self {
            is_definition,
            ..self
        }
    }

    /// Records a path that the name can be qualified with, though it does not name a type.
    pub fn qualified_by(self, path: &[u8]) -> Self {
        Self {
            qualifiers: path_segments(&path[..path.len().min(MAX_NAME_BYTES)]),
            ..self
        }
    }

    /// Records the path of the type that the symbol is a member of, such as `a::Stack<T>`.
    pub fn owned_by(self, path: &[u8]) -> Self {
        let qualified = self.qualified_by(path);
        Self {
            owner: qualified.qualifiers.last().cloned(),
            ..qualified
        }
    }

    /// Splits a name that is a path, such as `Shop.Order`, into the bare name and its qualifiers.
    pub fn named_by_path(self) -> Self {
        let mut qualifiers = path_segments(self.name.as_bytes());
        Self {
            name: qualifiers.pop().unwrap_or(self.name),
            qualifiers,
            ..self
        }
    }

    pub fn renamed(self, name: &[u8]) -> Self {
        Self {
            name: tidy_name(name),
            ..self
        }
    }

    pub fn with_body(self, body: Option<Node>) -> Self {
        Self {
            body_line: body.map(first_line),
            head_end: body.map(|body| body.start_byte()),
            ..self
        }
    }

    /// For a body that no bracket opens: it opens where the last part of the signature ends.
    pub fn with_body_after(self, signature: Option<Node>) -> Self {
        Self {
            body_line: Some(signature.map_or(self.name_line, last_line)),
            head_end: Some(signature.map_or(self.name_end, |last| last.end_byte())),
            ..self
        }
    }
}

pub fn child_of_kind<'a>(node: Node<'a>, kind: &str) -> Option<Node<'a>> {
    node.children(&mut node.walk())
        .find(|child| child.kind() == kind)
}

/// A name on one line and of bounded length.
pub fn tidy_name(name: &[u8]) -> String {
    let name = match name {
        // Kotlin, Scala and Swift quote a name that has spaces or is a keyword.
        [b'`', quoted @ .., b'`'] => quoted,
        bare => bare,
    };
    let name = String::from_utf8_lossy(&name[..name.len().min(MAX_NAME_BYTES)]);
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}
