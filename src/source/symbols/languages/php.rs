use super::{Declaration, Dialect, LanguageSpec, NodeContext};
use crate::source::symbols::prepare::comments;

pub const PHP: LanguageSpec = LanguageSpec {
    passes: &[comments::mask_long_runs],
    wrappers: &["const_declaration"],
    ..LanguageSpec::new(
        "PHP",
        &[".php", ".phtml"],
        Dialect::Php,
        tree_sitter_php::LANGUAGE_PHP,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "namespace_definition" if context.field("body").is_some() => context.symbol("module"),
        "class_declaration" => context.symbol("class"),
        "interface_declaration" => context.symbol("interface"),
        "trait_declaration" => context.symbol("trait"),
        "enum_declaration" => context.symbol("enum"),
        "function_definition" => context.symbol("function"),
        "method_declaration" => context.symbol_or_prototype("method"),
        "const_element" => context.symbol_named(context.node.named_child(0)?, "constant"),
        _ => None,
    }
}
