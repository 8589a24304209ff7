use super::{Found, Language, Site, child_of_kind};

pub const PYTHON: Language = Language {
    wrappers: &["decorated_definition"],
    simplify: Some(super::hazards::guard_python),
    ..Language::new(
        "Python",
        &[".py", ".pyi", ".pyw"],
        tree_sitter_python::LANGUAGE,
        recognise,
    )
};

fn recognise(site: &Site) -> Option<Found> {
    let block = |kind| {
        Some(
            site.symbol(kind)?
                .with_body_after(child_of_kind(site.node, ":")),
        )
    };
    match site.node.kind() {
        "function_definition" => block(site.function_or_method()),
        "class_definition" => block("class"),
        "type_alias_statement" => {
            let name = site.field("left")?.named_child(0)?;
            site.symbol_named(name.named_child(0).unwrap_or(name), "type")
        }
        "assignment" => assignment(site),
        _ => None,
    }
}

fn assignment(site: &Site) -> Option<Found> {
    let name = site
        .field("left")
        .filter(|left| left.kind() == "identifier")?;
    if site
        .field("right")
        .is_some_and(|value| value.kind() == "lambda")
    {
        return site.symbol_named(name, site.function_or_method());
    }
    let is_constant = !site.bytes(name).iter().any(u8::is_ascii_lowercase);
    match site.scope {
        None | Some("class") if is_constant => site.symbol_named(name, "constant"),
        None => site.symbol_named(name, "variable"),
        _ => None,
    }
}
