//! Plain words as weighted terms, and what a file's path and word counts say of it.

use std::ffi::OsStr;
use std::ops::Range;

use bstr::ByteSlice;

use super::prose::content_words;
use super::sample::Sample;
use super::shortlist::Rater;
use super::terms::{FoldedText, MAX_HITS_OF_TERM, Term, TermSet, distinct_stems};
use crate::control::Control;
use crate::files::FileEntry;
use crate::rank::{FileKind, LineRole, words};

const MAX_WORDS: usize = 32;
const MAX_NAMES: usize = 8;
/// A term is counted no further in one file.
const MAX_COUNT: usize = 64;
/// A line's role is judged from this much of it on each side of a name.
const LINE_REACH: usize = 200;
/// A file with one of these names goes by that of its directory.
const INDEX_NAMES: [&str; 3] = ["mod", "index", "__init__"];

// What each sign adds to a score, at most. `places.rs` has two more.
const FOR_COUNTS: f32 = 5.0;
const FOR_FILE_NAME: f32 = 5.0;
const FOR_DIRECTORY: f32 = 3.0;
const FOR_DEFINING_THE_NAME: f32 = 8.0;
const FOR_DEFINING_A_NAME: f32 = 1.0;

pub struct Question {
    text: String,
    /// In the order of the text.
    pub(super) terms: Vec<Term>,
    /// How many of the terms are words. The others are whole names.
    pub(super) words: usize,
    weights: Vec<f32>,
    /// The indices of the terms, the heaviest first.
    by_weight: Vec<usize>,
    /// The identifiers that it spells out, each with the index of its term.
    names: Vec<(String, usize)>,
    for_each_name: f32,
    /// It had more words than are used.
    pub is_cut: bool,
}

impl Question {
    pub fn new(text: &str, sample: Sample, control: &Control) -> Self {
        let mut terms = distinct_stems(content_words(text), MAX_WORDS + 1);
        if terms.is_empty() {
            terms = distinct_stems(words::split(text), MAX_WORDS + 1);
        }
        let is_cut = terms.len() > MAX_WORDS;
        terms.truncate(MAX_WORDS);
        let word_count = terms.len();

        let is_one_name = !text.trim().contains(char::is_whitespace);
        let mut names: Vec<(String, usize)> = Vec::new();
        for range in words::names(text.as_bytes()) {
            let name = &text[range.clone()];
            let is_compound = words::split(name).nth(1).is_some();
            let is_capitalized = range.start > 0
                && name.starts_with(char::is_uppercase)
                && name.contains(char::is_lowercase);
            let is_new = names.len() < MAX_NAMES && names.iter().all(|(known, _)| known != name);
            if !(is_new && name.is_ascii() && (is_one_name || is_compound || is_capitalized)) {
                continue;
            }
            let term = if is_compound {
                Term::anywhere([name.to_owned()])
            } else {
                Term::stem_of(name)
            };
            let known = terms
                .iter()
                .position(|known| known.first_spelling() == term.first_spelling());
            if known.is_some() || is_compound {
                names.push((name.to_owned(), known.unwrap_or(terms.len())));
                terms.extend(known.is_none().then_some(term));
            }
        }

        let weights = sample.weights(&terms, control);
        let mut by_weight: Vec<_> = (0..terms.len()).collect();
        by_weight.sort_by(|&left, &right| weights[right].total_cmp(&weights[left]));
        let for_names = if is_one_name {
            FOR_DEFINING_THE_NAME
        } else {
            FOR_DEFINING_A_NAME
        };
        let for_each_name = for_names / names.len().max(1) as f32;
        Self {
            text: text.to_owned(),
            terms,
            words: word_count,
            weights,
            by_weight,
            names,
            for_each_name,
            is_cut,
        }
    }

    /// From 0 for none of the terms to 1 for all.
    pub(super) fn weight_of(&self, terms: TermSet) -> f32 {
        (0..self.terms.len())
            .filter(|&term| terms.has(term))
            .map(|term| self.weights[term])
            .sum()
    }

    pub(super) fn spells_out(&self, name: &[u8]) -> bool {
        self.names.iter().any(|(own, _)| own.as_bytes() == name)
    }

    pub(super) fn terms_meant_by(&self, word: &str) -> TermSet {
        let word: smallvec::SmallVec<[u8; 64]> =
            word.bytes().map(|byte| byte.to_ascii_lowercase()).collect();
        (0..self.terms.len())
            .filter(|&term| self.terms[term].is_meant_by(&word))
            .collect()
    }

