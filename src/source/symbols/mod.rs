//! The functions, methods and types in a file. `docs/symbols.md` states the rules.

mod budget;
mod collect;
mod ctags;
mod enclosing;
mod focus;
mod formats;
mod indent_check;
mod inferred;
mod languages;
mod lexer;
mod lines;
mod literals;
mod names;
mod node_context;
mod parse;
mod preambles;
mod prepare;
mod signature;
#[cfg(test)]
mod tests;
mod unparsed;

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use crate::control::Control;
use crate::error::Result;
use crate::notebook;
use crate::text::Charset;
use budget::ParseBudget;
pub use focus::focused;
pub use inferred::INFERRED;

/// How long `outline` may take for one file.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);
/// No file is parsed faster than this, so a larger one is not begun.
const MAX_BYTES_PER_MICROSECOND: u128 = 200;

/// The most keys, sections, cells or inferred blocks in one file, and how deep they may nest.
const MAX_SYMBOLS: usize = 100_000;
const MAX_DEPTH: usize = 100;

/// Lines are 1-based, inclusive, and counted by `\n` only.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// The bare name, as a search would spell it: `Close`, not `(*File).Close`.
    pub name: String,
    pub kind: Cow<'static, str>,
    /// The declaration's head on one line, without decorators, comments or body. A long one is cut.
    pub signature: String,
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
    /// The index in `Parsed::symbols` of the symbol directly around this one.
    pub parent: Option<usize>,
    /// The bare name of the type that this is a member of. That is the type around it, or the one
    /// that its declaration names, as in `func (f *File) Close()` and `void Stack<T>::push()`.
    pub owner: Option<String>,
    /// Every name that the declaration qualifies this one with, such as `a` and `B` in `a::B::f`.
    qualifiers: Vec<String>,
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

