//! The format string that a pasted message came from: a place whose fragments are in the message, whole and in order.

use std::ops::Range;

use bstr::ByteSlice;

use super::ClosePlace;
use super::fragments::{Fragment, fragments};
use crate::locate::prose::is_unspaced;
use crate::locate::terms::{FoldedText, Term, TermHit, all_hits};

const MIN_WORDS: usize = 3;
const MAX_PAIRS: usize = 48;
/// The fragments must make up this much of the message: so many bytes and such a share, or else many bytes.
const MIN_BYTES: usize = 12;
const MIN_SHARE: f32 = 0.35;
const AMPLE_BYTES: usize = 28;
/// A longer word, such as a path or a hash, counts as this long in that share.
const USUAL_VALUE_BYTES: usize = 8;
/// How far from a pair of the message's words its other fragments are looked for.
const REACH_BYTES: usize = 400;
/// So many pieces of code may stand between two fragments.
const MAX_SKIPPED: usize = 3;
/// Bounds the work on one file.
const MAX_TRIES: usize = 1000;

pub struct Message {
    /// In ASCII lower case.
    text: String,
}

/// Where a fragment is in the message, and how many bytes that counts for.
struct Fit {
    range: Range<usize>,
    worth: usize,
}

impl Message {
    /// Its terms are its pairs of neighbouring words, which are far rarer than the words are.
    pub fn new(text: &str) -> Option<(Self, Vec<Term>)> {
        let text = text.trim().to_ascii_lowercase();
        let mut words: Vec<Range<usize>> = Vec::new();
        let mut may_extend = false;
        for (at, letter) in text.char_indices() {
            let end = at + letter.len_utf8();
            match words.last_mut() {
                _ if !letter.is_alphanumeric() => {}
                Some(word) if may_extend && !is_unspaced(letter) => word.end = end,
                _ => words.push(at..end),
            }
            may_extend = letter.is_alphanumeric() && !is_unspaced(letter);
        }
        let pairs = words
            .windows(2)
            .map(|pair| &text[pair[0].start..pair[1].end])
            .filter(|pair| !pair.contains('\n'));
        let is_prose = |pair: &&str| pair.contains(' ') || !pair.is_ascii();
        if pairs.clone().filter(is_prose).count() < MIN_WORDS - 1 {
            return None;
        }
        let terms = pairs
            .take(MAX_PAIRS)
            .map(|pair| Term::anywhere([pair.to_owned()]))
            .collect();
        Some((Self { text }, terms))
    }

    pub(super) fn find(&self, terms: &[Term], text: FoldedText) -> Option<ClosePlace> {
        let text_length = text.folded.len();
        let mut best: Option<ClosePlace> = None;
        let mut tried_to = 0;
        let is_worth_trying = |hit: &TermHit| {
            self.may_fill_fragment(terms[hit.term].first_spelling(), text.folded, hit.at)
        };
        for hit in all_hits(terms, text)
            .into_iter()
            .filter(is_worth_trying)
            .take(MAX_TRIES)
        {
            if hit.at < tried_to {
                continue;
            }
            let fragments = fragments(
                text.folded,
                hit.at.saturating_sub(REACH_BYTES)..text_length.min(hit.at + REACH_BYTES),
            );
            let Some(anchor) = fragments
                .iter()
                .position(|fragment| hit.at < fragment.at + fragment.text.len())
            else {
                continue;
            };
            tried_to = fragments[anchor].at + fragments[anchor].text.len();
            if let Some(place) = self.align(&fragments, anchor)
                && best.as_ref().is_none_or(|best| place.score > best.score)
            {
                best = Some(place);
            }
        }
        best
    }

    /// A quick test that spares most hits the cutting: the text must not go on with other words than the message's.
    fn may_fill_fragment(&self, pair: &[u8], text: &[u8], at: usize) -> bool {
        let message = self.text.as_bytes();
        message.find_iter(pair).any(|own| {
            let shared = message[own..]
                .iter()
                .zip(&text[at..])
                .take_while(|(own, other)| own == other)
                .count();
            own + shared == message.len()
                || !text.get(at + shared).is_some_and(u8::is_ascii_alphanumeric)
        })
    }

