use super::{Declaration, Dialect, LanguageSpec, NodeContext};

pub const ELIXIR: LanguageSpec = LanguageSpec {
    local_markers: &["def"],
    doc_attributes: &["@doc ", "@spec ", "@impl ", "@tag "],
    ..LanguageSpec::new(
        "Elixir",
        &[".ex", ".exs"],
        Dialect::Python,
        tree_sitter_elixir::LANGUAGE,
        recognise,
    )
};

/// Every definition is a call of a macro.
fn recognise(context: &NodeContext) -> Option<Declaration> {
    if context.kind != "call" {
        return None;
    }
    let head = context.child("arguments")?.named_child(0)?;
    let named = |kind| {
        let is_guarded = |operator| context.bytes(operator) == b"when";
        let call = match head.child_by_field_name("operator") {
            Some(operator) if is_guarded(operator) => head.child_by_field_name("left")?,
            _ => head,
        };
        let name = call.child_by_field_name("target");
        let name = name.or_else(|| call.child_by_field_name("operator"));
        context.symbol_named(name.unwrap_or(call), kind)
    };
    let declaration = match context.bytes(context.field("target")?) {
        b"defmodule" => context.symbol_named(head, "module")?.named_by_path(),
        b"defprotocol" => context.symbol_named(head, "interface")?.named_by_path(),
        b"defimpl" => context
            .symbol_named(head, "impl")?
            .named_by_path()
            .defined_if(false),
        b"def" | b"defp" | b"defdelegate" | b"defn" | b"defnp" => named("function")?,
        b"defmacro" | b"defmacrop" | b"defguard" | b"defguardp" => named("macro")?,
        b"describe" | b"test" if context.child("do_block").is_some() => context.test(head)?,
        _ => return None,
    };
    Some(match context.child("do_block") {
        Some(body) => declaration.with_body(Some(body)),
        None => declaration.with_body_after(Some(head)),
    })
}
