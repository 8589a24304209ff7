//! The code that a model would read next: the symbols around its matches that are likeliest to be
//! wanted whole. The weights were fitted to what a coding agent read after its searches, and rounded.

use crate::matches::Matches;
use crate::rank::{Intent, LineRole, RankedFile, log_sum_of, sum_of};
use crate::source::{FileSymbol, ParsedFiles};

/// Only the best files' symbols stand a chance.
const FILES: usize = 3;
const MAX_BODIES: usize = 5;
/// A saved turn is worth this many characters of a reply. A symbol is shown if the chance that it is
/// wanted, times this, is more than its length.
const TURN_CHARACTERS: f32 = 36_000.0;

/// The most worthwhile first.
pub fn likely_bodies(
    matches: &Matches,
    ranking: &[RankedFile],
    intent: &Intent,
    parsed: &ParsedFiles,
) -> Vec<FileSymbol> {
    let best = &ranking[..ranking.len().min(FILES)];
    parsed.prepare(best.iter().map(|ranked| &matches.files[ranked.file]));
    let mut candidates = Vec::new();
    for ranked in best {
        let file = &matches.files[ranked.file];
        let Some(parsed) = parsed.get(file) else {
            continue;
        };
        let first = candidates.len();
        for line in file.lines[..file.kept].iter().take(200) {
            let Some(symbol) = parsed.parsed().enclosing_or_inferred(line.number) else {
                continue;
            };
            let is_known = |known: &Candidate| {
                known.body.symbol.start_line == symbol.start_line
                    && known.body.symbol.name == symbol.name
            };
            let place = candidates[first..]
                .iter()
                .position(is_known)
                .map_or(candidates.len(), |place| first + place);
            if place == candidates.len() {
                let mut body = FileSymbol::new(file, &parsed, symbol);
                if !intent.names(symbol.name.as_bytes()) {
                    // What a caller is for is seldom the question.
                    body.symbol.doc_line = symbol.start_line;
                }
                candidates.push(Candidate {
                    body,
                    is_lesser: ranked.is_lesser,
                    matches: 0,
                    is_head_matched: false,
                    is_code_matched: false,
                });
            }
            candidates[place].matches += 1;
            candidates[place].is_code_matched |= intent.value_of(line).role > LineRole::Comment;
            candidates[place].is_head_matched |= line.number == symbol.name_line;
        }
    }
    let is_named = |candidate: &Candidate| {
        candidate.is_head_matched && intent.names(candidate.body.symbol.name.as_bytes())
    };
    let field = Field {
        symbols: candidates.len(),
        files: ranking
            .iter()
            .take_while(|ranked| !ranked.is_lesser)
            .count(),
    };
    let worth = |candidate: &Candidate| {
        let characters = candidate.characters();
        TURN_CHARACTERS * candidate.chance(is_named(candidate), characters, &field)
            / characters as f32
    };
    let lone_part = lone_part(&candidates, matches, ranking);
    // The beginnings of several long functions would bury the matches.
    let heads = candidates
        .iter()
        .filter(|candidate| candidate.is_head_matched)
        .count();
    let mut worthwhile: Vec<_> = candidates
        .into_iter()
        .map(|candidate| (worth(&candidate), candidate))
        .filter(|(worth, candidate)| {
            let is_whole = *candidate.body.lines().end() >= candidate.body.symbol.end_line;
            *worth >= 1.0
                && (is_whole || (candidate.is_head_matched && heads == 1))
                && candidate.body.lines().count() > candidate.matches
        })
        .collect();
    worthwhile.sort_by(|left, right| right.0.total_cmp(&left.0));
    let bodies: Vec<_> = worthwhile
        .into_iter()
        .take(MAX_BODIES)
        .map(|(_, candidate)| candidate.body)
        .collect();
    if bodies.is_empty() {
        Vec::from_iter(lone_part)
    } else {
        bodies
    }
}

/// The lines around the only match in the better files, for when its symbol is too long to show.
fn lone_part(
    candidates: &[Candidate],
    matches: &Matches,
    ranking: &[RankedFile],
) -> Option<FileSymbol> {
    let file = &matches.files[ranking.first()?.file];
    let is_alone = file.count == 1 && ranking.get(1).is_none_or(|next| next.is_lesser);
    let candidate = candidates
        .first()
        .filter(|first| is_alone && first.is_code_matched && first.body.path == file.path)?;
    Some(FileSymbol {
        part_around: Some(file.lines.first()?.number),
        ..candidate.body.clone()
    })
}

struct Candidate {
    body: FileSymbol,
    is_lesser: bool,
    matches: usize,
    is_head_matched: bool,
    /// Some match is not in a comment.
    is_code_matched: bool,
}

/// What a candidate competes with.
struct Field {
    symbols: usize,
    /// Not counting those of the lesser kinds.
    files: usize,
}

impl Candidate {
    /// `is_named` means that the pattern spells out the symbol's whole name, and matches its definition.
    fn chance(&self, is_named: bool, characters: usize, field: &Field) -> f32 {
        let signs = [
            (1.3, is_named),
            (0.7, self.body.symbol.is_function()),
            (-1.1, self.is_lesser),
            (-2.5, !self.is_code_matched),
            (-1.0, self.body.lines().count() <= 10),
        ];
        let amounts = [
            (0.2, characters),
            (0.25, self.matches),
            (-0.65, field.symbols),
            (-0.65, field.files),
        ];
        let log_odds = sum_of(signs) + log_sum_of(amounts) - 3.6;
        1.0 / (1.0 + (-log_odds).exp())
    }

    fn characters(&self) -> usize {
        const LINE_NUMBER_CHARACTERS: usize = 6;
        let lines = self
            .body
            .lines()
            .filter_map(|number| self.body.file.source.line(number));
        lines.map(|line| line.len() + LINE_NUMBER_CHARACTERS).sum()
    }
}
