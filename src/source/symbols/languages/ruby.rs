use tree_sitter::Node;

use super::{Found, Language, Site};

pub const RUBY: Language = Language {
    simplify: Some(super::hazards::guard_ruby),
    ..Language::new(
        "Ruby",
        &[".rb", ".rake", ".gemspec", ".ru", "Rakefile", "Gemfile"],
        tree_sitter_ruby::LANGUAGE,
        recognise,
    )
};

fn recognise(site: &Site) -> Option<Found> {
    let block = |kind, signature| {
        Some(
            site.symbol_named(unscoped(site.field("name")?), kind)?
                .with_body_after(site.field(signature)),
        )
    };
    match site.node.kind() {
        "module" => block("module", "name"),
        "class" => block("class", "superclass"),
        "method" if site.scope.is_none() => block("function", "parameters"),
        "method" | "singleton_method" => block("method", "parameters"),
        "assignment" => {
            let name = unscoped(site.field("left")?);
            site.symbol_named(name, "constant")
                .filter(|_| name.kind() == "constant")
        }
        "call" => test(site),
        _ => None,
    }
}

/// `Base` in `ActiveRecord::Base`.
fn unscoped(name: Node) -> Node {
    name.child_by_field_name("name")
        .filter(|_| name.kind() == "scope_resolution")
        .unwrap_or(name)
}

fn test(site: &Site) -> Option<Found> {
    let block = site.field("block")?;
    let method = site.bytes(site.field("method")?);
    if !matches!(
        method,
        b"describe" | b"context" | b"it" | b"specify" | b"test" | b"feature" | b"scenario"
    ) {
        return None;
    }
    Some(
        site.test(site.field("arguments")?.named_child(0)?)?
            .with_body(Some(block)),
    )
}
