//! The built-in languages. Each has a `recognise` function: a table from node kinds to symbols.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod php;
mod python;
mod ruby;
mod rust;

use std::path::Path;

use tree_sitter_language::LanguageFn;

use super::site::{Found, Site};

pub struct Language {
    pub name: &'static str,
    /// Extensions, and whole names of files that have none.
    files: &'static [&'static str],
    pub grammar: LanguageFn,
    pub recognise: fn(&Site) -> Option<Found>,
    /// Kinds of node that belong to the one symbol they hold, as `export` does.
    pub wrappers: &'static [&'static str],
}

pub static ALL: [Language; 12] = [
    javascript::TYPESCRIPT,
    javascript::TSX,
    javascript::JAVASCRIPT,
    python::PYTHON,
    rust::RUST,
    go::GO,
    java::JAVA,
    c::C,
    c::CPP,
    csharp::CSHARP,
    ruby::RUBY,
    php::PHP,
];

pub fn of(path: &Path) -> Option<&'static Language> {
    let key = path.extension().or(path.file_name())?.to_str()?;
    let is_extension = path.extension().is_some();
    let matches = |file: &&str| match file.strip_prefix('.') {
        Some(extension) => is_extension && extension.eq_ignore_ascii_case(key),
        None => !is_extension && *file == key,
    };
    ALL.iter().find(|language| language.files.iter().any(matches))
}
