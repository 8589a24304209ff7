//! A few plain words that stand close together, in any order and form.

use super::ClosePlace;
use crate::locate::prose::content_words;
use crate::locate::terms::{FoldedText, Term, all_hits, distinct_stems};
use crate::rank::LineRole;

const MAX_WORDS: usize = 8;
const MAX_SPAN_BYTES: usize = 300;

pub struct Phrase {
    /// How far apart its first and last word may begin.
    span: usize,
}

impl Phrase {
    pub fn new(text: &str) -> Option<(Self, Vec<Term>)> {
        let is_prose = text
            .chars()
            .all(|letter| letter.is_alphanumeric() || " -',:".contains(letter));
        let (first_word, rest) = text.split_once(' ')?;
        let name =
            first_word.len() + 1..first_word.len() + 1 + rest.find(' ').unwrap_or(rest.len());
        let is_declaration = LineRole::of(text.as_bytes(), name) == LineRole::Definition;
        let terms = distinct_stems(content_words(text), MAX_WORDS + 1);
        if !is_prose || is_declaration || !(2..=MAX_WORDS).contains(&terms.len()) {
            return None;
        }
        // Two words meet by chance far more often than four do.
        let span = (20 * (terms.len() - 1).pow(2)).min(MAX_SPAN_BYTES);
        Some((Self { span }, terms))
    }

    pub(super) fn find(&self, terms: &[Term], text: FoldedText) -> Option<ClosePlace> {
        if !terms.iter().all(|term| term.find_in(text).next().is_some()) {
            return None;
        }
        let mut latest = vec![None; terms.len()];
        let mut tightest: Option<(usize, Vec<usize>)> = None;
        let mut places = 0;
        for hit in all_hits(terms, text) {
            latest[hit.term] = Some(hit.at);
            let Some(span) = latest
                .iter()
                .min()
                .copied()
                .flatten()
                .map(|first| hit.at - first)
            else {
                continue;
            };
            if span <= self.span {
                places += 1;
                if tightest.as_ref().is_none_or(|(least, _)| span < *least) {
                    tightest = Some((span, latest.iter().flatten().copied().collect()));
                }
            }
        }
        let (span, mut offsets) = tightest?;
        offsets.sort_unstable();
        let score = 3.0 - 2.0 * span as f32 / self.span as f32 + 0.2 * (places as f32).ln();
        Some(ClosePlace { score, offsets })
    }
}
