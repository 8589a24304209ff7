//! The built-in languages. Each has a `recognise` function: a table from node kinds to symbols.

mod c;
mod csharp;
mod dart;
mod elixir;
mod go;
mod java;
mod javascript;
mod kotlin;
mod lua;
mod php;
mod python;
mod ruby;
mod rust;
mod scala;
mod shell;
mod swift;
mod terraform;
mod zig;

use std::path::Path;
use std::sync::OnceLock;

use tree_sitter_language::LanguageFn;

use super::lexer::Dialect;
use super::node_context::{Declaration, NodeContext, child_of_kind};
use super::prepare::TextPass;
use super::prepare::blocks::{HintContext, SymbolHint};

pub use javascript::{TSX, TYPESCRIPT};
pub use python::PYTHON;

pub struct LanguageSpec {
    pub name: &'static str,
    /// Extensions, and whole names of files that have none.
    files: &'static [&'static str],
    pub dialect: Dialect,
    pub grammar: LanguageFn,
    pub recognise: fn(&NodeContext) -> Option<Declaration>,
    /// Kinds of node that belong to the one symbol they hold, as `export` does.
    pub wrappers: &'static [&'static str],
    /// Tells which blocks may hold a symbol. If it is given, the others are emptied before parsing.
    pub symbol_hint: Option<fn(&HintContext) -> SymbolHint>,
    /// What else is done to the text before the grammar reads it, in order.
    pub passes: &'static [TextPass],
    /// Inside a function, every symbol has one of these in its text, so the walk skips nodes that
    /// have none. If the list is empty, it skips nothing.
    pub local_markers: &'static [&'static str],
    /// How the attributes start that document the declaration below them, as comments do.
    pub doc_attributes: &'static [&'static str],
    pub embedded: Option<FindEmbedded>,
}

/// Picks out text that the grammar does not look into, though it may hold declarations.
type FindEmbedded = fn(&NodeContext) -> Option<tree_sitter::Range>;

impl LanguageSpec {
    const fn new(
        name: &'static str,
        files: &'static [&'static str],
        dialect: Dialect,
        grammar: LanguageFn,
        recognise: fn(&NodeContext) -> Option<Declaration>,
    ) -> Self {
        Self {
            name,
            files,
            dialect,
            grammar,
            recognise,
            wrappers: &[],
            symbol_hint: None,
            passes: &[],
            local_markers: &[],
            doc_attributes: &[],
            embedded: None,
        }
    }

    /// The name of each kind of node in the grammar, by its id.
    pub fn kind_names(&self) -> &'static [String] {
        static NAMES: [OnceLock<Vec<String>>; ALL.len()] = [const { OnceLock::new() }; _];
        let index = ALL.iter().position(|language| language.name == self.name);
        NAMES[index.expect("every language is in ALL")].get_or_init(|| {
            let grammar = tree_sitter::Language::from(self.grammar);
            let ids = (0..=u16::MAX).take(grammar.node_kind_count());
            ids.map(|id| grammar.node_kind_for_id(id).unwrap_or_default().to_owned())
                .collect()
        })
    }
}

pub static ALL: [LanguageSpec; 21] = [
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
    kotlin::KOTLIN,
    swift::SWIFT,
    scala::SCALA,
    dart::DART,
    elixir::ELIXIR,
    lua::LUA,
    zig::ZIG,
    shell::SHELL,
    terraform::TERRAFORM,
];

pub fn of(path: &Path) -> Option<&'static LanguageSpec> {
    ALL.iter()
        .find(|language| is_named_as(path, language.files))
}

/// Whether `files` has the path's extension, or its whole name if it has no extension.
pub fn is_named_as(path: &Path, files: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let suffix = &name[memchr::memrchr(b'.', name).unwrap_or(0)..];
    files
        .iter()
        .any(|file| file.as_bytes().eq_ignore_ascii_case(suffix))
}
