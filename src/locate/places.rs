//! A closer look at the files on a question's shortlist: their final order, and the lines that tell most.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::question::{Question, name_at};
use super::shortlist::{Rater, ShortlistEntry};
use super::terms::{FoldedText, TermHit, TermSet, all_hits};
use crate::api::{PlaceLine, RankedPlace, SymbolRange};
use crate::control::Control;
use crate::rank::{Classifier, FileKind, LineRole};
use crate::source::{ReadOptions, Source, detailed_range, outline_within, symbols};
use crate::text;

const FOR_DEFINED_TERMS: f32 = 1.0;
const FOR_ADJACENT_TERMS: f32 = 2.0;
/// Two terms are adjacent with this much between them, which allows for an ending and a short word.
const ADJACENT_BYTES: usize = 8;
/// A line is helped by the terms on so many lines before and after it.
const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 12;
/// No one writes lines of this average length by hand.
const MINIFIED_LINE_BYTES: usize = 500;
/// Only so many places have a second line.
const DETAILED_PLACES: usize = 3;
const SHOWN_LINE_BYTES: usize = 100;
/// For all the places of a call. Those that are left go without a symbol.
const PARSE_TIME: Duration = Duration::from_millis(500);

/// A line with at least one term.
struct HitLine {
    number: usize,
    first_hit: usize,
    terms: TermSet,
    /// The terms in the name that it defines.
    defined: TermSet,
    /// It defines a name that the question spells out.
    defines_name: bool,
    is_import: bool,
}

struct RatedFile {
    candidate: ShortlistEntry<()>,
    lines: Vec<HitLine>,
    source: Source,
}

pub fn best_places(
    question: &Question,
    candidates: Vec<ShortlistEntry<()>>,
    limit: usize,
    classifier: &Classifier,
    control: &Control,
) -> Vec<RankedPlace> {
    let rate = |candidate| rate_closely(question, candidate, classifier, control);
    // Each text is dropped and the few that are shown are read again, as all of them could be large.
    let mut rated: Vec<_> = candidates
        .into_par_iter()
        .filter_map(|candidate| Some(rate(candidate)?.candidate))
        .collect();
    rated.sort_by(|left, right| right.score.total_cmp(&left.score));
    rated.truncate(limit);
    let deadline = Instant::now() + PARSE_TIME;
    let place = |(rank, candidate)| {
        Some(place_in(
            question,
            rate(candidate)?,
            rank < DETAILED_PLACES,
            deadline,
            control,
        ))
    };
    rated
        .into_par_iter()
        .with_max_len(1)
        .enumerate()
        .filter_map(place)
        .collect()
}

/// `None` if the file can no longer be read.
fn rate_closely(
    question: &Question,
    mut candidate: ShortlistEntry<()>,
    classifier: &Classifier,
    control: &Control,
) -> Option<RatedFile> {
    control.check().ok()?;
    let source = Source::read(&candidate.real, ReadOptions::default(), control).ok()?;
    let text = lines_of(&source)?;
    let hits = all_hits(&question.terms, FoldedText::new(text, &mut Vec::new()));
    let lines = hit_lines(question, text, &hits);

    let defined = lines
        .iter()
        .map(|line| line.defined)
        .fold(TermSet::default(), TermSet::with);
    let follows = |pair: &&[TermHit]| {
        let reach = question.terms[pair[0].term].first_spelling().len() + ADJACENT_BYTES;
        pair[1].term == pair[0].term + 1 && pair[1].at - pair[0].at < reach
    };
    let adjacent: TermSet = hits
        .windows(2)
        .filter(follows)
        .map(|pair| pair[0].term)
        .collect();
    let share_adjacent = adjacent.len() as f32 / (question.terms.len().max(2) - 1) as f32;
    let share = question.share_for(candidate.kind);
    candidate.score += share
        * (FOR_DEFINED_TERMS * question.weight_of(defined) + FOR_ADJACENT_TERMS * share_adjacent);
    if text.len() > MINIFIED_LINE_BYTES * source.last_line()
        || classifier.has_generated_header(&candidate.real)
    {
        candidate.score *= question.share_for(FileKind::Generated) / share;
    }
    Some(RatedFile {
        candidate,
        lines,
        source,
    })
}

/// The text that a search would see, which for a notebook is its cells as they were typed.
fn lines_of(source: &Source) -> Option<&[u8]> {
    match source {
        Source::Whole { text, .. } => Some(text),
        Source::Large { .. } => None,
    }
}

