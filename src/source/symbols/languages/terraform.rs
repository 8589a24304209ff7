use super::{Declaration, Dialect, LanguageSpec, NodeContext};
use crate::source::symbols::node_context::tidy_name;

pub const TERRAFORM: LanguageSpec = LanguageSpec::new(
    "Terraform",
    &[".tf", ".tfvars", ".tofu", ".hcl"],
    Dialect::Python,
    tree_sitter_hcl::LANGUAGE,
    recognise,
);

fn recognise(context: &NodeContext) -> Option<Declaration> {
    match context.kind {
        "block" => block(context),
        "attribute" => {
            let holder = context.ancestors.iter().nth_back(1)?;
            let is_local = holder.kind() == "block" && context.bytes(holder.child(0)?) == b"locals";
            if context.scope.is_some() && !is_local {
                return None;
            }
            context.symbol_named(context.child("identifier")?, "key")
        }
        _ => None,
    }
}

/// A block is named as expressions refer to it: `aws_instance.web`, `var.region`, `module.vpc`.
fn block(context: &NodeContext) -> Option<Declaration> {
    let mut cursor = context.node.walk();
    let words: Vec<_> = context
        .node
        .children(&mut cursor)
        .take_while(|child| matches!(child.kind(), "identifier" | "string_lit"))
        .collect();
    let path: Vec<&[u8]> = words
        .iter()
        .filter_map(|&word| match context.bytes(word) {
            b"resource" | b"dynamic" if words.len() > 1 => None,
            b"variable" => Some(&b"var"[..]),
            b"locals" => Some(b"local"),
            [b'"', label @ .., b'"'] => Some(label),
            other => Some(other),
        })
        .collect();
    let (name, qualifiers) = path.split_last()?;
    let declaration = context.symbol_named(*words.last()?, "block")?.renamed(name);
    Some(Declaration {
        qualifiers: qualifiers.iter().map(|word| tidy_name(word)).collect(),
        ..declaration
            .with_body(context.child("block_start"))
            .defined_if(words.len() > 1 && context.scope.is_none())
    })
}
