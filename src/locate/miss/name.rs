//! A name in another case style, or with one letter wrong.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bstr::ByteSlice;

use super::ClosePlace;
use crate::locate::question::name_at;
use crate::locate::terms::{FoldedText, MAX_HITS_OF_TERM, Term};
use crate::rank::{LineRole, words};

const MIN_LETTERS: usize = 5;
/// A shorter name is one letter away from too many others.
const MIN_LETTERS_FOR_TYPO: usize = 8;
const MAX_LETTERS: usize = 100;
const FOR_SAME_LETTERS: f32 = 6.0;
const FOR_TYPO: f32 = 1.0;

pub struct SoughtName {
    written: String,
    /// In lower case, with nothing between the words.
    letters: String,
    /// Where in `letters` each word begins.
    word_starts: Vec<usize>,
    /// If not, it is only like a definition or a member, and not like a variable or a string.
    stands_alone: bool,
    was_seen: AtomicBool,
}

impl SoughtName {
    /// The name that one branch of a pattern is about: its only word, or its one compound name after a keyword or
    /// qualifier. Its terms are its two halves in each style, since one slip leaves one of them whole.
    pub fn in_branch(branch: &str) -> Option<(Self, Vec<Term>)> {
        let names: Vec<_> = words::names_in_pattern(branch).collect();
        let compound: Vec<_> = names
            .iter()
            .filter(|name| words::split(name).nth(1).is_some())
            .collect();
        let written = match (&names[..], &compound[..]) {
            ([only], _) => *only,
            ([_, _] | [_, _, _], [.., last]) if !branch.contains(".*") => **last,
            _ => return None,
        };
        let (letters, word_starts) = letters_of(written);
        let length = letters.len();
        if !written.is_ascii() || !(MIN_LETTERS..=MAX_LETTERS).contains(&length) {
            return None;
        }
        let term = |start: usize, end: usize| {
            Term::anywhere(["", "_"].map(|separator| {
                let mut spelling = letters[start..end].to_owned();
                for &at in word_starts
                    .iter()
                    .rev()
                    .filter(|&&at| start < at && at < end)
                {
                    spelling.insert_str(at - start, separator);
                }
                spelling
            }))
        };
        let terms = if length < MIN_LETTERS_FOR_TYPO {
            vec![term(0, length)]
        } else {
            // The letter between them is left out, in case it has changed places with its neighbour.
            vec![term(0, length / 2), term(length / 2 + 1, length)]
        };
        Some((
            Self {
                written: written.to_owned(),
                letters,
                word_starts,
                stands_alone: names.len() == 1,
                was_seen: AtomicBool::new(false),
            },
            terms,
        ))
    }

    /// Whether some text had the name just as it was written.
    pub fn was_seen(&self) -> bool {
        self.was_seen.load(Relaxed)
    }

    pub(super) fn find(&self, terms: &[Term], text: FoldedText) -> Option<ClosePlace> {
        let mut best: Option<ClosePlace> = None;
        for at in terms
            .iter()
            .flat_map(|term| term.find_in(text).take(MAX_HITS_OF_TERM))
        {
            if self.was_seen() {
                return None;
            }
            let range = words::name_around(text.original, at);
            let found = &text.original[range.clone()];
            if found.contains_str(&self.written)
                || text.folded[range.clone()].contains_str(&self.written)
            {
                self.was_seen.store(true, Relaxed);
                return None;
            }
            let Some(for_letters) = self.likeness(found) else {
                continue;
            };
            let role = name_at(text.original, at).1;
            let is_member = for_letters == FOR_SAME_LETTERS
                && matches!(
                    text.original[..range.start],
                    [.., b'.'] | [.., b':', b':'] | [.., b'-', b'>']
                );
            if !(self.stands_alone || is_member || role >= LineRole::MaybeDefinition) {
                continue;
            }
            let score = for_letters
                + match role {
                    LineRole::Definition => 3.0,
                    LineRole::MaybeDefinition => 2.0,
                    LineRole::Use => 1.0,
                    LineRole::Comment | LineRole::Import => 0.0,
                };
            if best.as_ref().is_none_or(|best| score > best.score) {
                best = Some(ClosePlace {
                    score,
                    offsets: vec![range.start],
                });
            }
        }
        best
    }

    fn likeness(&self, found: &[u8]) -> Option<f32> {
        let length = found.iter().filter(|&&byte| byte != b'_').count();
        if length.abs_diff(self.letters.len()) > 1 {
            return None;
        }
        let (letters, word_starts) = letters_of(found.to_str().ok()?);
        if letters == self.letters {
            return Some(FOR_SAME_LETTERS);
        }
        // `getUser` and `setUser`, or `sha1` and `sha2`, differ on purpose.
        let slip = letters
            .bytes()
            .zip(self.letters.bytes())
            .take_while(|(found, own)| found == own)
            .count();
        let is_on_purpose = |letters: &str, word_starts: &[usize]| {
            letters.as_bytes().get(slip).is_some_and(u8::is_ascii_digit)
                || word_starts.contains(&slip)
        };
        let is_typo = self.letters.len() >= MIN_LETTERS_FOR_TYPO
            && !is_on_purpose(&letters, &word_starts)
            && !is_on_purpose(&self.letters, &self.word_starts)
            && strsim::osa_distance(&letters, &self.letters) == 1;
        is_typo.then_some(FOR_TYPO)
    }
}

fn letters_of(name: &str) -> (String, Vec<usize>) {
    let (mut letters, mut word_starts) = (String::new(), Vec::new());
    for word in words::split(name) {
        word_starts.push(letters.len());
        letters += &word.to_ascii_lowercase();
    }
    (letters, word_starts)
}
