//! What is close to a pattern that matched nothing. Most such searches check that something is gone, so
//! each kind of likeness has a test that a place must pass on its own, whatever else was found.

mod fragments;
mod message;
mod name;
mod phrase;

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;

use super::passage::shown_line;
use super::shortlist::{Rater, ShortlistEntry};
use super::terms::{FoldedText, Term, TermSet};
use crate::api::{PlaceLine, SymbolRange};
use crate::control::Control;
use crate::rank::FileKind;
use crate::source::{ParsedFile, ReadOptions, Source, detailed_range};
use message::Message;
use name::SoughtName;
use phrase::Phrase;

const MAX_PATTERN_BYTES: usize = 1000;
const MAX_NAMES: usize = 4;
const MAX_SUGGESTIONS: usize = 3;
const PARSE_TIME: Duration = Duration::from_millis(100);
/// A place is offered beside the best one if it has this share of its score.
const CLOSE_TO_BEST: f32 = 0.9;

/// The least convincing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Words,
    Name,
    Message,
}

impl Likeness {
    pub fn label(self) -> &'static str {
        match self {
            Self::Words => "its words are close together here",
            Self::Name => "a similar name is here",
            Self::Message => "this may be what prints it",
        }
    }

    /// Any place of one kind outscores all those of the kind before, whatever files they are in.
    fn scale(self) -> f32 {
        match self {
            Self::Words => 1.0,
            Self::Name => 100.0,
            Self::Message => 10_000.0,
        }
    }
}

/// A place in a text that has passed its test.
struct ClosePlace {
    /// At least 1, and for words and names at most 10.
    score: f32,
    /// One offset in each line to show.
    offsets: Vec<usize>,
}

pub struct Suggestion {
    pub likeness: Likeness,
    pub path: String,
    pub lines: Vec<PlaceLine>,
    /// The one around the first line.
    pub symbol: Option<SymbolRange>,
    /// For a name, which of those in the pattern it is like.
    name: Option<usize>,
}

pub struct Miss {
    terms: Vec<Term>,
    /// Each comes with the part of `terms` that is its own.
    message: Option<(Message, Range<usize>)>,
    phrase: Option<(Phrase, Range<usize>)>,
    names: Vec<(SoughtName, Range<usize>)>,
}

impl Miss {
    /// How long its shortlist should be.
    pub const FILES: usize = 20;

    /// `None` for a pattern that nothing could be close to.
    pub fn new(pattern: &str, is_literal: bool) -> Option<Self> {
        if pattern.len() > MAX_PATTERN_BYTES {
            return None;
        }
        let mut terms = Vec::new();
        let plain = if is_literal {
            Some(pattern.to_owned())
        } else {
            as_plain_text(pattern)
        };
        let message = plain
            .as_deref()
            .and_then(Message::new)
            .map(|made| enlist(made, &mut terms));
        let phrase = plain
            .as_deref()
            .and_then(Phrase::new)
            .map(|made| enlist(made, &mut terms));
        let names = pattern
            .split('|')
            .filter_map(SoughtName::in_branch)
            .take(MAX_NAMES);
        let names = names.map(|made| enlist(made, &mut terms)).collect();
        (!terms.is_empty()).then_some(Self {
            terms,
            message,
            phrase,
            names,
        })
    }

    /// The best few, all of one likeness.
    pub fn suggestions(
        &self,
        candidates: Vec<ShortlistEntry<Suggestion>>,
        control: &Control,
    ) -> Vec<Suggestion> {
        let mut chosen: Vec<ShortlistEntry<Suggestion>> = Vec::new();
        for candidate in candidates {
            let Suggestion { name, likeness, .. } = candidate.finding;
            let is_wanted = match name {
                // A name that is there as written was not what made the search miss.
                Some(index) => {
                    !self.names[index].0.was_seen()
                        && chosen.iter().all(|other| other.finding.name != name)
                }
                None => chosen
                    .first()
                    .is_none_or(|best| candidate.score >= CLOSE_TO_BEST * best.score),
            };
            if is_wanted
                && chosen
                    .first()
                    .is_none_or(|best| best.finding.likeness == likeness)
            {
                chosen.push(candidate);
            }
        }
        let complete = |entry: ShortlistEntry<Suggestion>| Suggestion {
            symbol: symbol_around(&entry.finding.lines[0], &entry.real, control),
            path: entry.path,
            ..entry.finding
        };
        chosen
            .into_iter()
            .take(MAX_SUGGESTIONS)
            .map(complete)
            .collect()
    }
}

