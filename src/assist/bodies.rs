//! The code that a model would read next: the symbols around its matches that are likeliest to be
//! wanted. The weights were fitted to what a coding agent read after its searches, and rounded.

use crate::matches::{FileMatches, Matches};
use crate::rank::{Intent, LineRole, RankedFile, log_sum_of, sum_of};
use crate::source::{FileSymbol, ParsedFiles};

/// Only the best files' symbols stand a chance.
const FILES: usize = 3;
const MATCHES_IN_FILE: usize = 200;
const MAX_BODIES: usize = 5;
/// A saved turn is worth this many characters of a reply. A symbol is shown if the chance that it is
/// wanted, times this, is more than its length.
const TURN_CHARACTERS: f32 = 36_000.0;
/// How often the lines around its matches will do in place of a whole symbol. This is a guess, and not fitted.
const PARTS_SUFFICE: f32 = 0.15;
const PART_LINES: usize = 4;

/// Whole symbols, the most worthwhile first, and then parts of some that are too long.
pub fn likely_bodies(
    matches: &Matches,
    ranking: &[RankedFile],
    intent: &Intent,
    parsed: &ParsedFiles,
) -> Vec<FileSymbol> {
    let best = &ranking[..ranking.len().min(FILES)];
    parsed.prepare(best.iter().map(|ranked| &matches.files[ranked.file]));
    let in_file = |ranked: &RankedFile| {
        candidates_in(
            &matches.files[ranked.file],
            ranked.is_lesser,
            intent,
            parsed,
        )
    };
    let candidates: Vec<_> = best.iter().flat_map(in_file).collect();
    let field = Field {
        symbols: candidates.len(),
        files: ranking
            .iter()
            .take_while(|ranked| !ranked.is_lesser)
            .count(),
    };
    let heads = candidates
        .iter()
        .filter(|candidate| candidate.is_head_matched)
        .count();

    let (mut wholes, mut parts) = (Vec::new(), Vec::new());
    for candidate in candidates {
        let body = &candidate.body;
        let length = characters(body);
        let value = TURN_CHARACTERS * candidate.chance(intent, length, &field);
        // The beginnings of several long functions would bury the matches.
        let may_show = *body.lines().end() >= body.symbol.end_line
            || (candidate.is_head_matched && heads == 1);
        if body.lines().count() <= candidate.lines.len() {
            continue;
        }
        if may_show && value >= length as f32 {
            wholes.push((value / length as f32, candidate.body));
        } else if !candidate.is_head_matched {
            let own: Vec<_> = candidate
                .lines
                .iter()
                .map(|&line| body.part_around(line, PART_LINES))
                .collect();
            if PARTS_SUFFICE * value >= own.iter().map(characters).sum::<usize>() as f32 {
                parts.extend(own);
            }
        }
    }
    wholes.sort_by(|left, right| right.0.total_cmp(&left.0));
    let wholes = wholes.into_iter().map(|(_, body)| body);
    wholes.chain(parts).take(MAX_BODIES).collect()
}

struct Candidate {
    body: FileSymbol,
    is_lesser: bool,
    /// Those of its matches.
    lines: Vec<usize>,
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

/// The symbols that hold the file's matches.
fn candidates_in(
    file: &FileMatches,
    is_lesser: bool,
    intent: &Intent,
    parsed: &ParsedFiles,
) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = Vec::new();
    let Some(parsed) = parsed.get(file) else {
        return candidates;
    };
    for line in file.lines[..file.kept].iter().take(MATCHES_IN_FILE) {
        let Some(symbol) = parsed.parsed().enclosing_or_inferred(line.number) else {
            continue;
        };
        let is_known = |known: &Candidate| {
            known.body.symbol.start_line == symbol.start_line
                && known.body.symbol.name == symbol.name
        };
        let place = candidates.iter().position(is_known).unwrap_or_else(|| {
            let mut body = FileSymbol::new(file, &parsed, symbol);
            if !intent.names(symbol.name.as_bytes()) {
                // What a caller is for is seldom the question.
                body.symbol.doc_line = symbol.start_line;
            }
            candidates.push(Candidate {
                body,
                is_lesser,
                lines: Vec::new(),
                is_head_matched: false,
                is_code_matched: false,
            });
            candidates.len() - 1
        });
        let candidate = &mut candidates[place];
        candidate.lines.push(line.number);
        candidate.is_code_matched |= intent.value_of(line).role > LineRole::Comment;
        candidate.is_head_matched |= line.number == symbol.name_line;
    }
    candidates
}

impl Candidate {
    fn chance(&self, intent: &Intent, characters: usize, field: &Field) -> f32 {
        let is_named = self.is_head_matched && intent.names(self.body.symbol.name.as_bytes());
        let signs = [
            (1.3, is_named),
            (0.7, self.body.symbol.is_function()),
            (-1.1, self.is_lesser),
            (-2.5, !self.is_code_matched),
            (-1.0, self.body.lines().count() <= 10),
        ];
        let amounts = [
            (0.2, characters),
            (0.25, self.lines.len()),
            (-0.65, field.symbols),
            (-0.65, field.files),
        ];
        let log_odds = sum_of(signs) + log_sum_of(amounts) - 3.6;
        1.0 / (1.0 + (-log_odds).exp())
    }
}

fn characters(body: &FileSymbol) -> usize {
    const LINE_NUMBER_CHARACTERS: usize = 6;
    let lines = body
        .lines()
        .filter_map(|number| body.file.source.line(number));
    lines.map(|line| line.len() + LINE_NUMBER_CHARACTERS).sum()
}