fn hit_lines(question: &Question, text: &[u8], hits: &[TermHit]) -> Vec<HitLine> {
    let mut lines: Vec<HitLine> = Vec::new();
    let (mut number, mut counted_to) = (1, 0);
    for hit in hits {
        number += text::count_newlines(&text[counted_to..hit.at]);
        counted_to = hit.at;
        let (name, role) = name_at(text, hit.at);
        if lines.last().is_none_or(|line| line.number < number) {
            let none = TermSet::default();
            lines.push(HitLine {
                number,
                first_hit: hit.at,
                terms: none,
                defined: none,
                defines_name: false,
                is_import: role == LineRole::Import,
            });
        }
        let line = lines.last_mut().expect("one was just added");
        line.terms.add(hit.term);
        if role == LineRole::Definition {
            let name = &text[name];
            line.defines_name |= question.spells_out(name);
            // A header may have thousands of constants, and they say little of what it does.
            if line.defines_name
                || !name
                    .iter()
                    .all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
            {
                line.defined.add(hit.term);
            }
        }
    }
    lines
}

fn place_in(
    question: &Question,
    file: RatedFile,
    is_detailed: bool,
    deadline: Instant,
    control: &Control,
) -> RankedPlace {
    let RatedFile {
        candidate,
        lines,
        source,
    } = file;
    let text = lines_of(&source).unwrap_or_default();
    let near = |line: &HitLine| {
        let start = lines.partition_point(|other| other.number + LINES_BEFORE < line.number);
        &lines[start..lines.partition_point(|other| other.number <= line.number + LINES_AFTER)]
    };
    let value = |line: &HitLine| {
        let around = near(line)
            .iter()
            .map(|other| other.terms)
            .fold(TermSet::default(), TermSet::with);
        let value = question.weight_of(line.terms)
            + question.weight_of(line.defined)
            + question.weight_of(around);
        match line {
            HitLine {
                is_import: true, ..
            } => value / 4.0,
            HitLine {
                defines_name: true, ..
            } => value + 1.0,
            _ => value,
        }
    };
    let best = first_best(lines.iter(), value);
    let line = best.map_or(1, |best| best.number);
    let symbol = symbol_at(
        &candidate,
        source.text().unwrap_or_default(),
        line,
        deadline,
        control,
    );

    let second = best.filter(|_| is_detailed).and_then(|best| {
        let added = |other: &HitLine| question.weight_of(other.terms.without(best.terms));
        let is_in_symbol = |other: &HitLine| {
            symbol
                .as_ref()
                .is_none_or(|symbol| other.number <= symbol.end_line)
        };
        first_best(
            near(best)
                .iter()
                .filter(|other| added(other) > 0.0 && is_in_symbol(other)),
            added,
        )
    });
    let mut shown: Vec<_> = best
        .into_iter()
        .chain(second)
        .map(|line| shown_line(text, line.first_hit))
        .collect();
    shown.sort_by_key(|shown| shown.line);
    RankedPlace {
        path: candidate.path,
        line,
        symbol,
        lines: shown,
    }
}

fn first_best<'a>(
    lines: impl Iterator<Item = &'a HitLine>,
    value: impl Fn(&HitLine) -> f32,
) -> Option<&'a HitLine> {
    let valued = lines.map(|line| (value(line), line));
    valued
        .min_by(|left, right| right.0.total_cmp(&left.0))
        .map(|(_, line)| line)
}

fn symbol_at(
    file: &ShortlistEntry<()>,
    text: &[u8],
    line: usize,
    deadline: Instant,
    control: &Control,
) -> Option<SymbolRange> {
    // Other languages would each cost a run of Ctags.
    if !symbols::has_parser(&file.real) {
        return None;
    }
    let outline = outline_within(
        &file.real,
        text,
        deadline.saturating_duration_since(Instant::now()),
        control,
    );
    let parsed = outline.parsed()?;
    Some(detailed_range(parsed, parsed.enclosing(line)?))
}

/// The line around byte `at` without its indentation, or the part of a long one that holds that byte.
pub(super) fn shown_line(text: &[u8], at: usize) -> PlaceLine {
    let line = text::line_around(text, at);
    let before = String::from_utf8_lossy(text[line.start..at].trim_ascii_start());
    let after = String::from_utf8_lossy(text[at..line.end].trim_ascii_end());
    let room_before = SHOWN_LINE_BYTES - after.len().min(SHOWN_LINE_BYTES / 3);
    let kept_before =
        &before[before.ceil_char_boundary(before.len().saturating_sub(room_before))..];
    let kept_after = &after[..after.floor_char_boundary(SHOWN_LINE_BYTES - kept_before.len())];
    let mark = |kept: &str, all: &str| if kept.len() < all.len() { "…" } else { "" };
    PlaceLine {
        line: 1 + text::count_newlines(&text[..at]),
        text: [
            mark(kept_before, &before),
            kept_before,
            kept_after,
            mark(kept_after, &after),
        ]
        .concat(),
    }
}
