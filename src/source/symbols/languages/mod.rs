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

use std::ops::Range;
use std::path::Path;

use tree_sitter_language::LanguageFn;

use super::budget::Budget;
use super::hazards;
use super::site::{Found, Site, child_of_kind};

pub struct Language {
    pub name: &'static str,
    /// Extensions, and whole names of files that have none.
    files: &'static [&'static str],
    pub grammar: LanguageFn,
    pub recognise: fn(&Site) -> Option<Found>,
    /// Kinds of node that belong to the one symbol they hold, as `export` does.
    pub wrappers: &'static [&'static str],
    pub simplify: Option<Simplify>,
    pub embedded: Option<Embedded>,
}

/// Prepares a text for the grammar. Gives `None` if it is beyond a limit.
type Simplify = fn(&[u8], &Budget) -> Option<Simplified>;
/// Picks out text that the grammar does not look into, though it may hold declarations.
type Embedded = fn(&Site) -> Option<tree_sitter::Range>;

pub struct Simplified {
    /// As long as the original, with the same line breaks.
    pub text: Vec<u8>,
    /// Where brackets do not pair up.
    pub errors: Vec<Range<usize>>,
}

impl Language {
    const fn new(
        name: &'static str,
        files: &'static [&'static str],
        grammar: LanguageFn,
        recognise: fn(&Site) -> Option<Found>,
    ) -> Self {
        Self {
            name,
            files,
            grammar,
            recognise,
            wrappers: &[],
            simplify: None,
            embedded: None,
        }
    }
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
    let name = path.file_name()?.to_string_lossy();
    let suffix = &name[name.rfind('.').unwrap_or(0)..];
    ALL.iter().find(|language| {
        language
            .files
            .iter()
            .any(|file| file.eq_ignore_ascii_case(suffix))
    })
}
