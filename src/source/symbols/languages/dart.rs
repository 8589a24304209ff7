use tree_sitter::Node;

use super::{Declaration, Dialect, LanguageSpec, NodeContext};
use crate::source::symbols::prepare::nesting;

pub const DART: LanguageSpec = LanguageSpec {
    passes: &[nesting::guard_angles],
    wrappers: &[
        "static_final_declaration_list",
        "initialized_identifier_list",
        "top_level_variable_declaration",
        "declaration",
        "member_declaration",
    ],
    ..LanguageSpec::new(
        "Dart",
        &[".dart"],
        Dialect::Dart,
        tree_sitter_dart::LANGUAGE,
        recognise,
    )
};

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "class_declaration" => context.symbol("class"),
        "extension_type_declaration" => Some(context.symbol("class")?.named_by_path()),
        "mixin_declaration" => context.symbol("trait"),
        "enum_declaration" => context.symbol("enum"),
        "extension_declaration" => context.symbol("class"),
        "type_alias" => context.symbol_named(context.child("type_identifier")?, "type"),
        "function_declaration"
        | "getter_declaration"
        | "setter_declaration"
        | "external_function_declaration"
        | "local_function_declaration"
        | "declaration" => function(context, signature_in(context.node)?),
        "method_declaration" => function(context, signature_in(context.field("signature")?)?),
        "static_final_declaration" => context.symbol("constant"),
        "initialized_identifier"
            if context.ancestor_kind(2) == "top_level_variable_declaration" =>
        {
            context.symbol_named(context.child("identifier")?, "variable")
        }
        "call_expression" => context.test_call("function", &["group", "test", "testWidgets"]),
        _ => None,
    }
}

fn signature_in(node: Node) -> Option<Node> {
    node.named_children(&mut node.walk())
        .find(|child| child.kind().ends_with("_signature"))
}

fn function(context: &NodeContext, signature: Node) -> Option<Declaration> {
    // A named constructor has its class's name first.
    let name = signature
        .children_by_field_name("name", &mut signature.walk())
        .last()
        .or_else(|| signature.child_by_field_name("operator"))?;
    let body = context.child("function_body");
    let is_constructor = signature.kind().ends_with("constructor_signature");
    let declaration = context.symbol_named(name, context.function_or_method())?;
    Some(
        declaration
            .with_body(body)
            .defined_if(body.is_some() || is_constructor),
    )
}
