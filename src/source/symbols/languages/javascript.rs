//! JavaScript and TypeScript, whose grammars share their node kinds.

use tree_sitter::Node;

use super::{Declaration, Dialect, LanguageSpec, NodeContext, child_of_kind};
use crate::source::symbols::prepare::blocks::{HintContext, SymbolHint};
use crate::source::symbols::prepare::{comments, import_types, nesting};

pub const JAVASCRIPT: LanguageSpec = LanguageSpec {
    symbol_hint: Some(symbol_hint),
    passes: &[comments::mask_long_runs],
    local_markers: &["{", "=>", "type ", "function"],
    wrappers: &[
        "export_statement",
        "ambient_declaration",
        "lexical_declaration",
        "variable_declaration",
        "expression_statement",
    ],
    ..LanguageSpec::new(
        "JavaScript",
        &[".js", ".jsx", ".mjs", ".cjs"],
        Dialect::JavaScript,
        tree_sitter_javascript::LANGUAGE,
        recognise,
    )
};

pub const TYPESCRIPT: LanguageSpec = LanguageSpec {
    name: "TypeScript",
    files: &[".ts", ".mts", ".cts"],
    grammar: tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
    passes: &[
        import_types::mask,
        comments::mask_long_runs,
        nesting::guard_angles,
    ],
    ..JAVASCRIPT
};

pub const TSX: LanguageSpec = LanguageSpec {
    name: "TSX",
    files: &[".tsx"],
    grammar: tree_sitter_typescript::LANGUAGE_TSX,
    ..TYPESCRIPT
};

const TEST_FUNCTIONS: [&[u8]; 5] = [b"describe", b"suite", b"context", b"it", b"test"];

/// Must give a hint for everything that `recognise` accepts.
fn symbol_hint(context: &HintContext) -> SymbolHint {
    match (context.previous, context.current) {
        (b".", _) | (b"type", b":" | b"," | b"." | b"=" | b")") => SymbolHint::None,
        (_, b"class" | b"interface" | b"namespace" | b"module" | b"global") | (b"type", _) => {
            SymbolHint::TypeWithMembers
        }
        (_, b"function" | b"enum") | (b"=", b">") => SymbolHint::Declaration,
        // A method has no keyword.
        (b")", b"{" | b":") => match context.last_callee {
            b"if" | b"for" | b"while" | b"switch" => SymbolHint::None,
            _ => SymbolHint::Declaration,
        },
        _ => SymbolHint::None,
    }
}

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            context.symbol_or_prototype("function")
        }
        "method_definition" | "method_signature" | "abstract_method_signature" => Some(
            member(context, context.field("name")?, "method")?
                .defined_if(context.field("body").is_some()),
        ),
        "class_declaration" | "abstract_class_declaration" => context.symbol("class"),
        "interface_declaration" => context.symbol("interface"),
        "enum_declaration" => context.symbol("enum"),
        "type_alias_declaration" => context.symbol("type"),
        "internal_module" | "module" => member(context, context.field("name")?, "module"),
        "variable_declarator" => variable(context),
        "public_field_definition" => bound(
            context,
            context.field("name")?,
            context.field("value")?,
            "method",
        ),
        "field_definition" => bound(
            context,
            context.field("property")?,
            context.field("value")?,
            "method",
        ),
        "pair" => bound(
            context,
            context.field("key")?,
            context.field("value")?,
            "method",
        ),
        "assignment_expression" => assignment(context),
        "export_statement" => default_export(context),
        "call_expression" => test(context),
        "function_expression" | "generator_function" | "class" => named_expression(context),
        _ => None,
    }
}

fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}

/// A symbol whose name may be in quotes.
fn member(context: &NodeContext, name: Node, kind: &'static str) -> Option<Declaration> {
    let unquoted = match name.kind() {
        "string" => name.named_child(0)?,
        _ => name,
    };
    let declaration = context.symbol_named(unquoted, kind)?;
    match prototype_owner(context) {
        Some(class) => Some(declaration.owned_by(class)),
        None => Some(declaration),
    }
}

/// `File`, for a member of the object in `File.prototype = { … }`.
fn prototype_owner<'a>(context: &NodeContext<'a>) -> Option<&'a [u8]> {
    let [.., assignment, object] = context.ancestors else {
        return None;
    };
    if object.kind() != "object" {
        return None;
    }
    context
        .bytes(assignment.child_by_field_name("left")?)
        .strip_suffix(b".prototype")
}

