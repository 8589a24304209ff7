use super::{Found, Language, Site};

pub const GO: Language = Language {
    wrappers: &["type_declaration", "const_declaration", "var_declaration"],
    ..Language::new("Go", &[".go"], tree_sitter_go::LANGUAGE, recognise)
};

fn recognise(site: &Site) -> Option<Found> {
    match site.node.kind() {
        // One without a body is implemented in assembly, and this is all the definition Go has.
        "function_declaration" => site.symbol("function"),
        "method_declaration" => site.symbol("method"),
        "method_elem" if site.is_member() => site.symbol_or_prototype("method"),
        "type_spec" | "type_alias" => site.symbol(match site.field("type")?.kind() {
            "struct_type" => "struct",
            "interface_type" => "interface",
            _ => "type",
        }),
        "const_spec" if site.scope.is_none() => site.symbol("constant"),
        "var_spec" if site.scope.is_none() => site.symbol("variable"),
        "short_var_declaration" => closure(site),
        _ => None,
    }
}

fn closure(site: &Site) -> Option<Found> {
    let function = site
        .field("right")?
        .named_child(0)
        .filter(|value| value.kind() == "func_literal")?;
    let found = site.symbol_named(site.field("left")?.named_child(0)?, "function")?;
    Some(found.with_body(function.child_by_field_name("body")))
}
