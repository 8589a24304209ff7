use tree_sitter::Node;

use super::{Declaration, Dialect, LanguageSpec, NodeContext};
use crate::source::symbols::prepare::scanner_state;

pub const RUBY: LanguageSpec = LanguageSpec {
    passes: &[scanner_state::guard_ruby],
    ..LanguageSpec::new(
        "Ruby",
        &[".rb", ".rake", ".gemspec", ".ru", "Rakefile", "Gemfile"],
        Dialect::Ruby,
        tree_sitter_ruby::LANGUAGE,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    let block = |kind, signature| {
        let declaration = scoped_symbol(context, context.field("name")?, kind)?;
        Some(declaration.with_body_after(context.field(signature)))
    };
    match context.kind {
        "module" => block("module", "name"),
        "class" => block("class", "superclass"),
        "method" if context.scope.is_none() => block("function", "parameters"),
        "method" => block("method", "parameters"),
        "singleton_method" => {
            let declaration = block("method", "parameters")?;
            match context.bytes(context.field("object")?) {
                b"self" => Some(declaration),
                object => Some(declaration.owned_by(object)),
            }
        }
        "assignment" => {
            let name = context.field("left")?;
            if unscoped(name).kind() != "constant" {
                return None;
            }
            scoped_symbol(context, name, "constant")
        }
        "call" => test(context),
        _ => None,
    }
}

/// A symbol whose name may be written with its owner, as in `Billing::Order`.
fn scoped_symbol(context: &NodeContext, name: Node, kind: &'static str) -> Option<Declaration> {
    let declaration = context.symbol_named(unscoped(name), kind)?;
    match name.child_by_field_name("scope") {
        Some(scope) => Some(declaration.owned_by(context.bytes(scope))),
        None => Some(declaration),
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
