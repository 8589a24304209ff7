use super::{Declaration, LanguageSpec, NodeContext, child_of_kind};

pub const JAVA: LanguageSpec =
    LanguageSpec::new("Java", &[".java"], tree_sitter_java::LANGUAGE, recognise);

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.node.kind() {
        "class_declaration" | "record_declaration" => context.symbol("class"),
        "interface_declaration" | "annotation_type_declaration" => context.symbol("interface"),
        "enum_declaration" => context.symbol("enum"),
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => context.symbol_or_prototype("method"),
        "constant_declaration" => constant(context),
        "field_declaration" => {
            let modifiers = child_of_kind(context.node, "modifiers")?;
            let has = |modifier| child_of_kind(modifiers, modifier).is_some();
            if has("static") && has("final") {
                constant(context)
            } else {
                None
            }
        }
        _ => None,
    }
}

fn constant(context: &NodeContext) -> Option<Declaration> {
    context.symbol_named(
        context.field("declarator")?.child_by_field_name("name")?,
        "constant",
    )
}
