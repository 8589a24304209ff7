//! C and C++, whose grammars share their node kinds.

use tree_sitter::Node;

use super::{Found, Language, Site};

pub const CPP: Language = Language {
    name: "C++",
    files: &[
        ".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc", ".cppm",
    ],
    grammar: tree_sitter_cpp::LANGUAGE,
    recognise,
    wrappers: &["template_declaration", "friend_declaration", "linkage_specification"],
};

pub const C: Language = Language { name: "C", files: &[".c"], grammar: tree_sitter_c::LANGUAGE, ..CPP };

fn recognise(site: &Site) -> Option<Found> {
    match site.node.kind() {
        "function_definition" => {
            site.symbol_named(declared(site.field("declarator")?).0, site.function_or_method())
        }
        "struct_specifier" if site.field("body").is_some() => site.symbol("struct"),
        "class_specifier" if site.field("body").is_some() => site.symbol("class"),
        "preproc_def" | "preproc_function_def" => site.symbol("macro"),
        _ => None,
    }
}

fn declared(mut node: Node) -> (Node, bool) {
    while let Some(inner) = node.child_by_field_name("declarator").or(node.child_by_field_name("name")) {
        node = inner;
    }
    (node, true)
}
