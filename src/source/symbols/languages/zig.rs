use bstr::ByteSlice;

use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::prepare::blocks::{HintContext, SymbolHint};

pub const ZIG: LanguageSpec = LanguageSpec {
    symbol_hint: Some(symbol_hint),
    ..LanguageSpec::new(
        "Zig",
        &[".zig"],
        Dialect::Zig,
        tree_sitter_zig::LANGUAGE,
        recognise,
    )
};

const TYPES: [(&str, &str); 5] = [
    ("struct_declaration", "struct"),
    ("opaque_declaration", "struct"),
    ("union_declaration", "union"),
    ("enum_declaration", "enum"),
    ("error_set_declaration", "enum"),
];

/// Must give a hint for everything that `recognise` accepts.
fn symbol_hint(context: &HintContext) -> SymbolHint {
    match context.current {
        b"struct" | b"opaque" | b"union" | b"enum" => SymbolHint::TypeWithMembers,
        b"{" if context.previous == b"error" => SymbolHint::TypeWithMembers,
        _ => SymbolHint::None,
    }
}

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "function_declaration" => context.symbol_or_prototype(context.function_or_method()),
        "test_declaration" => {
            let title = context
                .child("string")
                .or_else(|| context.child("identifier"));
            Some(context.test(title?)?.with_body(context.child("block")))
        }
        "variable_declaration" => variable(context),
        _ => None,
    }
}

/// A type is a constant too.
fn variable(context: &NodeContext) -> Option<Declaration> {
    let name = context.child("identifier")?;
    for (node_kind, kind) in TYPES {
        if let Some(value) = context.child(node_kind) {
            return Some(
                context
                    .symbol_named(name, kind)?
                    .with_body(child_of_kind(value, "{")),
            );
        }
    }
    let holder = context.ancestor_kind(1);
    let is_field = holder == "source_file" || TYPES.iter().any(|(kind, _)| *kind == holder);
    let value = context
        .node
        .named_children(&mut context.node.walk())
        .last()?;
    let is_alias = matches!(value.kind(), "identifier" | "field_expression")
        || context.bytes(value).starts_with_str("@import");
    match context.child("const") {
        _ if !is_field => None,
        Some(_) => Some(
            context
                .symbol_named(name, "constant")?
                .defined_if(!is_alias),
        ),
        None => context.symbol_named(name, "variable"),
    }
}
