use super::{Found, Language, Site, child_of_kind};

pub const CSHARP: Language = Language::new(
    "C#",
    &[".cs", ".csx"],
    tree_sitter_c_sharp::LANGUAGE,
    recognise,
);

fn recognise(site: &Site) -> Option<Found> {
    let property = |name| {
        Some(
            site.symbol_named(name, "property")?
                .with_body(site.field("accessors").or(site.field("value"))),
        )
    };
    match site.node.kind() {
        "namespace_declaration" => site.symbol("module"),
        "class_declaration" | "record_declaration" => site.symbol("class"),
        "struct_declaration" => site.symbol("struct"),
        "union_declaration" => site.symbol("union"),
        "interface_declaration" => site.symbol("interface"),
        "enum_declaration" => site.symbol("enum"),
        "delegate_declaration" => site.symbol("type"),
        "method_declaration" | "constructor_declaration" | "destructor_declaration" => {
            site.symbol_or_prototype("method")
        }
        "local_function_statement" => site.symbol("function"),
        "operator_declaration" => operator(site, "operator"),
        "conversion_operator_declaration" => operator(site, "type"),
        "property_declaration" | "event_declaration" => property(site.field("name")?),
        "indexer_declaration" => property(child_of_kind(site.node, "this")?),
        "field_declaration" => constant(site),
        _ => None,
    }
}

fn operator(site: &Site, field: &str) -> Option<Found> {
    let sign = site.field(field)?;
    Some(
        site.symbol_named(sign, "method")?
            .renamed(&[b"operator ", site.bytes(sign)].concat()),
    )
}

fn constant(site: &Site) -> Option<Found> {
    let has = |modifier: &[u8]| {
        site.node
            .children(&mut site.node.walk())
            .any(|child| site.bytes(child) == modifier)
    };
    if !(has(b"const") || has(b"static") && has(b"readonly")) {
        return None;
    }
    let declarator = child_of_kind(
        child_of_kind(site.node, "variable_declaration")?,
        "variable_declarator",
    )?;
    site.symbol_named(declarator.child_by_field_name("name")?, "constant")
}
