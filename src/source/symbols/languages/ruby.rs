use tree_sitter::Node;

use super::{Declaration, LanguageSpec, NodeContext};

pub const RUBY: LanguageSpec = LanguageSpec {
    prepare: Some(super::guards::guard_ruby),
    ..LanguageSpec::new(
        "Ruby",
        &[".rb", ".rake", ".gemspec", ".ru", "Rakefile", "Gemfile"],
        tree_sitter_ruby::LANGUAGE,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    let block = |kind, signature| {
        Some(
            context
                .symbol_named(unscoped(context.field("name")?), kind)?
                .with_body_after(context.field(signature)),
        )
    };
    match context.node.kind() {
        "module" => block("module", "name"),
        "class" => block("class", "superclass"),
        "method" if context.scope.is_none() => block("function", "parameters"),
        "method" | "singleton_method" => block("method", "parameters"),
        "assignment" => {
            let name = unscoped(context.field("left")?);
            if name.kind() != "constant" {
                return None;
            }
            context.symbol_named(name, "constant")
        }
        "call" => test(context),
        _ => None,
    }
}

/// `Base` in `ActiveRecord::Base`.
fn unscoped(name: Node) -> Node {
    match name.kind() {
        "scope_resolution" => name.child_by_field_name("name").unwrap_or(name),
        _ => name,
    }
}

fn test(context: &NodeContext) -> Option<Declaration> {
    let block = context.field("block")?;
    let method = context.bytes(context.field("method")?);
    if !matches!(
        method,
        b"describe" | b"context" | b"it" | b"specify" | b"test" | b"feature" | b"scenario"
    ) {
        return None;
    }
    Some(
        context
            .test(context.field("arguments")?.named_child(0)?)?
            .with_body(Some(block)),
    )
}
