//! JavaScript and TypeScript, whose grammars share their node kinds.

use tree_sitter::Node;

use super::{Found, Language, Site, child_of_kind};

pub const JAVASCRIPT: Language = Language {
    wrappers: &[
        "export_statement",
        "ambient_declaration",
        "lexical_declaration",
        "variable_declaration",
        "expression_statement",
    ],
    ..Language::new(
        "JavaScript",
        &[".js", ".jsx", ".mjs", ".cjs"],
        tree_sitter_javascript::LANGUAGE,
        recognise,
    )
};

pub const TYPESCRIPT: Language = Language {
    name: "TypeScript",
    files: &[".ts", ".mts", ".cts"],
    grammar: tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
    ..JAVASCRIPT
};

pub const TSX: Language = Language {
    name: "TSX",
    files: &[".tsx"],
    grammar: tree_sitter_typescript::LANGUAGE_TSX,
    ..JAVASCRIPT
};

const TEST_FUNCTIONS: [&[u8]; 5] = [b"describe", b"suite", b"context", b"it", b"test"];

fn recognise(site: &Site) -> Option<Found> {
    match site.node.kind() {
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            site.symbol_or_prototype("function")
        }
        "method_definition" | "method_signature" | "abstract_method_signature" => Some(
            member(site, site.field("name")?, "method")?.defined_if(site.field("body").is_some()),
        ),
        "class_declaration" | "abstract_class_declaration" => site.symbol("class"),
        "interface_declaration" => site.symbol("interface"),
        "enum_declaration" => site.symbol("enum"),
        "type_alias_declaration" => site.symbol("type"),
        "internal_module" | "module" => member(site, site.field("name")?, "module"),
        "variable_declarator" => variable(site),
        "public_field_definition" => {
            bound(site, site.field("name")?, site.field("value")?, "method")
        }
        "field_definition" => bound(
            site,
            site.field("property")?,
            site.field("value")?,
            "method",
        ),
        "pair" => bound(site, site.field("key")?, site.field("value")?, "method"),
        "assignment_expression" => assignment(site),
        "export_statement" => default_export(site),
        "call_expression" => test(site),
        "function_expression" | "generator_function" | "class" => named_expression(site),
        _ => None,
    }
}

fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}

/// A symbol whose name may be in quotes.
fn member(site: &Site, name: Node, kind: &'static str) -> Option<Found> {
    site.symbol_named(
        if name.kind() == "string" {
            name.named_child(0)?
        } else {
            name
        },
        kind,
    )
}

/// A function or class that takes its name from what it is bound to.
fn bound(site: &Site, name: Node, mut value: Node, function_kind: &'static str) -> Option<Found> {
    while matches!(
        value.kind(),
        "parenthesized_expression" | "as_expression" | "satisfies_expression"
    ) {
        value = value.named_child(0)?;
    }
    let kind = if value.kind() == "class" {
        "class"
    } else {
        is_function(value).then_some(function_kind)?
    };
    Some(member(site, name, kind)?.with_body(value.child_by_field_name("body")))
}

fn variable(site: &Site) -> Option<Found> {
    let name = site
        .field("name")
        .filter(|name| name.kind() == "identifier")?;
    let value = site.field("value");
    if let Some(found) = value.and_then(|value| bound(site, name, value, "function")) {
        return Some(found);
    }
    if let Some(function) = value.and_then(|value| wrapped_function(site, value)) {
        return bound(site, name, function, "function");
    }
    let is_top_level = matches!(
        site.ancestor_kind(2),
        "program" | "export_statement" | "ambient_declaration"
    ) || site.scope == Some("module");
    let is_import = value.is_some_and(|value| site.bytes(value).starts_with(b"require("));
    let is_constant = site.bytes(*site.ancestors.last()?).starts_with(b"const");
    let kind = if is_constant { "constant" } else { "variable" };
    (is_top_level && !is_import).then(|| site.symbol_named(name, kind))?
}

/// The function in `useCallback(() => {})` and in React's other wrappers that return what they are given.
fn wrapped_function<'a>(site: &Site, call: Node<'a>) -> Option<Node<'a>> {
    let callee = site.bytes(last_property(call.child_by_field_name("function")?));
    let argument = call.child_by_field_name("arguments")?.named_child(0)?;
    (matches!(callee, b"useCallback" | b"memo" | b"forwardRef") && is_function(argument))
        .then_some(argument)
}

/// `close` in `File.prototype.close`.
fn last_property(node: Node) -> Node {
    node.child_by_field_name("property").unwrap_or(node)
}

fn assignment(site: &Site) -> Option<Found> {
    let (target, value) = (site.field("left")?, site.field("right")?);
    let owner = target
        .child_by_field_name("object")
        .map(|object| site.bytes(last_property(object)));
    let kind = if matches!(owner, Some(b"prototype" | b"this")) {
        "method"
    } else {
        "function"
    };
    let own_name = value
        .child_by_field_name("name")
        .filter(|_| site.bytes(target) == b"module.exports");
    bound(site, own_name.unwrap_or(last_property(target)), value, kind)
}

fn default_export(site: &Site) -> Option<Found> {
    let keyword = child_of_kind(site.node, "default")?;
    bound(site, keyword, site.field("value")?, "function")
}

/// A callback or the like that has a name of its own and is bound to no other.
fn named_expression(site: &Site) -> Option<Found> {
    let is_bound = matches!(
        site.ancestor_kind(1),
        "variable_declarator"
            | "assignment_expression"
            | "pair"
            | "field_definition"
            | "public_field_definition"
    );
    site.symbol(if site.node.kind() == "class" {
        "class"
    } else {
        "function"
    })
    .filter(|_| !is_bound)
}

/// `it("title", () => {})`, also as `it.only(…)` and `it.each(rows)(…)`.
fn test(site: &Site) -> Option<Found> {
    let callee = site.bytes(site.field("function")?);
    let first_word = callee.split(|byte| !byte.is_ascii_alphanumeric()).next()?;
    if !TEST_FUNCTIONS.contains(&first_word) {
        return None;
    }
    let arguments = site.field("arguments")?;
    let title = arguments
        .named_child(0)
        .filter(|title| matches!(title.kind(), "string" | "template_string"))?;
    let callback = arguments
        .named_children(&mut arguments.walk())
        .find(|&argument| is_function(argument))?;
    Some(
        site.test(title)?
            .with_body(callback.child_by_field_name("body")),
    )
}
