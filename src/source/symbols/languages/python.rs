use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::prepare::{comments, python_bodies, scanner_state};

pub const PYTHON: LanguageSpec = LanguageSpec {
    wrappers: &["decorated_definition"],
    passes: &[
        scanner_state::guard_python,
        python_bodies::mask_without_symbols,
        comments::mask_long_runs,
    ],

    ..LanguageSpec::new(
        "Python",
        &[".py", ".pyi", ".pyw"],
        Dialect::Python,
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
    match context.kind {
        "function_definition" => block(context.function_or_method()),
        "class_definition" => block("class"),
        "type_alias_statement" => {
            let name = context.field("left")?.named_child(0)?;
            match name.kind() {
                "identifier" => context.symbol_named(name, "type"),
                "generic_type" => context.symbol_named(name.named_child(0)?, "type"),
                // The grammar also reads `type(x).y = 1` as an alias.
                _ => None,
            }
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