/// A function or class that takes its name from what it is bound to.
fn bound(
    context: &NodeContext,
    name: Node,
    mut value: Node,
    function_kind: &'static str,
) -> Option<Declaration> {
    while matches!(
        value.kind(),
        "parenthesized_expression" | "as_expression" | "satisfies_expression"
    ) {
        value = value.named_child(0)?;
    }
    let kind = if value.kind() == "class" {
        "class"
    } else if is_function(value) {
        function_kind
    } else {
        return None;
    };
    Some(member(context, name, kind)?.with_body(value.child_by_field_name("body")))
}

fn variable(context: &NodeContext) -> Option<Declaration> {
    let name = context
        .field("name")
        .filter(|name| name.kind() == "identifier")?;
    let value = context.field("value");
    if let Some(declaration) = value.and_then(|value| bound(context, name, value, "function")) {
        return Some(declaration);
    }
    if let Some(function) = value.and_then(|value| wrapped_function(context, value)) {
        return bound(context, name, function, "function");
    }
    let is_top_level = matches!(
        context.ancestor_kind(2),
        "program" | "export_statement" | "ambient_declaration"
    ) || context.scope == Some("module");
    let is_import = value.is_some_and(|value| context.bytes(value).starts_with(b"require("));
    let is_constant = context
        .bytes(*context.ancestors.last()?)
        .starts_with(b"const");
    let kind = if is_constant { "constant" } else { "variable" };
    if !is_top_level || is_import {
        return None;
    }
    context.symbol_named(name, kind)
}

/// The function in `useCallback(() => {})` and in React's other wrappers that return what they are given.
fn wrapped_function<'a>(context: &NodeContext, call: Node<'a>) -> Option<Node<'a>> {
    let callee = context.bytes(last_property(call.child_by_field_name("function")?));
    let argument = call.child_by_field_name("arguments")?.named_child(0)?;
    (matches!(callee, b"useCallback" | b"memo" | b"forwardRef") && is_function(argument))
        .then_some(argument)
}

/// `close` in `File.prototype.close`.
fn last_property(node: Node) -> Node {
    node.child_by_field_name("property").unwrap_or(node)
}

fn assignment(context: &NodeContext) -> Option<Declaration> {
    let (target, value) = (context.field("left")?, context.field("right")?);
    let object = target.child_by_field_name("object");
    let holder = object.map_or(&b""[..], |object| context.bytes(last_property(object)));
    let kind = match holder {
        b"prototype" | b"this" => "method",
        _ => "function",
    };
    let name = match value.child_by_field_name("name") {
        Some(own_name) if context.bytes(target) == b"module.exports" => own_name,
        _ => last_property(target),
    };
    let declaration = bound(context, name, value, kind)?;
    let path = object.map_or(&b""[..], |object| context.bytes(object));
    Some(match path.strip_suffix(b".prototype") {
        Some(class) => declaration.owned_by(class),
        // By custom only a class has a capital, so `File.open = …` is a static member.
        None if holder.first().is_some_and(u8::is_ascii_uppercase) => declaration.owned_by(path),
        None => declaration.qualified_by(path),
    })
}

fn default_export(context: &NodeContext) -> Option<Declaration> {
    let keyword = child_of_kind(context.node, "default")?;
    bound(context, keyword, context.field("value")?, "function")
}

/// A callback or the like that has a name of its own and is bound to no other.
fn named_expression(context: &NodeContext) -> Option<Declaration> {
    let is_bound = matches!(
        context.ancestor_kind(1),
        "variable_declarator"
            | "assignment_expression"
            | "pair"
            | "field_definition"
            | "public_field_definition"
    );
    if is_bound {
        return None;
    }
    match context.kind {
        "class" => context.symbol("class"),
        _ => context.symbol("function"),
    }
}

/// `it("title", () => {})`, also as `it.only(…)` and `it.each(rows)(…)`.
fn test(context: &NodeContext) -> Option<Declaration> {
    let callee = context.bytes(context.field("function")?);
    let first_word = callee.split(|byte| !byte.is_ascii_alphanumeric()).next()?;
    if !TEST_FUNCTIONS.contains(&first_word) {
        return None;
    }
    let arguments = context.field("arguments")?;
    let title = arguments
        .named_child(0)
        .filter(|title| matches!(title.kind(), "string" | "template_string"))?;
    let callback = arguments
        .named_children(&mut arguments.walk())
        .find(|&argument| is_function(argument))?;
    Some(
        context
            .test(title)?
            .with_body(callback.child_by_field_name("body")),
    )
}
