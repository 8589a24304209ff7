//! What to show for each target of an inspection: a symbol, a window of lines, or an outline.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::outlines::infer_within;
use super::symbols::{Outline, Parsed, Symbol, TIME_LIMIT};
use super::{ReadOptions, Source, Unavailable};
use crate::api::Structure;
use crate::control::Control;
use crate::error::Result;
use crate::matches::{FileMatches, Line};
use crate::request::Focus;
use crate::text::Charset;

/// Lines on each side of a target that has no symbol.
const WINDOW: usize = 15;
/// No more lines than this fit in a reply.
const MAX_LINES: usize = 8192;
/// A longer type that is asked for by name is given as its members.
const LONG_TYPE_LINES: usize = 300;

pub struct Subject<'a> {
    pub path: String,
    pub kind: SubjectKind,
    pub focus: Focus,
    /// For a target that is a match: its number, file and line.
    pub matched: Option<(usize, &'a FileMatches, &'a Line)>,
}

pub enum SubjectKind {
    /// With its real path.
    File(PathBuf),
    /// With the text that describes it.
    Directory(String),
    /// With the cause.
    Missing(Structure, String),
}

impl Subject<'_> {
    pub fn real(&self) -> Option<&Path> {
        match &self.kind {
            SubjectKind::File(real) => Some(real),
            SubjectKind::Directory(_) | SubjectKind::Missing(..) => None,
        }
    }
}

pub enum Finding {
    Code {
        source: Arc<Source>,
        lines: RangeInclusive<usize>,
        symbol: Option<Symbol>,
    },
    /// The outline of the file, or of one type in it.
    Symbols(Option<Symbol>),
    Text(String),
    Failure(String),
}

pub struct Examined<'a> {
    pub subject: Subject<'a>,
    pub structure: Structure,
    pub finding: Finding,
    pub outline: Option<Arc<Outline>>,
}

/// The lines that are shown where there is no symbol.
fn window_of(focus: Focus) -> RangeInclusive<usize> {
    match focus {
        Focus::Line(line) | Focus::Definition(line) => {
            line.saturating_sub(WINDOW).max(1)..=line + WINDOW
        }
        Focus::Lines(first, last) => first..=last.min(first + MAX_LINES),
        Focus::Outline => 1..=2 * WINDOW,
    }
}

/// Reads each file once, however many targets it has.
pub fn examine<'a>(
    subjects: Vec<Subject<'a>>,
    charset: Charset,
    control: &Control,
) -> Result<Vec<Examined<'a>>> {
    let mut sources = HashMap::new();
    for subject in &subjects {
        let Some(real) = subject.real().filter(|real| !sources.contains_key(*real)) else {
            continue;
        };
        let in_same_file = subjects.iter().filter(|other| other.real() == Some(real));
        let wanted: Vec<_> = in_same_file.map(|other| window_of(other.focus)).collect();
        let searched = subject.matched.map(|(_, file, _)| file);
        let options = ReadOptions {
            searched,
            charset,
            wanted: &wanted,
            whole_lines: false,
        };
        sources.insert(
            real.to_owned(),
            Source::read(real, options, control).map(Arc::new),
        );
        control.check()?;
    }
    let examine_one = |subject: Subject<'a>| {
        let failure = |structure, cause: &str| (structure, Finding::Failure(cause.to_owned()));
        let mut outline = None;
        let (structure, finding) = match &subject.kind {
            SubjectKind::Directory(view) => (Structure::Directory, Finding::Text(view.clone())),
            SubjectKind::Missing(structure, cause) => failure(*structure, cause),
            SubjectKind::File(real) => match &sources[real] {
                Ok(source) => {
                    let (structure, finding, used) = find_or_infer(&subject, source, control)?;
                    outline = used;
                    (structure, finding)
                }
                Err(Unavailable::Changed) => failure(
                    Structure::SourceChanged,
                    "the file has changed; search again",
                ),
                Err(Unavailable::Unreadable(cause)) => failure(Structure::SourceUnavailable, cause),
            },
        };
        Ok(Examined {
            subject,
            structure,
            finding,
            outline,
        })
    };
    subjects.into_iter().map(examine_one).collect()
}

