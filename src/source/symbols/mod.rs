//! The functions, methods and types in a file. `docs/symbols.md` states the rules.

mod budget;
mod collect;
mod ctags;
mod guards;
mod indent_check;
mod languages;
mod lines;
mod node_context;
#[cfg(test)]
mod tests;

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
    /// No grammar covers the file, and Ctags is missing or finds no range in it.
    NoProvider,
    /// The parser gave up or ran out of time, or the text could not safely be given to it.
    ParseError,
}

#[derive(Debug)]
pub struct Parsed {
    /// In source order. A symbol whose range a syntax error puts in doubt is left out.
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
                if inner.is_better_label_than(outer) {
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
    /// Whether this symbol tells a reader more about a line than `outer`, which also holds it.
    /// Variables do not, and neither do one-line closures, macros and aliases.
    fn is_better_label_than(&self, outer: &Symbol) -> bool {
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
    let budget = budget::ParseBudget::new(control);
    let outline = match languages::of(path) {
        Some(language) => {
            collect::outline(language, text, &budget).map_or(Outline::ParseError, Outline::Parsed)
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
    ctags::installed(&budget::ParseBudget::new(&Control::default())).map(|ctags| ctags.version)
}
