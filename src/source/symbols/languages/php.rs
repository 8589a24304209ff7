use super::{Found, Language, Site};

pub const PHP: Language = Language {
    wrappers: &["const_declaration"],
    ..Language::new(
        "PHP",
        &[".php", ".phtml"],
        tree_sitter_php::LANGUAGE_PHP,
        recognise,
    )
};

fn recognise(site: &Site) -> Option<Found> {
    match site.node.kind() {
        "namespace_definition" if site.field("body").is_some() => site.symbol("module"),
        "class_declaration" => site.symbol("class"),
        "interface_declaration" => site.symbol("interface"),
        "trait_declaration" => site.symbol("trait"),
        "enum_declaration" => site.symbol("enum"),
        "function_definition" => site.symbol("function"),
        "method_declaration" => site.symbol_or_prototype("method"),
        "const_element" => site.symbol_named(site.node.named_child(0)?, "constant"),
        _ => None,
    }
}
