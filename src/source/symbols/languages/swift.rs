use super::{Declaration, Dialect, LanguageSpec, NodeContext};
use crate::source::symbols::prepare::blocks::{HintContext, SymbolHint};
use crate::source::symbols::prepare::{comments, nesting};

pub const SWIFT: LanguageSpec = LanguageSpec {
    symbol_hint: Some(symbol_hint),
    passes: &[comments::mask_long_runs, nesting::guard_angles],
    ..LanguageSpec::new(
        "Swift",
        &[".swift"],
        Dialect::Java,
        tree_sitter_swift::LANGUAGE,
        recognise,
    )
};

/// Must give a hint for everything that `recognise` accepts.
fn symbol_hint(context: &HintContext) -> SymbolHint {
    match (context.previous, context.current) {
        (b".", _) => SymbolHint::None,
        (_, b"class" | b"struct" | b"enum" | b"actor" | b"protocol" | b"extension") => {
            SymbolHint::TypeWithMembers
        }
        // The grammar needs to see an observer, to know that the block is not a closure.
        (_, b"func" | b"typealias" | b"willSet" | b"didSet") => SymbolHint::Declaration,
        _ => SymbolHint::None,
    }
}

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "class_declaration" => match context.field("declaration_kind")?.kind() {
            "struct" => context.symbol("struct"),
            "enum" => context.symbol("enum"),
            "extension" => Some(context.symbol("impl")?.named_by_path().defined_if(false)),
            _ => context.symbol("class"),
        },
        "protocol_declaration" => context.symbol("interface"),
        "function_declaration" | "protocol_function_declaration" | "init_declaration" => {
            context.symbol_or_prototype(context.function_or_method())
        }
        "deinit_declaration" => context.symbol_named(context.child("deinit")?, "method"),
        "subscript_declaration" => {
            let declaration = context.symbol_named(context.child("subscript")?, "method")?;
            Some(declaration.with_body(context.child("computed_property")))
        }
        "typealias_declaration" | "associatedtype_declaration" => context.symbol("type"),
        "macro_declaration" => context.symbol_named(context.child("simple_identifier")?, "macro"),
        "property_declaration" | "protocol_property_declaration" => property(context),
        _ => None,
    }
}

fn property(context: &NodeContext) -> Option<Declaration> {
    if !matches!(
        context.ancestor_kind(1),
        "source_file" | "class_body" | "enum_class_body" | "protocol_body"
    ) {
        return None;
    }
    let name = context
        .field("name")?
        .child_by_field_name("bound_identifier")?;
    let body = context.field("computed_value");
    match body.or_else(|| context.child("willset_didset_block")) {
        Some(body) => Some(
            context
                .symbol_named(name, "property")?
                .with_body(Some(body)),
        ),
        None => context.symbol_named(name, "variable"),
    }
}
