//! The `type` option: ripgrep's file types, long names and bare extensions.

use std::ffi::OsStr;
use std::sync::LazyLock;

use ignore::types::{FileTypeDef, TypesBuilder};

use super::glob_set::UnicodeGlobSet;
use crate::error::{Code, Result};

static RIPGREP_TYPES: LazyLock<Vec<FileTypeDef>> =
    LazyLock::new(|| TypesBuilder::new().add_defaults().definitions());

/// Whether the file's name is that of one of ripgrep's types.
pub fn is_known_type(name: &OsStr) -> bool {
    static ALL: LazyLock<Option<UnicodeGlobSet>> =
        LazyLock::new(|| UnicodeGlobSet::new(&all_globs(), false).ok());
    ALL.as_ref()
        .is_some_and(|all| all.is_match(name.as_encoded_bytes()))
}

fn all_globs() -> Vec<String> {
    RIPGREP_TYPES
        .iter()
        .flat_map(FileTypeDef::globs)
        .cloned()
        .collect()
}

pub fn globs(name: &str) -> Result<Vec<String>> {
    let lowercase = name.to_lowercase();
    let known = match lowercase.as_str() {
        "all" => return Ok(all_globs()),
        "javascript" | "node" => "js",
        "golang" => "go",
        "c++" => "cpp",
        "c#" => "csharp",
        "shell" | "bash" => "sh",
        "yml" => "yaml",
        "text" => "txt",
        "terraform" => "tf",
        "dockerfile" => "docker",
        "makefile" => "make",
        "objective-c" => "objc",
        "powershell" => "ps",
        other => other,
    };
    if let Some(definition) = RIPGREP_TYPES
        .iter()
        .find(|definition| definition.name() == known)
    {
        return Ok(definition.globs().to_vec());
    }
    let extension = name.trim_start_matches(['*', '.']);
    if extension.is_empty()
        || !extension
            .chars()
            .all(|letter| letter.is_alphanumeric() || "._+-".contains(letter))
    {
        return Err(Code::InvalidRequest.because(format!(
            "type {name:?} is no language or extension. Use one such as \"ts\" or \"python\", or a glob."
        )));
    }
    Ok(vec![format!("*.{extension}")])
}
