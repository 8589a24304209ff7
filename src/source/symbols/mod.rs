//! The functions, methods and types in a file. `docs/symbols.md` states the rules.

mod budget;
mod ctags;
mod hazards;
mod languages;
mod lines;
mod proof;
mod site;
#[cfg(test)]
mod tests;
mod walk;

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::control::Control;
use crate::error::Result;

/// Lines are 1-based, inclusive, and counted by `\n` only.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// The bare name, as a search would spell it: `Close`, not `(*File).Close`.
    pub name: String,
    pub kind: Cow<'static, str>,
    /// The first line of the attached comment, or else `start_line`.
    pub doc_line: usize,
    /// Includes decorators, attributes, `template<>` and `export`.
    pub start_line: usize,
    pub name_line: usize,
    /// The line on which the body opens.
    pub signature_end_line: usize,
    pub end_line: usize,
    /// Nesting among symbols, from 0.
    pub depth: usize,
    /// False for what only declares or extends the name, such as a prototype or an `impl` block.
    pub is_definition: bool,
}

#[derive(Debug)]
pub enum Outline {
    Parsed(Parsed),
    NoProvider,
    /// The parser gave up, ran out of its budget, or could not safely be given the text.
    ParseError,
}

#[derive(Debug)]
pub struct Parsed {
    /// In source order. Holds only symbols whose range is proven.
    pub symbols: Vec<Symbol>,
    errors: Vec<RangeInclusive<usize>>,
}

impl Parsed {
    /// The innermost function, method or type around `line`, or else the constant or variable there.
    pub fn enclosing(&self, line: usize) -> Option<&Symbol> {
        self.symbols
            .iter()
            .filter(|symbol| {
                (symbol.doc_line..=symbol.end_line).contains(&line) && symbol.kind != "module"
            })
            .reduce(|outer, inner| {
                if inner.says_more_than(outer) {
                    inner
                } else {
                    outer
                }
            })
    }

    /// Whether a syntax error may have cost `line` its symbol.
    pub fn has_error_at(&self, line: usize) -> bool {
        self.errors.iter().any(|lines| lines.contains(&line))
    }
}

impl Symbol {
    fn says_more_than(&self, outer: &Symbol) -> bool {
        let is_detail = is_callable(&outer.kind)
            || outer.start_line == outer.end_line
            || matches!(&*self.kind, "macro" | "type");
        let is_one_line = self.start_line == self.end_line;
        self.depth > outer.depth
            && !matches!(&*self.kind, "constant" | "variable")
            && !(is_one_line && is_detail)
    }
}

fn is_callable(kind: &str) -> bool {
    matches!(kind, "function" | "method" | "property" | "test")
}

/// Finds the symbols in `text`. `path` only names the language. Fails only if `control` does.
pub fn outline(path: &Path, text: &[u8], control: &Control) -> Result<Outline> {
    let budget = budget::Budget::new(control);
    let outline = match languages::of(path) {
        Some(language) => {
            walk::outline(language, text, &budget).map_or(Outline::ParseError, Outline::Parsed)
        }
        None => ctags::outline(path, text, &budget),
    };
    control.check().map(|()| outline)
}

/// Whether a built-in grammar covers the file.
pub fn has_parser(path: &Path) -> bool {
    languages::of(path).is_some()
}

/// The languages that have a built-in grammar.
pub fn languages() -> Vec<&'static str> {
    languages::ALL
        .iter()
        .map(|language| language.name)
        .collect()
}

/// The version of the Universal Ctags that other languages go to, if a usable one is on `PATH`.
pub fn ctags_version() -> Option<String> {
    ctags::installed(&budget::Budget::new(&Control::default())).map(|ctags| ctags.version)
}
