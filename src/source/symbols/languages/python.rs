use super::{Declaration, LanguageSpec, NodeContext, child_of_kind};

pub const PYTHON: LanguageSpec = LanguageSpec {
    wrappers: &["decorated_definition"],
    prepare: Some(super::guards::guard_python),
    ..LanguageSpec::new(
        "Python",
        &[".py", ".pyi", ".pyw"],
        tree_sitter_python::LANGUAGE,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    let block = |kind| {
        Some(
            context
                .symbol(kind)?
                .with_body_after(child_of_kind(context.node, ":")),
        )
    };
    match context.node.kind() {
        "function_definition" => block(context.function_or_method()),
        "class_definition" => block("class"),
        "type_alias_statement" => {
            let name = context.field("left")?.named_child(0)?;
            context.symbol_named(name.named_child(0).unwrap_or(name), "type")
        }
        "assignment" => assignment(context),
        _ => None,
    }
}

fn assignment(context: &NodeContext) -> Option<Declaration> {
    let name = context
        .field("left")
        .filter(|left| left.kind() == "identifier")?;
    if context
        .field("right")
        .is_some_and(|value| value.kind() == "lambda")
    {
        return context.symbol_named(name, context.function_or_method());
    }
    let is_constant = !context.bytes(name).iter().any(u8::is_ascii_lowercase);
    match context.scope {
        None | Some("class") if is_constant => context.symbol_named(name, "constant"),
        None => context.symbol_named(name, "variable"),
        _ => None,
    }
}
