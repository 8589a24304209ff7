use tree_sitter::{Node, Range};

use super::{Found, Language, Site, child_of_kind};

pub const RUST: Language = Language {
    embedded: Some(macro_items),
    ..Language::new("Rust", &[".rs"], tree_sitter_rust::LANGUAGE, recognise)
};

fn recognise(site: &Site) -> Option<Found> {
    match site.node.kind() {
        "function_item" | "function_signature_item" => {
            site.symbol_or_prototype(site.function_or_method())
        }
        "struct_item" => site.symbol("struct"),
        "union_item" => site.symbol("union"),
        "enum_item" => site.symbol("enum"),
        "trait_item" => site.symbol("trait"),
        "type_item" => site.symbol("type"),
        "impl_item" => Some(
            site.symbol_named(bare_type(site.field("type")?), "impl")?
                .defined_if(false),
        ),
        "mod_item" => site.symbol_or_prototype("module"),
        "macro_definition" => site.symbol("macro"),
        "const_item" => site.symbol("constant"),
        "static_item" => site.symbol("variable"),
        _ => None,
    }
}

/// The inside of the braces of `cfg_net! { pub struct Socket; }`. In a function, a macro's items are only templates.
fn macro_items(site: &Site) -> Option<Range> {
    if site.node.kind() != "macro_invocation" || matches!(site.scope, Some("function" | "method")) {
        return None;
    }
    let tokens = child_of_kind(site.node, "token_tree")?;
    let (opener, closer) = (tokens.child(0)?, tokens.child(tokens.child_count() - 1)?);
    (opener.kind() == "{").then(|| Range {
        start_byte: opener.end_byte(),
        start_point: opener.end_position(),
        end_byte: closer.start_byte(),
        end_point: closer.start_position(),
    })
}

/// `Stack` in `&'a mut crate::Stack<T>`.
fn bare_type(mut node: Node) -> Node {
    while let Some(inner) = ["type", "name", "trait"]
        .iter()
        .find_map(|field| node.child_by_field_name(field))
    {
        node = inner;
    }
    node
}
