use tree_sitter::Node;

use super::{Declaration, Dialect, LanguageSpec, NodeContext};

pub const LUA: LanguageSpec = LanguageSpec {
    wrappers: &["variable_declaration"],
    local_markers: &["function"],
    ..LanguageSpec::new(
        "Lua",
        &[".lua"],
        Dialect::Lua,
        tree_sitter_lua::LANGUAGE,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "function_declaration" => function(context, context.field("name")?, context.node),
        "field" => function(context, context.field("name")?, context.field("value")?),
        "assignment_statement" => {
            let name = context.child("variable_list")?.named_child(0)?;
            let value = context.child("expression_list")?.named_child(0)?;
            function(context, name, value).or_else(|| variable(context, name, value))
        }
        "function_call" => context.test_call("name", &["describe", "it"]),
        _ => None,
    }
}

fn function(context: &NodeContext, name: Node, function: Node) -> Option<Declaration> {
    let parameters = function.child_by_field_name("parameters")?;
    Some(member(context, name, "function")?.with_body_after(Some(parameters)))
}

/// A variable of the file, unless it only names an import or something that is defined elsewhere.
fn variable(context: &NodeContext, name: Node, value: Node) -> Option<Declaration> {
    let is_top_level = context.ancestor_kind(1) == "chunk" || context.ancestor_kind(2) == "chunk";
    let is_alias = matches!(value.kind(), "identifier" | "dot_index_expression")
        || context.bytes(value).starts_with(b"require");
    if !is_top_level || is_alias {
        return None;
    }
    member(context, name, "variable")
}

/// A symbol whose name may be written with its table, as in `M.open` and `File:close`.
fn member(context: &NodeContext, name: Node, kind: &'static str) -> Option<Declaration> {
    let Some(table) = name.child_by_field_name("table") else {
        return context.symbol_named(name, kind);
    };
    let declaration = match name.child_by_field_name("method") {
        Some(method) => context.symbol_named(method, "method"),
        None => context.symbol_named(name.child_by_field_name("field")?, kind),
    };
    Some(declaration?.owned_by(context.bytes(table)))
}
