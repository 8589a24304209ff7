//! Files whose outline needs no grammar of their own: documents, data, and files that hold scripts.

mod component;
mod json;
mod key_tree;
mod markdown;
mod notebook;
mod toml;
mod yaml;

use std::path::Path;

use super::Parsed;
use super::budget::ParseBudget;
use super::languages::is_named_as;

pub struct Format {
    pub name: &'static str,
    /// Extensions, and whole names of files that have none.
    files: &'static [&'static str],
    /// Returns `None` if the text is beyond a limit.
    pub outline: fn(&[u8], &ParseBudget) -> Option<Parsed>,
}

pub static ALL: [Format; 8] = [
    Format {
        name: "Vue",
        files: &[".vue"],
        outline: component::outline,
    },
    Format {
        name: "Svelte",
        files: &[".svelte"],
        outline: component::outline,
    },
    Format {
        name: "Astro",
        files: &[".astro"],
        outline: component::outline,
    },
    Format {
        name: "Markdown",
        files: &[".md", ".markdown", ".mdx"],
        outline: markdown::outline,
    },
    Format {
        name: "YAML",
        files: &[".yaml", ".yml"],
        outline: yaml::outline,
    },
    Format {
        name: "TOML",
        files: &[".toml", "Pipfile"],
        outline: toml::outline,
    },
    Format {
        name: "JSON",
        files: &[".json", ".jsonc", ".json5"],
        outline: json::outline,
    },
    Format {
        name: "Jupyter",
        files: &[".ipynb"],
        outline: notebook::outline,
    },
];

pub fn of(path: &Path) -> Option<&'static Format> {
    ALL.iter().find(|format| is_named_as(path, format.files))
}