/// As `find`, but where no parser could read the file, an inferred block is better than a window.
fn find_or_infer(
    subject: &Subject,
    source: &Arc<Source>,
    control: &Control,
) -> Result<(Structure, Finding, Option<Arc<Outline>>)> {
    let focus = subject.focus;
    let Some(text) = source.text().filter(|_| !matches!(focus, Focus::Lines(..))) else {
        let (structure, finding) = find(focus, source, None);
        return Ok((structure, finding, None));
    };
    let outline = super::outline(subject.path.as_ref(), text, control)?;
    if outline.parsed().is_none() {
        let blocks = infer_within(text, TIME_LIMIT, control);
        control.check()?;
        if let (Structure::Inferred, finding) = find(focus, source, Some(&blocks)) {
            return Ok((Structure::Inferred, finding, Some(blocks)));
        }
    }
    let (structure, finding) = find(focus, source, Some(&outline));
    Ok((structure, finding, Some(outline)))
}

fn structure_of(symbol: &Symbol) -> Structure {
    if symbol.is_inferred() {
        Structure::Inferred
    } else {
        Structure::Found
    }
}

fn find(focus: Focus, source: &Arc<Source>, outline: Option<&Outline>) -> (Structure, Finding) {
    let last = source.last_line();
    if focus.line().is_some_and(|line| line > last) {
        return (
            Structure::SourceUnavailable,
            Finding::Failure(format!("the file ends at line {last}")),
        );
    }
    let (first, end) = window_of(focus).into_inner();
    let lines = match focus {
        // A large file was read only as far as a reply could show, and may go on.
        Focus::Lines(_, asked) if source.text().is_none() && last >= end => first..=asked,
        Focus::Lines(_, asked) => first..=asked.min(last),
        _ => first..=end.min(last),
    };
    let window = |structure| {
        (
            structure,
            Finding::Code {
                source: source.clone(),
                lines: lines.clone(),
                symbol: None,
            },
        )
    };
    let parsed = match (focus, outline) {
        (Focus::Lines(..), _) => return window(Structure::LinesAsked),
        (_, None) => return window(Structure::FileTooLarge),
        (_, Some(Outline::NoProvider)) => return window(Structure::NoProvider),
        (_, Some(Outline::ParseError)) => return window(Structure::ParseError),
        (_, Some(Outline::Parsed(parsed))) => parsed,
    };
    let Some(line) = focus.line() else {
        return match (parsed.listed().first(), parsed.unparsed_lines().is_empty()) {
            (Some(first), _) => (structure_of(first), Finding::Symbols(None)),
            (None, true) => window(Structure::NoEnclosingSymbol),
            (None, false) => window(Structure::ParseError),
        };
    };
    let is_defined_here = |symbol: &&Symbol| {
        matches!(focus, Focus::Definition(_)) && symbol.is_definition && symbol.name_line == line
    };
    match parsed
        .symbols
        .iter()
        .find(is_defined_here)
        .or_else(|| parsed.enclosing_or_inferred(line))
    {
        Some(symbol) if is_defined_here(&symbol) && is_long_type(parsed, symbol) => {
            (Structure::Found, Finding::Symbols(Some(symbol.clone())))
        }
        Some(symbol) => {
            // A one-line symbol would show only what the search already has.
            let needs_window =
                symbol.doc_line == symbol.end_line && matches!(focus, Focus::Line(_));
            let lines = if needs_window {
                lines
            } else {
                symbol.doc_line..=symbol.end_line.min(last)
            };
            (
                structure_of(symbol),
                Finding::Code {
                    source: source.clone(),
                    lines,
                    symbol: Some(symbol.clone()),
                },
            )
        }
        None if parsed.has_error_at(line) => window(Structure::ParseError),
        None => window(Structure::NoEnclosingSymbol),
    }
}

fn is_long_type(parsed: &Parsed, symbol: &Symbol) -> bool {
    let is_member =
        |other: &Symbol| other.owner.as_ref() == Some(&symbol.name) && symbol.contains(other);
    symbol.end_line - symbol.start_line > LONG_TYPE_LINES && parsed.symbols.iter().any(is_member)
}
