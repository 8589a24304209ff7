use bstr::ByteSlice;

use super::{Declaration, Dialect, LanguageSpec, NodeContext};
use crate::source::symbols::prepare::shell;

pub const SHELL: LanguageSpec = LanguageSpec {
    passes: &[shell::mask_heredocs, shell::mask_non_ascii],
    wrappers: &["declaration_command"],
    ..LanguageSpec::new(
        "Shell",
        &[".sh", ".bash", ".ksh", ".bashrc", ".bash_profile"],
        Dialect::Python,
        tree_sitter_bash::LANGUAGE,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match (
        context.kind,
        context.ancestor_kind(1),
        context.ancestor_kind(2),
    ) {
        ("function_definition", ..) => function(context),
        ("variable_assignment", "program", _)
        | ("variable_assignment", "declaration_command", "program") => context.symbol("variable"),
        _ => None,
    }
}

/// By convention, `deploy::run` is `run` in the package `deploy`.
fn function(context: &NodeContext) -> Option<Declaration> {
    let declaration = context.symbol("function")?;
    match context.bytes(context.field("name")?).rsplit_once_str("::") {
        Some((package, name)) if !name.is_empty() => {
            Some(declaration.renamed(name).owned_by(package))
        }
        _ => Some(declaration),
    }
}
