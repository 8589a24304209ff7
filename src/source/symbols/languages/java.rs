use super::{Found, Language, Site, child_of_kind};

pub const JAVA: Language = Language::new("Java", &[".java"], tree_sitter_java::LANGUAGE, recognise);

fn recognise(site: &Site) -> Option<Found> {
    match site.node.kind() {
        "class_declaration" | "record_declaration" => site.symbol("class"),
        "interface_declaration" | "annotation_type_declaration" => site.symbol("interface"),
        "enum_declaration" => site.symbol("enum"),
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => site.symbol_or_prototype("method"),
        "constant_declaration" => constant(site),
        "field_declaration" => {
            let modifiers = child_of_kind(site.node, "modifiers")?;
            child_of_kind(modifiers, "static")
                .and(child_of_kind(modifiers, "final"))
                .and_then(|_| constant(site))
        }
        _ => None,
    }
}

fn constant(site: &Site) -> Option<Found> {
    site.symbol_named(
        site.field("declarator")?.child_by_field_name("name")?,
        "constant",
    )
}
