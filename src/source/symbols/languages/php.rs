use super::{Declaration, LanguageSpec, NodeContext};

pub const PHP: LanguageSpec = LanguageSpec {
    wrappers: &["const_declaration"],
    ..LanguageSpec::new(
        "PHP",
        &[".php", ".phtml"],
        tree_sitter_php::LANGUAGE_PHP,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.node.kind() {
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
