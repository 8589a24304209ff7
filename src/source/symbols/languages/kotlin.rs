use bstr::ByteSlice;

use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::budget::ParseBudget;
use crate::source::symbols::prepare::blocks::{HintContext, SymbolHint};
use crate::source::symbols::prepare::{PreparedText, blank, comments, nesting, scanner_state};

pub const KOTLIN: LanguageSpec = LanguageSpec {
    symbol_hint: Some(symbol_hint),
    passes: &[
        comments::mask_long_runs,
        mask_annotation_modifier,
        nesting::guard_angles,
        scanner_state::guard_kotlin,
    ],
    ..LanguageSpec::new(
        "Kotlin",
        &[".kt", ".kts"],
        Dialect::Java,
        tree_sitter_kotlin_ng::LANGUAGE,
        recognise,
    )
};

/// After `@Target(CLASS)`, the grammar reads `annotation class A` as an infix call.
fn mask_annotation_modifier(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    let offsets: Vec<_> = prepared.text.find_iter("annotation class ").collect();
    for offset in offsets {
        if prepared.text[..offset].trim_ascii_end().ends_with(b")") {
            blank(&mut prepared.text.to_mut()[offset..offset + "annotation".len()]);
        }
    }
    Some(())
}

/// Must give a hint for everything that `recognise` accepts.
fn symbol_hint(context: &HintContext) -> SymbolHint {
    match (context.previous, context.current) {
        (b":", b"class") => SymbolHint::None,
        (_, b"class" | b"interface" | b"object") => SymbolHint::TypeWithMembers,
        (_, b"fun" | b"typealias") => SymbolHint::Declaration,
        _ => SymbolHint::None,
    }
}

fn recognise(context: &NodeContext) -> Option<Declaration> {
    let with_members = |kind| {
        let body = context.child("class_body");
        let body = body.or_else(|| context.child("enum_class_body"));
        Some(context.symbol(kind)?.with_body(body))
    };
    match context.kind {
        "class_declaration" if context.child("interface").is_some() => with_members("interface"),
        "class_declaration" if context.child("enum_class_body").is_some() => with_members("enum"),
        "class_declaration" | "object_declaration" | "companion_object" => with_members("class"),
        "function_declaration" => function(context),
        "secondary_constructor" => {
            let declaration = context.symbol_named(context.child("constructor")?, "method")?;
            Some(declaration.with_body(context.child("block")))
        }
        "type_alias" => context.symbol_named(context.field("type")?, "type"),
        "property_declaration" => property(context),
        _ => None,
    }
}

fn function(context: &NodeContext) -> Option<Declaration> {
    let body = context.child("function_body");
    let declaration = context.symbol(context.function_or_method())?;
    let declaration = declaration.with_body(body).defined_if(body.is_some());
    // An extension names its receiver before its own name.
    match context.child("user_type") {
        Some(receiver) if receiver.end_byte() < declaration.name_end => {
            Some(declaration.owned_by(context.bytes(receiver)))
        }
        _ => Some(declaration),
    }
}

fn property(context: &NodeContext) -> Option<Declaration> {
    if !matches!(
        context.ancestor_kind(1),
        "source_file" | "class_body" | "enum_class_body"
    ) {
        return None;
    }
    let name = child_of_kind(context.child("variable_declaration")?, "identifier")?;
    match context.child("getter").or_else(|| context.child("setter")) {
        Some(accessor) => Some(
            context
                .symbol_named(name, "property")?
                .with_body(Some(accessor)),
        ),
        None => context.symbol_named(name, "variable"),
    }
}
