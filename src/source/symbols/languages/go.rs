use super::{Declaration, LanguageSpec, NodeContext};

pub const GO: LanguageSpec = LanguageSpec {
    wrappers: &["type_declaration", "const_declaration", "var_declaration"],
    ..LanguageSpec::new("Go", &[".go"], tree_sitter_go::LANGUAGE, recognise)
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.node.kind() {
        // One without a body is implemented in assembly, and this is all the definition Go has.
        "function_declaration" => context.symbol("function"),
        "method_declaration" => context.symbol("method"),
        "method_elem" if context.is_member() => context.symbol_or_prototype("method"),
        "type_spec" | "type_alias" => context.symbol(match context.field("type")?.kind() {
            "struct_type" => "struct",
            "interface_type" => "interface",
            _ => "type",
        }),
        "const_spec" if context.scope.is_none() => context.symbol("constant"),
        "var_spec" if context.scope.is_none() => context.symbol("variable"),
        "short_var_declaration" => closure(context),
        _ => None,
    }
}

fn closure(context: &NodeContext) -> Option<Declaration> {
    let function = context
        .field("right")?
        .named_child(0)
        .filter(|value| value.kind() == "func_literal")?;
    let declaration = context.symbol_named(context.field("left")?.named_child(0)?, "function")?;
    Some(declaration.with_body(function.child_by_field_name("body")))
}
