//! C and C++. One grammar reads both, once `simplify` has taken out what needs a preprocessor.

mod head;
mod masked_source;
mod part;
mod simplify;
mod statement;
mod token_stream;
mod tokens;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::prepare::nesting;

pub const CPP: LanguageSpec = LanguageSpec {
    wrappers: &["template_declaration"],
    passes: &[simplify::simplify, nesting::guard_angles],
    ..LanguageSpec::new(
        "C++",
        &[
            ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc",
            ".cppm",
        ],
        Dialect::C,
        tree_sitter_cpp::LANGUAGE,
        recognise,
    )
};

pub const C: LanguageSpec = LanguageSpec {
    name: "C",
    files: &[".c", ".h"],
    ..CPP
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "function_definition" => function(context),
        "declaration" | "field_declaration" => declaration(context),
        "type_definition" => type_definition(context),
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            scoped_symbol(context, context.field("name")?, type_kind(context.node)?)
        }
        "alias_declaration" | "concept_definition" => context.symbol("type"),
        "namespace_definition" => context.symbol("module"),
        "preproc_def" => context.symbol("macro"),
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
    loop {
        let inner = match node.kind() {
            "operator_cast" => None,
            "parenthesized_declarator" => node.named_child(0),
            _ => node
                .child_by_field_name("declarator")
                .or_else(|| node.child_by_field_name("name")),
        };
        match inner {
            Some(inner) => node = inner,
            None => return node,
        }
    }
}

/// A symbol whose name may be written with its owner, as in `Stack<T>::push`.
fn scoped_symbol(
    context: &NodeContext,
    declarator: Node,
    kind: &'static str,
) -> Option<Declaration> {
    let name = bare_name(declarator);
    let declaration = context.symbol_named(name, kind)?;
    let before_name = &context.text[declarator.start_byte()..name.start_byte()];
    match before_name.rsplit_once_str("::") {
        Some((scope, _)) => Some(declaration.owned_by(scope)),
        None => Some(declaration),
    }
}

fn function(context: &NodeContext) -> Option<Declaration> {
    let declarator = context.field("declarator")?;
    let is_qualified = context
        .bytes(declarator)
        .split_str("(")
        .next()?
        .contains_str("::");
    let kind = if is_qualified {
        "method"
    } else {
        context.function_or_method()
    };
    let name = bare_name(declarator);
    let declaration = scoped_symbol(context, declarator, kind)?;
    if name.kind() == "operator_cast" {
        return Some(declaration.renamed(context.bytes(name).split_str("(").next()?));
    }
    let is_macro = kind == "function"
        && context.field("type").is_none()
        && declaration.name == declaration.name.to_uppercase();
    match declarator.child_by_field_name("parameters") {
        Some(arguments) if is_macro => Some(made_by_macro(declaration, context.bytes(arguments))),
        _ => Some(declaration),
    }
}

/// `SYSCALL_DEFINE3(read, …) {` defines `read`, and `TEST(Stack, Pops) {` is a test.
fn made_by_macro(declaration: Declaration, arguments: &[u8]) -> Declaration {
    let arguments = arguments.trim_with(|sign| "()\"".contains(sign));
    if arguments.is_empty() {
        declaration
    } else if declaration.name.contains("TEST") {
        Declaration {
            kind: "test",
            ..declaration
        }
        .renamed(arguments)
        .defined_if(false)
    } else if declaration.name.contains("DEFINE") {
        declaration.renamed(arguments.split_str(",").next().unwrap_or(arguments))
    } else {
        declaration.defined_if(false)
    }
}

fn declaration(context: &NodeContext) -> Option<Declaration> {
    let declarator = context.field("declarator")?;
    if matches!(declarator.kind(), "function_declarator" | "operator_cast") {
        return Some(function(context)?.defined_if(false));
    }
    if context.is_member() || matches!(context.scope, Some("function" | "method" | "test")) {
        return None;
    }
    let specifiers = &context.text[context.node.start_byte()..declarator.start_byte()];
    let has = |keyword: &str| specifiers.fields().any(|word| word == keyword.as_bytes());
    let kind = if has("const") || has("constexpr") {
        "constant"
    } else {
        "variable"
    };
    let declaration = scoped_symbol(context, declarator, kind)?;
    Some(declaration.defined_if(!has("extern")))
}

/// `typedef struct { … } point;` is a struct. With a tag of the same name, that tag is the symbol.
fn type_definition(context: &NodeContext) -> Option<Declaration> {
    let (name, aliased) = (
        bare_name(context.field("declarator")?),
        context.field("type")?,
    );
    let Some(kind) = type_kind(aliased) else {
        return context.symbol_named(name, "type");
    };
    if child_of_kind(aliased, "type_identifier")
        .is_some_and(|tag| context.bytes(tag) == context.bytes(name))
    {
        return None;
    }
    Some(
        context
            .symbol_named(name, kind)?
            .with_body(aliased.child_by_field_name("body")),
    )
}
