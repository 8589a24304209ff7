use tree_sitter::{Node, Range};

use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::prepare::blocks::{HintContext, SymbolHint};

pub const RUST: LanguageSpec = LanguageSpec {
    symbol_hint: Some(symbol_hint),
    embedded: Some(macro_items),
    ..LanguageSpec::new(
        "Rust",
        &[".rs"],
        Dialect::Rust,
        tree_sitter_rust::LANGUAGE,
        recognise,
    )
};

/// Must give a hint for everything that `recognise` accepts.
fn symbol_hint(context: &HintContext) -> SymbolHint {
    match context.current {
        b"fn" | b"struct" | b"union" | b"enum" | b"trait" | b"type" | b"impl" | b"mod"
        | b"macro_rules" | b"const" | b"static" => SymbolHint::Declaration,
        _ => SymbolHint::None,
    }
}

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "function_item" | "function_signature_item" => {
            context.symbol_or_prototype(context.function_or_method())
        }
        "struct_item" => context.symbol("struct"),
        "union_item" => context.symbol("union"),
        "enum_item" => context.symbol("enum"),
        "trait_item" => context.symbol("trait"),
        "type_item" => context.symbol("type"),
        "impl_item" => implementation(context),
        "mod_item" => context.symbol_or_prototype("module"),
        "macro_definition" => context.symbol("macro"),
        "const_item" => context.symbol("constant"),
        "static_item" => context.symbol("variable"),
        _ => None,
    }
}

fn implementation(context: &NodeContext) -> Option<Declaration> {
    let name = bare_type(context.field("type")?);
    let declaration = context.symbol_named(name, "impl")?.defined_if(false);
    match context.field("trait") {
        Some(implemented) => Some(declaration.qualified_by(context.bytes(implemented))),
        None => Some(declaration),
    }
}

/// The inside of the braces of `cfg_net! { pub struct Socket; }`. A macro call in a
/// function is skipped, because there its items are usually templates, as in `quote!`.
fn macro_items(context: &NodeContext) -> Option<Range> {
    if context.kind != "macro_invocation" || matches!(context.scope, Some("function" | "method")) {
        return None;
    }
    let tokens = child_of_kind(context.node, "token_tree")?;
    let (opener, closer) = (tokens.child(0)?, tokens.child(tokens.child_count() - 1)?);
    (opener.kind() == "{").then(|| Range {
        start_byte: opener.end_byte(),
        start_point: opener.end_position(),
        end_byte: closer.start_byte(),
        end_point: closer.start_position(),
    })
}

/// `Stack` in `&'a mut crate::Stack<T>`.
fn bare_type(mut node: Node) -> Node {
    while let Some(inner) = ["type", "name", "trait"]
        .iter()
        .find_map(|field| node.child_by_field_name(field))
    {
        node = inner;
    }
    node
}