    fn defines(&self, name: &str, term: usize, text: FoldedText) -> bool {
        self.terms[term]
            .find_in(text)
            .take(MAX_HITS_OF_TERM)
            .any(|at| {
                text.original[at..].starts_with(name.as_bytes()) && {
                    let (found, role) = name_at(text.original, at);
                    found == (at..at + name.len()) && role == LineRole::Definition
                }
            })
    }
}

impl Rater for Question {
    type Finding = ();

    fn terms(&self) -> &[Term] {
        &self.terms
    }

    fn rate_path(&self, entry: &FileEntry) -> f32 {
        let relative = entry.path.relative.to_string_lossy();
        let name = entry.name.map(OsStr::to_string_lossy);
        let (directory, name) = match &name {
            Some(name) => (&*relative, &**name),
            None => relative.rsplit_once('/').unwrap_or(("", &relative)),
        };
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let stem = directory
            .rsplit('/')
            .next()
            .filter(|parent| !parent.is_empty() && INDEX_NAMES.contains(&stem))
            .unwrap_or(stem);

        let (mut in_name, mut meant_words, mut all_words) = (TermSet::default(), 0, 0);
        for meant in words::split(stem).map(|word| self.terms_meant_by(word)) {
            in_name = in_name.with(meant);
            meant_words += meant.len().min(1);
            all_words += 1;
        }
        let in_directory = words::split(directory)
            .map(|word| self.terms_meant_by(word))
            .fold(TermSet::default(), TermSet::with);
        let share_of_name = meant_words as f32 / all_words.max(1) as f32;
        FOR_FILE_NAME * share_of_name.powi(2) * self.weight_of(in_name).sqrt()
            + FOR_DIRECTORY * self.weight_of(in_directory.without(in_name))
    }

    fn ceiling(&self, present: TermSet, bytes: usize) -> f32 {
        let names = self
            .names
            .iter()
            .filter(|(_, term)| present.has(*term))
            .count();
        // The text is shorter than the file by any byte order mark.
        for_count(MAX_COUNT, bytes.saturating_sub(3)) * self.weight_of(present)
            + self.for_each_name * names as f32
    }

    fn rate_text(&self, text: FoldedText, needed: f32) -> Option<(f32, ())> {
        let bytes = text.original.len();
        let mut score = 0.0;
        let mut unseen: TermSet = (0..self.terms.len()).collect();
        for &term in &self.by_weight {
            if score + self.ceiling(unseen, bytes) < needed {
                return None;
            }
            unseen = unseen.without(TermSet::from_iter([term]));
            let count = self.terms[term].find_in(text).take(MAX_COUNT).count();
            score += self.weights[term] * for_count(count, bytes);
            let is_defined = |(name, own): &&(String, usize)| {
                *own == term && count > 0 && self.defines(name, term, text)
            };
            score += self.for_each_name * self.names.iter().filter(is_defined).count() as f32;
        }
        Some((score, ()))
    }

    fn share_for(&self, kind: FileKind) -> f32 {
        match kind {
            FileKind::Source => 1.0,
            _ if kind.is_asked_for_by(&self.text) => 1.0,
            FileKind::Config | FileKind::Test | FileKind::Example | FileKind::Docs => 0.5,
            _ => 0.3,
        }
    }
}

/// BM25's term frequency, with a file of 10 kB taken as the usual one. Length counts by its root, because the
/// largest files are often the central ones.
fn for_count(count: usize, bytes: usize) -> f32 {
    FOR_COUNTS * count as f32 / (count as f32 + 1.0 + 2.0 * (bytes as f32 / 10_000.0).sqrt())
}

/// The identifier around byte `at`, and what its line does with it.
pub(super) fn name_at(text: &[u8], at: usize) -> (Range<usize>, LineRole) {
    let before = &text[at.saturating_sub(LINE_REACH)..at];
    let after = &text[at..text.len().min(at + LINE_REACH)];
    let line_start = at - before.len() + before.rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    let line_end = at + after.find_byte(b'\n').unwrap_or(after.len());
    let line = &text[line_start..line_end];
    let name = words::name_around(line, at - line_start);
    (
        line_start + name.start..line_start + name.end,
        LineRole::of(line, name),
    )
}
