use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::prepare::blocks::{HintContext, SymbolHint};
use crate::source::symbols::prepare::nesting;

pub const JAVA: LanguageSpec = LanguageSpec {
    symbol_hint: Some(symbol_hint),
    passes: &[nesting::guard_angles],
    ..LanguageSpec::new(
        "Java",
        &[".java"],
        Dialect::Java,
        tree_sitter_java::LANGUAGE,
        recognise,
    )
};

/// Must give a hint for everything that `recognise` accepts.
fn symbol_hint(context: &HintContext) -> SymbolHint {
    match (context.previous, context.current) {
        (b".", _) => SymbolHint::None,
        (_, b"class" | b"interface" | b"enum" | b"record") => SymbolHint::TypeWithMembers,
        (_, b"static" | b"throws") => SymbolHint::Declaration,
        // A method of an anonymous class has no keyword.
        (b")", b"{") => match context.last_callee {
            b"if" | b"for" | b"while" | b"switch" | b"try" | b"catch" | b"synchronized" => {
                SymbolHint::None
            }
            _ => SymbolHint::Declaration,
        },
        _ => SymbolHint::None,
    }
}

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "class_declaration" | "record_declaration" => context.symbol("class"),
        "interface_declaration" | "annotation_type_declaration" => context.symbol("interface"),
        "enum_declaration" => context.symbol("enum"),
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => context.symbol_or_prototype("method"),
        "constant_declaration" => constant(context),
        "field_declaration" => {
            let modifiers = child_of_kind(context.node, "modifiers")?;
            let has = |modifier| child_of_kind(modifiers, modifier).is_some();
            if has("static") && has("final") {
                constant(context)
            } else {
                None
            }
        }
        _ => None,
    }
}

fn constant(context: &NodeContext) -> Option<Declaration> {
    context.symbol_named(
        context.field("declarator")?.child_by_field_name("name")?,
        "constant",
    )
}
