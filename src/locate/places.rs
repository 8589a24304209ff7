//! A closer look at the files on a question's shortlist: their final order, and the place in each.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::hit_lines::{HitLine, hit_lines};
use super::passage::{best_passage, likely_lines, shown_line};
use super::question::Question;
use super::shortlist::{Rater, ShortlistEntry};
use super::terms::{FoldedText, TermHit, TermSet, all_hits};
use crate::api::RankedPlace;
use crate::control::Control;
use crate::rank::{Classifier, FileKind};
use crate::source::{FileSymbol, ParsedFile, ReadOptions, Source, detailed_range};

const FOR_DEFINED_TERMS: f32 = 1.0;
const FOR_ADJACENT_TERMS: f32 = 2.0;
/// Two terms are adjacent with this much between them, which allows for an ending and a short word.
const ADJACENT_BYTES: usize = 8;
/// No one writes lines of this average length by hand.
const MINIFIED_LINE_BYTES: usize = 500;
/// Only so many places have a second line, and name other symbols in their files.
const DETAILED_PLACES: usize = 3;
/// For all the places of a call. Those that are left go without a symbol.
const PARSE_TIME: Duration = Duration::from_millis(500);

pub struct FoundPlace {
    pub ranked: RankedPlace,
    pub symbol: Option<FileSymbol>,
}

/// A file, read again.
struct WordedFile {
    source: Source,
    hits: Vec<TermHit>,
    lines: Vec<HitLine>,
}

impl WordedFile {
    /// `None` if it can no longer be read.
    fn read(question: &Question, real: &Path, control: &Control) -> Option<Self> {
        control.check().ok()?;
        let source = Source::read(real, ReadOptions::default(), control).ok()?;
        let text = source.searched_text()?;
        let hits = all_hits(&question.terms, FoldedText::new(text, &mut Vec::new()));
        let lines = hit_lines(question, text, &hits);
        Some(Self {
            source,
            hits,
            lines,
        })
    }
}

pub fn best_places(
    question: &Question,
    candidates: Vec<ShortlistEntry<()>>,
    limit: usize,
    classifier: &Classifier,
    control: &Control,
) -> Vec<FoundPlace> {
    // Each text is dropped and the few that are shown are read again, as all of them could be large.
    let mut rated: Vec<_> = candidates
        .into_par_iter()
        .filter_map(|candidate| rate_closely(question, candidate, classifier, control))
        .collect();
    rated.sort_by(|left, right| right.score.total_cmp(&left.score));
    rated.truncate(limit);
    let deadline = Instant::now() + PARSE_TIME;
    let place = |(rank, candidate)| place_in(question, candidate, rank, deadline, control);
    rated
        .into_par_iter()
        .with_max_len(1)
        .enumerate()
        .filter_map(place)
        .collect()
}

fn rate_closely(
    question: &Question,
    mut candidate: ShortlistEntry<()>,
    classifier: &Classifier,
    control: &Control,
) -> Option<ShortlistEntry<()>> {
    let WordedFile {
        source,
        mut hits,
        lines,
    } = WordedFile::read(question, &candidate.real, control)?;
    let defined = lines
        .iter()
        .map(|line| line.defined)
        .fold(TermSet::default(), TermSet::with);
    // A whole name would stand between its own words.
    hits.retain(|hit| hit.term < question.words);
    let follows = |pair: &&[TermHit]| {
        let reach = question.terms[pair[0].term].first_spelling().len() + ADJACENT_BYTES;
        pair[1].term == pair[0].term + 1 && pair[1].at - pair[0].at < reach
    };
    let adjacent: TermSet = hits
        .windows(2)
        .filter(follows)
        .map(|pair| pair[0].term)
        .collect();
    let share_adjacent = adjacent.len() as f32 / (question.words.max(2) - 1) as f32;
    let share = question.share_for(candidate.kind);
    candidate.score += share
        * (FOR_DEFINED_TERMS * question.weight_of(defined) + FOR_ADJACENT_TERMS * share_adjacent);
    if source.searched_text()?.len() > MINIFIED_LINE_BYTES * source.last_line()
        || classifier.has_generated_header(&candidate.real)
    {
        candidate.score *= question.share_for(FileKind::Generated) / share;
    }
    Some(candidate)
}

fn place_in(
    question: &Question,
    candidate: ShortlistEntry<()>,
    rank: usize,
    deadline: Instant,
    control: &Control,
) -> Option<FoundPlace> {
    let WordedFile { source, lines, .. } = WordedFile::read(question, &candidate.real, control)?;
    let time = deadline.saturating_duration_since(Instant::now());
    let likely = likely_lines(question, &lines);
    let mut numbers: Vec<_> = likely.iter().map(|(_, line)| line.number).collect();
    numbers.sort_unstable();
    let file = Arc::new(ParsedFile::within(
        &candidate.real,
        source,
        Some(&numbers),
        time,
        control,
    ));
    let passage = best_passage(question, likely, &lines, file.parsed());
    let detailed = passage.as_ref().filter(|_| rank < DETAILED_PLACES);
    let second = detailed.and_then(|passage| passage.second);
    let rivals = detailed.into_iter().flat_map(|passage| &passage.rivals);
    let others = rivals
        .map(|rival| detailed_range(file.parsed(), rival))
        .collect();
    let best = passage.as_ref().map(|passage| passage.best);
    let text = file.source.searched_text().unwrap_or_default();
    let mut shown: Vec<_> = best
        .into_iter()
        .chain(second)
        .map(|line| shown_line(text, line.first_hit))
        .collect();
    shown.sort_by_key(|shown| shown.line);
    let symbol = passage
        .and_then(|passage| passage.symbol)
        .map(|symbol| FileSymbol {
            path: candidate.path.clone(),
            real: candidate.real,
            file: file.clone(),
            symbol: symbol.clone(),
            part: None,
        });
    Some(FoundPlace {
        ranked: RankedPlace {
            path: candidate.path,
            line: best.map_or(1, |best| best.number),
            symbol: symbol.as_ref().map(FileSymbol::range),
            lines: shown,
            others,
        },
        symbol,
    })
}