impl Outline {
    pub fn parsed(&self) -> Option<&Parsed> {
        match self {
            Self::Parsed(parsed) => Some(parsed),
            Self::NoProvider | Self::ParseError => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Parsed {
    /// In source order. A symbol whose range a syntax error puts in doubt is left out.
    pub symbols: Vec<Symbol>,
    /// The blocks that the layout suggests, if there are lines that the parser cannot speak for.
    pub inferred: Vec<Symbol>,
    errors: Vec<RangeInclusive<usize>>,
    /// Whether the parser passes over parts of a sound file, as it does a component's template.
    has_gaps: bool,
    /// The parts of the package or namespace that the whole file is declared to be in.
    package: Vec<String>,
}

impl Parsed {
    /// What an outline lists: the symbols, or else the inferred blocks.
    pub fn listed(&self) -> &[Symbol] {
        if self.symbols.is_empty() {
            &self.inferred
        } else {
            &self.symbols
        }
    }

    pub fn is_sound(&self) -> bool {
        self.errors.is_empty()
    }

    /// Whether a syntax error may have cost `line` its symbol.
    pub fn has_error_at(&self, line: usize) -> bool {
        self.errors.iter().any(|lines| lines.contains(&line))
    }

    /// The lines where a syntax error may have cost a symbol. The ranges are in order, and neither
    /// overlap nor touch. A sound file has none.
    pub fn unparsed_lines(&self) -> Vec<RangeInclusive<usize>> {
        self.errors.clone()
    }

    /// About how much memory this holds.
    pub fn heap_bytes(&self) -> usize {
        let symbol_bytes = |symbol: &Symbol| {
            let names = symbol.owner.iter().chain(&symbol.qualifiers);
            let name_bytes: usize = names.map(|name| size_of::<String>() + name.len()).sum();
            size_of::<Symbol>() + symbol.name.len() + symbol.signature.len() + name_bytes
        };
        self.symbols
            .iter()
            .chain(&self.inferred)
            .map(symbol_bytes)
            .sum::<usize>()
            + size_of_val(&self.errors[..])
    }
}

impl Symbol {
    /// Whether `other` is nested in this one.
    pub fn contains(&self, other: &Self) -> bool {
        other.depth > self.depth && (self.start_line..=self.end_line).contains(&other.name_line)
    }

    pub fn is_function(&self) -> bool {
        matches!(&*self.kind, "function" | "method")
    }

    pub fn is_inferred(&self) -> bool {
        self.kind == INFERRED
    }

    /// Whether it is named by a dotted path of keys.
    pub fn is_key(&self) -> bool {
        matches!(&*self.kind, "key" | "table" | "block")
    }

    /// A definition at the top of a file, that is all on one line.
    fn on_line(
        name: String,
        kind: impl Into<Cow<'static, str>>,
        signature: String,
        line: usize,
    ) -> Self {
        Self {
            name,
            kind: kind.into(),
            signature,
            doc_line: line,
            start_line: line,
            name_line: line,
            signature_end_line: line,
            end_line: line,
            depth: 0,
            parent: None,
            owner: None,
            qualifiers: Vec::new(),
            is_definition: true,
        }
    }
}

fn is_callable(kind: &str) -> bool {
    matches!(kind, "function" | "method" | "property" | "test")
}

fn has_members(kind: &str) -> bool {
    matches!(
        kind,
        "class" | "struct" | "union" | "enum" | "interface" | "trait" | "impl"
    )
}

/// Finds the symbols in `text`. `path` only names the language. Fails only if `control` does.
pub fn outline(path: &Path, text: &[u8], control: &Control) -> Result<Outline> {
    let outline = outline_within(path, text, TIME_LIMIT, control);
    control.check()?;
    Ok(outline)
}

/// As `outline`, but gives `Outline::ParseError` once `time` has passed or `control` has failed.
pub fn outline_within(path: &Path, text: &[u8], time: Duration, control: &Control) -> Outline {
    if text.len() as u128 > time.as_micros() * MAX_BYTES_PER_MICROSECOND {
        return Outline::ParseError;
    }
    let budget = ParseBudget::within(time, control);
    let parsed = match (languages::of(path), formats::of(path)) {
        (Some(language), _) => parse::outline(language, text, &budget),
        (None, Some(format)) => (format.outline)(text, &budget),
        (None, None) => match ctags::outline(path, text, &budget) {
            Outline::Parsed(parsed) => Some(Parsed {
                has_gaps: true,
                ..parsed
            }),
            failure => return failure,
        },
    };
    let Some(mut parsed) = parsed else {
        return Outline::ParseError;
    };
    // A notebook's layout is that of its JSON.
    let is_notebook = notebook::applies(path.as_os_str(), Charset::default());
    if !is_notebook && (parsed.has_gaps || !parsed.errors.is_empty()) {
        parsed.inferred = inferred::blocks(text, &budget).unwrap_or_default();
    }
    Outline::Parsed(parsed)
}

/// The outline that the layout of `text` alone suggests. Gives `Outline::ParseError` once `time` has passed.
pub fn infer_within(text: &[u8], time: Duration, control: &Control) -> Outline {
    match inferred::blocks(text, &ParseBudget::within(time, control)) {
        Some(inferred) => Outline::Parsed(Parsed {
            inferred,
            has_gaps: true,
            ..Parsed::default()
        }),
        None => Outline::ParseError,
    }
}

/// Whether a built-in parser covers the file.
pub fn has_parser(path: &Path) -> bool {
    languages::of(path).is_some() || formats::of(path).is_some()
}

/// Whether the file's symbols are keys, which no line's look tells from other text.
pub fn has_keys(path: &Path) -> bool {
    let name = formats::of(path).map(|format| format.name);
    let name = name.or_else(|| Some(languages::of(path)?.name));
    matches!(name, Some("YAML" | "TOML" | "JSON" | "Terraform"))
}

/// The languages that have a built-in parser.
pub fn languages() -> Vec<&'static str> {
    let languages = languages::ALL.iter().map(|language| language.name);
    languages
        .chain(formats::ALL.iter().map(|format| format.name))
        .collect()
}

/// The version of the Universal Ctags that other languages go to, if a usable one is on `PATH`.
pub fn ctags_version() -> Option<String> {
    ctags::installed(&ParseBudget::new(&Control::default())).map(|ctags| ctags.version)
}
