//! C and C++. One grammar reads both, once `simplify` has taken out what needs a preprocessor.

mod canvas;
mod code;
mod head;
mod part;
mod simplify;
mod statement;
mod tokens;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::{Found, Language, Site, child_of_kind};

pub const CPP: Language = Language {
    wrappers: &["template_declaration"],
    simplify: Some(simplify::simplify),
    ..Language::new(
        "C++",
        &[
            ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc",
            ".cppm",
        ],
        tree_sitter_cpp::LANGUAGE,
        recognise,
    )
};

pub const C: Language = Language {
    name: "C",
    files: &[".c", ".h"],
    ..CPP
};

fn recognise(site: &Site) -> Option<Found> {
    match site.node.kind() {
        "function_definition" => function(site),
        "declaration" | "field_declaration" => declaration(site),
        "type_definition" => type_definition(site),
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            site.symbol_named(bare_name(site.field("name")?), type_kind(site.node)?)
        }
        "alias_declaration" | "concept_definition" => site.symbol("type"),
        "namespace_definition" => site.symbol("module"),
        "preproc_def" => site.symbol("macro"),
        _ => None,
    }
}

/// `None` unless the node defines a type.
fn type_kind(node: Node) -> Option<&'static str> {
    node.child_by_field_name("body")?;
    ["struct", "class", "union", "enum"]
        .into_iter()
        .find(|kind| node.kind().starts_with(kind))
}

/// `push` in `Stack<T>::push()`.
fn bare_name(mut node: Node) -> Node {
    while node.kind() != "operator_cast"
        && let Some(inner) = (node
            .child_by_field_name("declarator")
            .or(node.child_by_field_name("name")))
        .or_else(|| {
            node.named_child(0)
                .filter(|_| node.kind() == "parenthesized_declarator")
        })
    {
        node = inner;
    }
    node
}

fn function(site: &Site) -> Option<Found> {
    let declarator = site.field("declarator")?;
    let is_qualified = site
        .bytes(declarator)
        .split_str("(")
        .next()?
        .contains_str("::");
    let kind = if is_qualified {
        "method"
    } else {
        site.function_or_method()
    };
    let name = bare_name(declarator);
    let found = site.symbol_named(name, kind)?;
    if name.kind() == "operator_cast" {
        return Some(found.renamed(site.bytes(name).split_str("(").next()?));
    }
    let is_macro = kind == "function"
        && site.field("type").is_none()
        && found.name == found.name.to_uppercase();
    match declarator
        .child_by_field_name("parameters")
        .filter(|_| is_macro)
    {
        Some(arguments) => Some(made_by_macro(found, site.bytes(arguments))),
        None => Some(found),
    }
}

/// `SYSCALL_DEFINE3(read, …) {` defines `read`, and `TEST(Stack, Pops) {` is a test.
fn made_by_macro(found: Found, arguments: &[u8]) -> Found {
    let arguments = arguments.trim_with(|sign| "()\"".contains(sign));
    if arguments.is_empty() {
        found
    } else if found.name.contains("TEST") {
        Found {
            kind: "test",
            ..found
        }
        .renamed(arguments)
        .defined_if(false)
    } else if found.name.contains("DEFINE") {
        found.renamed(arguments.split_str(",").next().unwrap_or(arguments))
    } else {
        found.defined_if(false)
    }
}

fn declaration(site: &Site) -> Option<Found> {
    let declarator = site.field("declarator")?;
    if matches!(declarator.kind(), "function_declarator" | "operator_cast") {
        return Some(function(site)?.defined_if(false));
    }
    let specifiers = &site.text[site.node.start_byte()..declarator.start_byte()];
    let has = |keyword: &str| specifiers.fields().any(|word| word == keyword.as_bytes());
    let kind = if has("const") || has("constexpr") {
        "constant"
    } else {
        "variable"
    };
    let found = site
        .symbol_named(bare_name(declarator), kind)
        .filter(|_| !site.is_member())?;
    Some(found.defined_if(!has("extern")))
}

/// `typedef struct { … } point;` is a struct. With a tag of the same name, that tag is the symbol.
fn type_definition(site: &Site) -> Option<Found> {
    let (name, aliased) = (bare_name(site.field("declarator")?), site.field("type")?);
    let Some(kind) = type_kind(aliased) else {
        return site.symbol_named(name, "type");
    };
    if child_of_kind(aliased, "type_identifier")
        .is_some_and(|tag| site.bytes(tag) == site.bytes(name))
    {
        return None;
    }
    Some(
        site.symbol_named(name, kind)?
            .with_body(aliased.child_by_field_name("body")),
    )
}
