//! The place in one file that a question is most likely about, and the lines that tell most of it.

use std::ops::RangeInclusive;

use super::hit_lines::HitLine;
use super::question::Question;
use super::shortlist::Rater;
use super::terms::TermSet;
use crate::api::PlaceLine;
use crate::rank::{FileKind, words};
use crate::source::symbols::{Parsed, Symbol};
use crate::text;

/// A line is helped by the terms on so many lines before and after it.
const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 12;
/// Only so many of the best lines have their symbols weighed.
const WEIGHED_LINES: usize = 30;
// What a symbol adds to the value of a line in it, at most. A line's own value is up to 4.
const FOR_COUNTS: f32 = 3.0;
const FOR_NAME: f32 = 2.0;
/// Another function is named too if it has this share of the best one's value.
const RIVAL_SHARE: f32 = 0.7;
const MAX_RIVALS: usize = 2;
const SHOWN_LINE_BYTES: usize = 88;

pub struct Passage<'a> {
    pub best: &'a HitLine,
    /// A line close by that has terms which the best one lacks.
    pub second: Option<&'a HitLine>,
    pub symbol: Option<&'a Symbol>,
    /// Other symbols that are nearly as likely, the best first.
    pub rivals: Vec<&'a Symbol>,
}

/// The lines that stand a chance, each with its own value, the best first.
pub fn likely_lines<'a>(question: &Question, lines: &'a [HitLine]) -> Vec<(f32, &'a HitLine)> {
    let mut valued: Vec<_> = lines
        .iter()
        .map(|line| (line_value(question, line, lines), line))
        .collect();
    valued.sort_by(|left, right| right.0.total_cmp(&left.0));
    let mut likely: Vec<(f32, &HitLine)> = Vec::new();
    for (value, line) in valued {
        // Otherwise one passage could take all the places.
        let is_apart = likely
            .iter()
            .all(|(_, better)| better.number.abs_diff(line.number) > LINES_BEFORE);
        if is_apart || line.defined.len() > 0 {
            likely.push((value, line));
        }
        if likely.len() == WEIGHED_LINES {
            break;
        }
    }
    likely
}

pub fn best_passage<'a>(
    question: &Question,
    likely: Vec<(f32, &'a HitLine)>,
    lines: &'a [HitLine],
    parsed: &'a Parsed,
) -> Option<Passage<'a>> {
    let with_symbol = |(value, line): (f32, &'a HitLine)| {
        let symbol = parsed.enclosing_or_inferred(line.number);
        let for_symbol = symbol.map_or(0.0, |symbol| symbol_value(question, symbol, lines));
        let is_test = symbol.is_some_and(|symbol| parsed.is_in_test_module(symbol));
        let share = if is_test {
            question.share_for(FileKind::Test)
        } else {
            1.0
        };
        (share * (value + for_symbol), line, symbol)
    };
    let mut weighed: Vec<_> = likely.into_iter().map(with_symbol).collect();
    weighed.sort_by(|left, right| right.0.total_cmp(&left.0));
    let &(best_value, best, symbol) = weighed.first()?;

    let mut rivals: Vec<&Symbol> = Vec::new();
    let close = weighed
        .iter()
        .take_while(|(value, ..)| *value >= RIVAL_SHARE * best_value);
    for rival in close.filter_map(|&(.., symbol)| symbol) {
        let is_new = !rivals
            .iter()
            .chain(&symbol)
            .any(|&known| std::ptr::eq(known, rival));
        if is_new && rival.is_function() && rivals.len() < MAX_RIVALS {
            rivals.push(rival);
        }
    }

    let is_in_symbol = |other: &&HitLine| {
        symbol.is_none_or(|symbol| (symbol.doc_line..=symbol.end_line).contains(&other.number))
    };
    let added = |other: &'a HitLine| (question.weight_of(other.terms.without(best.terms)), other);
    let others = near(best, lines).iter().filter(is_in_symbol).map(added);
    let second = others
        .filter(|(added, _)| *added > 0.0)
        .min_by(|left, right| right.0.total_cmp(&left.0));
    Some(Passage {
        best,
        second: second.map(|(_, line)| line),
        symbol,
        rivals,
    })
}

fn line_value(question: &Question, line: &HitLine, lines: &[HitLine]) -> f32 {
    let around = near(line, lines)
        .iter()
        .map(|other| other.terms)
        .fold(TermSet::default(), TermSet::with);
    let value = question.weight_of(line.terms)
        + question.weight_of(line.defined)
        + question.weight_of(around);
    if line.is_import {
        value / 4.0
    } else if line.defines_name {
        value + 1.0
    } else {
        value
    }
}

/// By the terms in its name, and by how many of its lines have each term, for its length.
fn symbol_value(question: &Question, symbol: &Symbol, lines: &[HitLine]) -> f32 {
    // A type's members speak for themselves.
    let last = if symbol.is_function() {
        symbol.end_line
    } else {
        symbol.end_line.min(symbol.signature_end_line + LINES_AFTER)
    };
    let length = symbol.end_line - symbol.doc_line + 1;
    let own = within(symbol.doc_line..=last, lines);
    let for_term = |term: usize| {
        let count = own.iter().filter(|line| line.terms.has(term)).count() as f32;
        let usual = 1.0 + 0.5 * (length as f32 / 30.0).sqrt();
        question.weight_of(TermSet::from_iter([term])) * count / (count + usual)
    };
    let in_name = words::split(&symbol.name)
        .map(|word| question.terms_meant_by(word))
        .fold(TermSet::default(), TermSet::with);
    FOR_COUNTS * (0..question.terms.len()).map(for_term).sum::<f32>()
        + FOR_NAME * question.weight_of(in_name)
}

fn near<'a>(line: &HitLine, lines: &'a [HitLine]) -> &'a [HitLine] {
    within(
        line.number.saturating_sub(LINES_BEFORE)..=line.number + LINES_AFTER,
        lines,
    )
}

fn within(numbers: RangeInclusive<usize>, lines: &[HitLine]) -> &[HitLine] {
    let start = lines.partition_point(|line| line.number < *numbers.start());
    &lines[start..lines.partition_point(|line| line.number <= *numbers.end())]
}

/// The line around byte `at` without its indentation, or the part of a long one that holds that byte.
pub fn shown_line(text: &[u8], at: usize) -> PlaceLine {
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