impl Rater for Miss {
    type Finding = Suggestion;

    fn terms(&self) -> &[Term] {
        &self.terms
    }

    fn ceiling(&self, present: TermSet, _: usize) -> f32 {
        let has_any = |own: &Range<usize>| own.clone().any(|term| present.has(term));
        let may_be_close = self.message.as_ref().is_some_and(|(_, own)| has_any(own))
            || self.names.iter().any(|(_, own)| has_any(own))
            || self
                .phrase
                .as_ref()
                .is_some_and(|(_, own)| own.clone().all(|term| present.has(term)));
        if may_be_close { f32::MAX } else { 0.0 }
    }

    fn rate_text(&self, text: FoldedText, _: f32) -> Option<(f32, Suggestion)> {
        let terms = |own: &Range<usize>| &self.terms[own.clone()];
        let message = self
            .message
            .iter()
            .map(|(message, own)| (Likeness::Message, None, message.find(terms(own), text)));
        let phrase = self
            .phrase
            .iter()
            .map(|(phrase, own)| (Likeness::Words, None, phrase.find(terms(own), text)));
        let names =
            self.names.iter().enumerate().map(|(index, (name, own))| {
                (Likeness::Name, Some(index), name.find(terms(own), text))
            });
        let found = message
            .chain(names)
            .chain(phrase)
            .filter_map(|(likeness, name, place)| Some((likeness, name, place?)));
        let (likeness, name, place) = found.max_by_key(|(likeness, ..)| *likeness)?;
        let mut lines: Vec<_> = place
            .offsets
            .iter()
            .map(|&at| shown_line(text.original, at))
            .collect();
        lines.dedup_by_key(|shown| shown.line);
        lines.truncate(3);
        Some((
            likeness.scale() * place.score,
            Suggestion {
                likeness,
                path: String::new(),
                lines,
                symbol: None,
                name,
            },
        ))
    }

    fn share_for(&self, kind: FileKind) -> f32 {
        if kind == FileKind::Source { 1.0 } else { 0.4 }
    }
}

/// `None` too if the file has changed since it gave that line.
fn symbol_around(shown: &PlaceLine, real: &Path, control: &Control) -> Option<SymbolRange> {
    let source = Source::read(real, ReadOptions::default(), control).ok()?;
    source
        .line(shown.line)?
        .find(shown.text.trim_matches('…'))?;
    let file = ParsedFile::within(real, source, Some(&[shown.line]), PARSE_TIME, control);
    Some(detailed_range(
        file.parsed(),
        file.parsed().enclosing_or_inferred(shown.line)?,
    ))
}

fn enlist<T>((sought, own): (T, Vec<Term>), terms: &mut Vec<Term>) -> (T, Range<usize>) {
    let start = terms.len();
    terms.extend(own);
    (sought, start..terms.len())
}

/// The text of a pattern that was pasted, perhaps with its punctuation escaped. `None` if it was written as a regex.
fn as_plain_text(pattern: &str) -> Option<String> {
    if ["|", ".*", ".+", ".?", "[^", r"\s", r"\w", r"\d", r"\b"]
        .iter()
        .any(|syntax| pattern.contains(syntax))
    {
        return None;
    }
    let mut plain = String::new();
    let mut letters = pattern
        .trim_start_matches('^')
        .trim_end_matches('$')
        .chars()
        .peekable();
    while let Some(letter) = letters.next() {
        plain.push(
            letters
                .next_if(|next| letter == '\\' && next.is_ascii_punctuation())
                .unwrap_or(letter),
        );
    }
    Some(plain)
}