    /// Fits the fragments on each side of `anchor` to what is left of the message on that side.
    fn align(&self, fragments: &[Fragment], anchor: usize) -> Option<ClosePlace> {
        let length = self.text.len();
        let middle = self.fit(&fragments[anchor], 0..length, true)?;
        let mut fitted = middle.worth;
        let mut conflicting = 0;
        let mut passed_over = 0;
        let mut is_rest_explained = true;
        let mut offsets = vec![fragments[anchor].at];
        let before: Vec<_> = fragments[..anchor].iter().rev().collect();
        let after: Vec<_> = fragments[anchor + 1..].iter().collect();
        for (side, mut left, is_forward) in [
            (before, 0..middle.range.start, false),
            (after, middle.range.end..length, true),
        ] {
            let mut skipped = 0;
            let mut outermost = &fragments[anchor];
            for fragment in side {
                if left.is_empty() || skipped > MAX_SKIPPED {
                    break;
                }
                match self.fit(fragment, left.clone(), is_forward) {
                    Some(Fit {
                        range: found,
                        worth,
                    }) => {
                        fitted += worth;
                        if fragment.text.iter().any(u8::is_ascii_alphabetic)
                            || !fragment.text.is_ascii()
                        {
                            offsets.push(fragment.at);
                        }
                        left = if is_forward {
                            found.end..left.end
                        } else {
                            left.start..found.start
                        };
                        passed_over += skipped;
                        skipped = 0;
                        outermost = fragment;
                    }
                    // Beside a placeholder it is surely part of the string, which is then another message's.
                    None if skipped == 0
                        && (fragment.follows_placeholder || fragment.precedes_placeholder) =>
                    {
                        conflicting += fragment.text.len();
                        break;
                    }
                    None => skipped += 1,
                }
            }
            is_rest_explained &=
                outermost.may_be_joined_to(&self.text.as_bytes()[left], is_forward);
        }
        let score = fitted.saturating_sub(conflicting);
        offsets.sort_unstable();
        let usual_length: usize = self
            .text
            .split(' ')
            .map(|word| word.len().min(USUAL_VALUE_BYTES) + 1)
            .sum();
        let is_strong = score >= AMPLE_BYTES
            || (is_rest_explained
                && score >= MIN_BYTES
                && score as f32 >= MIN_SHARE * usual_length as f32);
        is_strong.then_some(ClosePlace {
            // Of two strings that fit as well, the one with nothing left over is likelier.
            score: score as f32 - 0.1 * passed_over as f32,
            offsets,
        })
    }

    /// Where a fragment is in that part of the message. It may run over an end, as a message is often pasted in part.
    fn fit(&self, fragment: &Fragment, within: Range<usize>, takes_first: bool) -> Option<Fit> {
        let (message, text) = (self.text.as_bytes(), fragment.text);
        let part = &message[within.clone()];
        let is_between_words = |at: usize| {
            at == 0
                || at == message.len()
                || !message[at - 1..=at].iter().all(u8::is_ascii_alphanumeric)
        };
        // A value may be joined to a word, as in `0x%x`.
        let is_phrase = text.contains(&b' ');
        let is_whole = |found: &Range<usize>| {
            (is_between_words(found.start) || (is_phrase && fragment.follows_placeholder))
                && (is_between_words(found.end) || (is_phrase && fragment.precedes_placeholder))
        };
        let mut whole = part
            .find_iter(text)
            .map(|at| within.start + at..within.start + at + text.len())
            .filter(is_whole);
        if let Some(range) = if takes_first {
            whole.next()
        } else {
            whole.last()
        } {
            return Some(Fit {
                worth: range.len(),
                range,
            });
        }
        let overlap = |space: usize| {
            let (head, tail) = (&text[..space], &text[space + 1..]);
            if within.start == 0 && tail.contains(&b' ') && part.starts_with(tail) {
                Some(0..tail.len())
            } else {
                (within.end == message.len() && head.contains(&b' ') && part.ends_with(head))
                    .then(|| within.end - head.len()..within.end)
            }
        };
        let range = text
            .find_iter(" ")
            .filter_map(overlap)
            .max_by_key(Range::len)?;
        Some(Fit {
            worth: range.len() * 2 / 3,
            range,
        })
    }
}
