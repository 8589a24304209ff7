//! What to show for each target of an inspection: a symbol, a window of lines, or an outline.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::symbols::{Outline, Symbol};
use super::{ReadOptions, Source, Unavailable, outline};
use crate::api::{Structure, SymbolRange};
use crate::control::Control;
use crate::error::Result;
use crate::matches::{FileMatches, Line};
use crate::request::Focus;
use crate::text::Charset;

/// Lines on each side of a target that has no symbol.
const WINDOW: usize = 15;
/// No more lines than this fit in a reply.
const MAX_LINES: usize = 8192;

pub struct Subject<'a> {
    pub path: String,
    /// Or why the target cannot be looked up.
    pub real: std::result::Result<&'a Path, String>,
    pub focus: Focus,
    /// For a target that is a match: its number, file and line.
    pub matched: Option<(usize, &'a FileMatches, &'a Line)>,
}

pub enum Finding {
    Code {
        source: Arc<Source>,
        lines: RangeInclusive<usize>,
        symbol: Option<Symbol>,
    },
    Symbols(Arc<Outline>),
    Failure(String),
}

pub struct Examined<'a> {
    pub subject: Subject<'a>,
    pub structure: Structure,
    pub finding: Finding,
}

/// The lines that are shown where there is no symbol.
fn window_of(focus: Focus) -> RangeInclusive<usize> {
    match focus {
        Focus::Line(line) => line.saturating_sub(WINDOW).max(1)..=line + WINDOW,
        Focus::Lines(first, last) => first..=last.min(first + MAX_LINES),
        Focus::Outline => 1..=2 * WINDOW,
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
        }
    }
}

/// Reads each file once, however many targets it has.
pub fn examine<'a>(
    subjects: Vec<Subject<'a>>,
    charset: Charset,
    control: &Control,
) -> Result<Vec<Examined<'a>>> {
    let mut sources: Vec<std::result::Result<Arc<Source>, Unavailable>> = Vec::new();
    for subject in &subjects {
        let same_file = || {
            subjects
                .iter()
                .enumerate()
                .filter(|(_, other)| other.real == subject.real)
        };
        let source = same_file()
            .find_map(|(earlier, _)| sources.get(earlier).cloned())
            .unwrap_or_else(|| {
                let wanted: Vec<_> = same_file()
                    .map(|(_, other)| window_of(other.focus))
                    .collect();
                let real = subject.real.clone().map_err(Unavailable::Unreadable)?;
                let searched = subject.matched.map(|(_, file, _)| file);
                let options = ReadOptions {
                    searched,
                    charset,
                    wanted: &wanted,
                    whole_lines: false,
                };
                Source::read(real, options, control).map(Arc::new)
            });
        sources.push(source);
        control.check()?;
    }
    let examine_one = |(subject, source): (Subject<'a>, _)| {
        let (structure, finding) = match source {
            Ok(source) => find(&subject, source, control)?,
            Err(Unavailable::Changed) => (
                Structure::SourceChanged,
                Finding::Failure("the file has changed; search again".to_owned()),
            ),
            Err(Unavailable::Unreadable(cause)) => {
                (Structure::SourceUnavailable, Finding::Failure(cause))
            }
        };
        Ok(Examined {
            subject,
            structure,
            finding,
        })
    };
    subjects.into_iter().zip(sources).map(examine_one).collect()
}

fn find(subject: &Subject, source: Arc<Source>, control: &Control) -> Result<(Structure, Finding)> {
    let last = source.last_line();
    if subject.focus.line().is_some_and(|line| line > last) {
        return Ok((
            Structure::SourceUnavailable,
            Finding::Failure(format!("the file ends at line {last}")),
        ));
    }
    let (first, end) = window_of(subject.focus).into_inner();
    let lines = match subject.focus {
        // A large file was read only as far as a reply could show, and may go on.
        Focus::Lines(_, asked) if source.text().is_none() && last >= end => first..=asked,
        Focus::Lines(_, asked) => first..=asked.min(last),
        _ => first..=end.min(last),
    };
    let window = |structure| {
        Ok((
            structure,
            Finding::Code {
                source: source.clone(),
                lines: lines.clone(),
                symbol: None,
            },
        ))
    };
    let text = match (subject.focus, source.text()) {
        (Focus::Lines(..), _) => return window(Structure::LinesAsked),
        (_, None) => return window(Structure::FileTooLarge),
        (_, Some(text)) => text,
    };
    let outline = outline(subject.path.as_ref(), text, control)?;
    let parsed = match &*outline {
        Outline::Parsed(parsed) => parsed,
        Outline::NoProvider => return window(Structure::NoProvider),
        Outline::ParseError => return window(Structure::ParseError),
    };
    let Some(line) = subject.focus.line() else {
        return if parsed.symbols.is_empty() {
            window(Structure::NoEnclosingSymbol)
        } else {
            Ok((Structure::Found, Finding::Symbols(outline)))
        };
    };
    match parsed.enclosing(line) {
        Some(symbol) => {
            // A one-line symbol would show only what the search already has.
            let is_one_line = symbol.doc_line == symbol.end_line;
            let lines = if is_one_line {
                lines
            } else {
                symbol.doc_line..=symbol.end_line.min(last)
            };
            Ok((
                Structure::Found,
                Finding::Code {
                    source,
                    lines,
                    symbol: Some(symbol.clone()),
                },
            ))
        }
        None if parsed.has_error_at(line) => window(Structure::ParseError),
        None => window(Structure::NoEnclosingSymbol),
    }
}
