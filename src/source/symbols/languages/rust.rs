use tree_sitter::Node;

use super::{Found, Language, Site};

pub const RUST: Language =
    Language { name: "Rust", files: &[".rs"], grammar: tree_sitter_rust::LANGUAGE, recognise, wrappers: &[] };

fn recognise(site: &Site) -> Option<Found> {
    match site.node.kind() {
        "function_item" | "function_signature_item" => site.symbol_or_prototype(site.function_or_method()),
        "struct_item" => site.symbol("struct"),
        "union_item" => site.symbol("union"),
        "enum_item" => site.symbol("enum"),
        "trait_item" => site.symbol("trait"),
        "type_item" => site.symbol("type"),
        "impl_item" => Some(site.symbol_named(bare_type(site.field("type")?), "impl")?.defined_if(false)),
        "mod_item" => site.symbol_or_prototype("module"),
        "macro_definition" => site.symbol("macro"),
        "const_item" => site.symbol("constant"),
        "static_item" => site.symbol("variable"),
        _ => None,
    }
}

/// `Stack` in `&'a mut crate::Stack<T>`.
fn bare_type(mut node: Node) -> Node {
    while let Some(inner) = ["type", "name", "trait"].iter().find_map(|field| node.child_by_field_name(field))
    {
        node = inner;
    }
    node
}
