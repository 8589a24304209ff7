use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::prepare::nesting;

pub const CSHARP: LanguageSpec = LanguageSpec {
    passes: &[nesting::guard_angles],
    ..LanguageSpec::new(
        "C#",
        &[".cs", ".csx"],
        Dialect::CSharp,
        tree_sitter_c_sharp::LANGUAGE,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    let property = |name| {
        Some(
            context
                .symbol_named(name, "property")?
                .with_body(context.field("accessors").or(context.field("value"))),
        )
    };
    match context.kind {
        "namespace_declaration" => context.symbol("module"),
        "class_declaration" | "record_declaration" => context.symbol("class"),
        "struct_declaration" => context.symbol("struct"),
        "union_declaration" => context.symbol("union"),
        "interface_declaration" => context.symbol("interface"),
        "enum_declaration" => context.symbol("enum"),
        "delegate_declaration" => context.symbol("type"),
        "method_declaration" | "constructor_declaration" | "destructor_declaration" => {
            context.symbol_or_prototype("method")
        }
        "local_function_statement" => context.symbol("function"),
        "operator_declaration" => operator(context, "operator"),
        "conversion_operator_declaration" => operator(context, "type"),
        "property_declaration" | "event_declaration" => property(context.field("name")?),
        "indexer_declaration" => property(child_of_kind(context.node, "this")?),
        "field_declaration" => constant(context),
        _ => None,
    }
}

fn operator(context: &NodeContext, field: &str) -> Option<Declaration> {
    let sign = context.field(field)?;
    Some(
        context
            .symbol_named(sign, "method")?
            .renamed(&[b"operator ", context.bytes(sign)].concat()),
    )
}

fn constant(context: &NodeContext) -> Option<Declaration> {
    let has = |modifier: &[u8]| {
        context
            .node
            .children(&mut context.node.walk())
            .any(|child| context.bytes(child) == modifier)
    };
    if !(has(b"const") || has(b"static") && has(b"readonly")) {
        return None;
    }
    let declarator = child_of_kind(
        child_of_kind(context.node, "variable_declaration")?,
        "variable_declarator",
    )?;
    context.symbol_named(declarator.child_by_field_name("name")?, "constant")
}
