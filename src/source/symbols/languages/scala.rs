use super::{Declaration, Dialect, LanguageSpec, NodeContext};
use crate::source::symbols::prepare::comments;

pub const SCALA: LanguageSpec = LanguageSpec {
    passes: &[comments::mask_long_runs],
    ..LanguageSpec::new(
        "Scala",
        &[".scala", ".sc", ".sbt"],
        Dialect::Java,
        tree_sitter_scala::LANGUAGE,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    let is_field = || {
        matches!(
            context.ancestor_kind(1),
            "compilation_unit" | "template_body" | "enum_body"
        )
    };
    match context.kind {
        "package_object" => context.symbol("module"),
        "class_definition" | "object_definition" => context.symbol("class"),
        "trait_definition" => context.symbol("trait"),
        "enum_definition" => context.symbol("enum"),
        "function_definition" | "function_declaration" => {
            context.symbol_or_prototype(context.function_or_method())
        }
        "type_definition" => context.symbol("type"),
        "given_definition" => context.symbol("constant"),
        "val_definition" | "var_definition" if is_field() => {
            let name = context.field("pattern")?;
            context.symbol_named(
                Some(name).filter(|name| name.kind() == "identifier")?,
                "variable",
            )
        }
        _ => None,
    }
}
