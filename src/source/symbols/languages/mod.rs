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

use super::budget::ParseBudget;
use super::guards;
use super::node_context::{Declaration, NodeContext, child_of_kind};

pub struct LanguageSpec {
    pub name: &'static str,
    /// Extensions, and whole names of files that have none.
    files: &'static [&'static str],
    pub grammar: LanguageFn,
    pub recognise: fn(&NodeContext) -> Option<Declaration>,
    /// Kinds of node that belong to the one symbol they hold, as `export` does.
    pub wrappers: &'static [&'static str],
    pub prepare: Option<PrepareText>,
    pub embedded: Option<FindEmbedded>,
}

/// Prepares a text for the grammar. Gives `None` if it is beyond a limit.
type PrepareText = fn(&[u8], &ParseBudget) -> Option<PreparedText>;
/// Picks out text that the grammar does not look into, though it may hold declarations.
type FindEmbedded = fn(&NodeContext) -> Option<tree_sitter::Range>;

pub struct PreparedText {
    /// As long as the original, with the same line breaks.
    pub text: Vec<u8>,
    /// Where brackets do not pair up.
    pub errors: Vec<Range<usize>>,
}

impl LanguageSpec {
    const fn new(
        name: &'static str,
        files: &'static [&'static str],
        grammar: LanguageFn,
        recognise: fn(&NodeContext) -> Option<Declaration>,
    ) -> Self {
        Self {
            name,
            files,
            grammar,
            recognise,
            wrappers: &[],
            prepare: None,
            embedded: None,
        }
    }
}

pub static ALL: [LanguageSpec; 12] = [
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

pub fn of(path: &Path) -> Option<&'static LanguageSpec> {
    let name = path.file_name()?.to_string_lossy();
    let suffix = &name[name.rfind('.').unwrap_or(0)..];
    ALL.iter().find(|language| {
        language
            .files
            .iter()
            .any(|file| file.eq_ignore_ascii_case(suffix))
    })
}
