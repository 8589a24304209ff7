//! The strings that are looked for, and where they stand in a text.

use memchr::memmem::Finder;
use rust_stemmers::{Algorithm, Stemmer};

use crate::rank::words;

/// A stem this short begins too many other words, so it may only be followed by an ending.
const SHORT_STEM_BYTES: usize = 3;
const ENDINGS: [&str; 6] = ["s", "e", "es", "ed", "er", "ing"];

/// A text beside its copy in ASCII lower case, which has the same offsets.
#[derive(Clone, Copy)]
pub struct FoldedText<'a> {
    pub original: &'a [u8],
    pub folded: &'a [u8],
}

impl<'a> FoldedText<'a> {
    pub fn new(original: &'a [u8], buffer: &'a mut Vec<u8>) -> Self {
        buffer.clear();
        buffer.extend(original.iter().map(u8::to_ascii_lowercase));
        Self {
            original,
            folded: buffer,
        }
    }
}

pub struct Term {
    /// With no ASCII capitals.
    spellings: Vec<Finder<'static>>,
    /// If it is the stem of a word, that word. A stem counts only at the start of a word.
    word: Option<String>,
}

impl Term {
    /// Any of these strings, wherever it stands.
    pub fn anywhere(spellings: impl IntoIterator<Item = String>) -> Self {
        let mut spellings: Vec<_> = spellings
            .into_iter()
            .map(|spelling| spelling.to_ascii_lowercase())
            .collect();
        spellings.dedup();
        let finder = |spelling: &String| Finder::new(spelling).into_owned();
        Self {
            spellings: spellings.iter().map(finder).collect(),
            word: None,
        }
    }

    /// A word in any of its forms.
    pub fn stem_of(written: &str) -> Self {
        let word = written.to_lowercase();
        let stem = Stemmer::create(Algorithm::English).stem(&word);
        // The stem of "query" is "queri", and only what they share is in both "query" and "queries".
        let before_y = word
            .strip_suffix("ies")
            .or(word.strip_suffix("ied"))
            .filter(|start| start.len() > SHORT_STEM_BYTES);
        let shared: String = before_y
            .unwrap_or(&word)
            .chars()
            .zip(stem.chars())
            .take_while(|(own, stemmed)| own == stemmed)
            .map(|(own, _)| own)
            .collect();
        let stem = if shared.len() < SHORT_STEM_BYTES {
            word.clone()
        } else {
            shared
        };
        let mut letters = stem.chars();
        let capitalized = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect();
        // Only ASCII is folded, so other capitals need spellings of their own.
        let mut spellings = vec![stem, capitalized];
        let folded = written.to_ascii_lowercase();
        if !spellings
            .iter()
            .any(|spelling| folded.starts_with(&spelling.to_ascii_lowercase()))
        {
            spellings.push(written.to_owned());
        }
        Self {
            word: Some(word),
            ..Self::anywhere(spellings)
        }
    }

    pub fn spellings(&self) -> impl Iterator<Item = &[u8]> {
        self.spellings.iter().map(Finder::needle)
    }

    pub fn first_spelling(&self) -> &[u8] {
        self.spellings[0].needle()
    }

    /// The offsets at which it stands, in order for each spelling.
    pub fn find_in<'a>(&'a self, text: FoldedText<'a>) -> impl Iterator<Item = usize> + 'a {
        self.spellings.iter().flat_map(move |finder| {
            let stem = finder.needle();
            let is_anywhere = self.word.is_none() || !stem.is_ascii();
            finder.find_iter(text.folded).filter(move |&at| {
                is_anywhere
                    || (words::starts_word(text.original, at)
                        && (stem.len() > SHORT_STEM_BYTES
                            || is_ending(&text.original[at + stem.len() - 1..])))
            })
        })
    }

    /// Whether a word of a path, in lower case, stands for this one. Paths shorten words, as in `auth`, and
    /// run them together, as in `threadpool`.
    pub fn is_meant_by(&self, part: &[u8]) -> bool {
        let stem = self.first_spelling();
        let word = self.word.as_ref().map_or(stem, String::as_bytes);
        let is_inside = || {
            part.windows(stem.len())
                .any(|window| window[0] == stem[0] && window == stem)
        };
        part == stem
            || (stem.len() >= SHORT_STEM_BYTES && part.starts_with(stem))
            || (part.len() >= SHORT_STEM_BYTES && word.starts_with(part))
            || (stem.len() > SHORT_STEM_BYTES && is_inside())
    }
}

/// `text` begins at the last letter of a stem, which an ending may double.
fn is_ending(text: &[u8]) -> bool {
    let length = text[1..]
        .iter()
        .take(5)
        .take_while(|byte| byte.is_ascii_lowercase())
        .count();
    let rest = &text[1..=length];
    let undoubled = rest.strip_prefix(&text[..1]).unwrap_or(rest);
    rest.is_empty()
        || ENDINGS
            .iter()
            .any(|ending| [rest, undoubled].contains(&ending.as_bytes()))
}

/// The stems of `words`, each once.
pub fn distinct_stems<'a>(words: impl IntoIterator<Item = &'a str>, at_most: usize) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    for term in words.into_iter().map(Term::stem_of) {
        if terms.len() == at_most {
            break;
        }
        if terms
            .iter()
            .all(|known| known.first_spelling() != term.first_spelling())
        {
            terms.push(term);
        }
    }
    terms
}

/// Where a term stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TermHit {
    pub at: usize,
    pub term: usize,
}

/// Bounds the work on a file that repeats a word endlessly.
pub const MAX_HITS_OF_TERM: usize = 2000;

/// In the order of the text.
pub fn all_hits(terms: &[Term], text: FoldedText) -> Vec<TermHit> {
    let mut hits = Vec::new();
    for (index, term) in terms.iter().enumerate() {
        hits.extend(
            term.find_in(text)
                .take(MAX_HITS_OF_TERM)
                .map(|at| TermHit { at, term: index }),
        );
    }
    hits.sort();
    hits
}

/// Some of a list of up to 64 terms.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TermSet(u64);

impl TermSet {
    pub fn has(self, term: usize) -> bool {
        self.0 & (1 << term) != 0
    }

    pub fn add(&mut self, term: usize) {
        self.0 |= 1 << term;
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl FromIterator<usize> for TermSet {
    fn from_iter<I: IntoIterator<Item = usize>>(terms: I) -> Self {
        Self(terms.into_iter().fold(0, |set, term| set | (1 << term)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(word: &str, text: &str) -> usize {
        Term::stem_of(word)
            .find_in(FoldedText::new(text.as_bytes(), &mut Vec::new()))
            .count()
    }

    #[test]
    fn a_stem_finds_the_forms_of_its_word_at_the_start_of_a_word() {
        assert_eq!(
            count("queries", "query runQuery QUERY_ALL SQLQueries subquery"),
            4
        );
        assert_eq!(
            count("logging", "log logs logger LogLine login logic catalog"),
            4
        );
        assert_eq!(count("Ошибка", "ошибка Ошибка"), 2);
        assert_eq!(count("ОШИБКА", "ошибка ОШИБКА"), 2);
    }
}
