//! A symbol as a reply shows it.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::ParsedFile;
use super::symbols::{Parsed, Symbol};
use crate::api::SymbolRange;
use crate::matches::FileMatches;

const MAX_COMMENT_LINES: usize = 20;
const LONG_FUNCTION_LINES: usize = 130;
/// How much of a long function is shown.
const BEGINNING_LINES: usize = 100;

/// One symbol, with the text that it is in.
#[derive(Clone)]
pub struct FileSymbol {
    /// As results show it.
    pub path: String,
    pub real: PathBuf,
    pub file: Arc<ParsedFile>,
    pub symbol: Symbol,
    /// Present if only these lines of it are to be shown.
    pub part: Option<RangeInclusive<usize>>,
}

impl FileSymbol {
    pub fn new(matches: &FileMatches, file: &Arc<ParsedFile>, symbol: &Symbol) -> Self {
        Self {
            path: matches.path.clone(),
            real: matches.real.clone(),
            file: file.clone(),
            symbol: symbol.clone(),
            part: None,
        }
    }

    /// The same symbol, of which only so many lines on each side of this one are to be shown.
    pub fn part_around(&self, line: usize, reach: usize) -> Self {
        let first = line.saturating_sub(reach).max(self.symbol.doc_line);
        Self {
            part: Some(first..=self.symbol.end_line.min(line + reach)),
            ..self.clone()
        }
    }

    pub fn range(&self) -> SymbolRange {
        detailed_range(self.file.parsed(), &self.symbol)
    }

    /// The lines that a search shows of it: the comment above unless that is long, and all of its own
    /// unless it is a long function.
    pub fn lines(&self) -> RangeInclusive<usize> {
        let Symbol {
            doc_line,
            start_line,
            end_line,
            ..
        } = self.symbol;
        if let Some(part) = &self.part {
            return part.clone();
        }
        let first = if start_line - doc_line > MAX_COMMENT_LINES {
            start_line
        } else {
            doc_line
        };
        let is_long = self.symbol.is_function() && end_line - start_line > LONG_FUNCTION_LINES;
        let last = if is_long {
            start_line + BEGINNING_LINES
        } else {
            end_line
        };
        first..=last.min(self.file.source.last_line())
    }
}

impl From<&Symbol> for SymbolRange {
    fn from(symbol: &Symbol) -> Self {
        let Symbol {
            name,
            kind,
            start_line,
            end_line,
            ..
        } = symbol;
        Self {
            name: name.clone(),
            kind: kind.to_string(),
            start_line: *start_line,
            end_line: *end_line,
            qualified_name: None,
            signature: None,
        }
    }
}

/// With the symbol's whole chain and its signature.
pub fn detailed_range(parsed: &Parsed, symbol: &Symbol) -> SymbolRange {
    SymbolRange {
        qualified_name: Some(parsed.qualified_name(symbol)),
        signature: Some(symbol.signature.clone()),
        ..symbol.into()
    }
}
