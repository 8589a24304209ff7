use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::prepare::blocks::{HintContext, SymbolHint};

pub const GO: LanguageSpec = LanguageSpec {
    symbol_hint: Some(symbol_hint),
    wrappers: &["type_declaration", "const_declaration", "var_declaration"],
    ..LanguageSpec::new(
        "Go",
        &[".go"],
        Dialect::Go,
        tree_sitter_go::LANGUAGE,
        recognise,
    )
};

/// Must give a hint for everything that `recognise` accepts inside braces.
fn symbol_hint(context: &HintContext) -> SymbolHint {
    match (context.previous, context.current) {
        (b"interface", b"{") => SymbolHint::TypeWithMembers,
        // This is the `x.(type)` of a switch.
        (b"(", b"type") => SymbolHint::None,
        (_, b"type") | (b"=", b"func") => SymbolHint::Declaration,
        _ => SymbolHint::None,
    }
}

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        // One without a body is implemented in assembly, and this is all the definition Go has.
        "function_declaration" => context.symbol("function"),
        "method_declaration" => method(context),
        "method_elem" if context.is_member() => context.symbol_or_prototype("method"),
        "type_spec" | "type_alias" => named_type(context),
        "const_spec" if context.scope.is_none() => context.symbol("constant"),
        "var_spec" if context.scope.is_none() => context.symbol("variable"),
        "short_var_declaration" => closure(context),
        _ => None,
    }
}

fn method(context: &NodeContext) -> Option<Declaration> {
    let declaration = context.symbol("method")?;
    let receiver = child_of_kind(context.field("receiver")?, "parameter_declaration");
    match receiver.and_then(|receiver| receiver.child_by_field_name("type")) {
        Some(owner) => Some(declaration.owned_by(context.bytes(owner))),
        None => Some(declaration),
    }
}

fn named_type(context: &NodeContext) -> Option<Declaration> {
    let definition = context.field("type")?;
    let kind = match definition.kind() {
        "struct_type" => "struct",
        "interface_type" => "interface",
        _ => return context.symbol("type"),
    };
    // The body follows the keyword.
    Some(context.symbol(kind)?.with_body_after(definition.child(0)))
}

fn closure(context: &NodeContext) -> Option<Declaration> {
    let function = context
        .field("right")?
        .named_child(0)
        .filter(|value| value.kind() == "func_literal")?;
    let declaration = context.symbol_named(context.field("left")?.named_child(0)?, "function")?;
    Some(declaration.with_body(function.child_by_field_name("body")))
}
