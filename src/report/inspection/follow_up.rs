//! A further inspection, in the form in which the reader can ask for it.

use serde_json::Value;

use crate::text::Charset;

pub fn in_encoding(mut call: Value, charset: Charset) -> Value {
    if let Some(label) = charset.label() {
        call["encoding"] = label.into();
    }
    call
}

/// `call` as JSON or, if the caller has a shell command, as that command with a place for each target.
pub fn follow_up(call: &Value, command: Option<&str>) -> String {
    let targets = call["targets"]
        .as_array()
        .map_or(std::slice::from_ref(call), Vec::as_slice);
    let places: Option<Vec<_>> = targets.iter().map(place).collect();
    match command.zip(places) {
        Some((command, places)) => format!("{command} {}", places.join(" ")),
        None => call.to_string(),
    }
}

/// `a.ts:12-40`, quoted for a POSIX shell.
fn place(target: &Value) -> Option<String> {
    let path = target["path"].as_str()?;
    // A leading dash would make it a flag.
    let start = if path.starts_with('-') { "./" } else { "" };
    let place = match (target["line"].as_u64(), target["endLine"].as_u64()) {
        (Some(line), Some(last)) => format!("{start}{path}:{line}-{last}"),
        (Some(line), None) => format!("{start}{path}:{line}"),
        (None, _) => format!("{start}{path}"),
    };
    Some(shlex::try_quote(&place).ok()?.into_owned())
}
