//! Noticing where text in another encoding may hide a match. No encoding is guessed: the pattern is
//! only loosened, so that bytes which are not UTF-8 can stand for its characters outside ASCII.

use std::sync::OnceLock;

use bstr::ByteSlice;
use regex_automata::meta::Regex;
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Look};

use super::relax::{self, bytes, repeat};
use super::syntax::has_part;

/// Each search for an occurrence may cross the whole text.
const MAX_OCCURRENCES: usize = 20;

pub struct LegacyProbe {
    hir: Hir,
    /// Compiled when the first text that is not UTF-8 is met. `None` inside if it is too big.
    loosened: OnceLock<Option<Regex>>,
    /// The pattern spells out characters outside ASCII, so the fast pass would not propose the lines in
    /// question. Otherwise it only has classes such as `.` and `\w`, and the fast pass does.
    pub spells_non_ascii: bool,
}

impl LegacyProbe {
    /// `None` if no encoding could change what `hir` matches.
    pub fn new(hir: &Hir, backtracks: bool) -> Option<Self> {
        let spells_non_ascii = has_part(hir, &|part| match part {
            HirKind::Literal(literal) => literal.0.is_utf8() && !literal.0.is_ascii(),
            HirKind::Class(Class::Unicode(class)) => {
                has_non_ascii_letter(class) && !is_broad(class)
            }
            _ => false,
        });
        // The backtracking engine already lets a broad class match any byte.
        let has_class = || {
            !backtracks
                && has_part(
                    hir,
                    &|part| matches!(part, HirKind::Class(Class::Unicode(class)) if is_broad(class)),
                )
        };
        (spells_non_ascii || has_class()).then(|| Self {
            hir: hir.clone(),
            loosened: OnceLock::new(),
            spells_non_ascii,
        })
    }

    /// Whether the pattern might match in `text` through bytes that are not UTF-8.
    pub fn may_hide_match(&self, text: &[u8]) -> bool {
        if text.is_utf8() {
            return false;
        }
        let build = || {
            let config = Regex::config().utf8_empty(false).dfa(false).onepass(false);
            Regex::builder()
                .configure(config)
                .build_from_hir(&loosen(&self.hir))
                .ok()
        };
        self.loosened
            .get_or_init(build)
            .as_ref()
            .is_none_or(|regex| {
                regex
                    .find_iter(text)
                    .take(MAX_OCCURRENCES)
                    .any(|found| !text[found.range()].is_utf8())
            })
    }
}

/// The long s and the Kelvin sign do not count: they come with every `s` and `k` whose case is ignored.
fn has_non_ascii_letter(class: &ClassUnicode) -> bool {
    let is_letter = |letter: char| {
        !letter.is_ascii() && letter.is_alphabetic() && !"\u{17F}\u{212A}".contains(letter)
    };
    class
        .iter()
        .any(|range| is_letter(range.start()) || is_letter(range.end()))
}

/// Whether the class takes in letters of every script, ASCII among them.
fn is_broad(class: &ClassUnicode) -> bool {
    let has = |letter: char| {
        class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&letter))
    };
    has('é') && has('中') && class.ranges()[0].start().is_ascii()
}

fn loosen(hir: &Hir) -> Hir {
    // Legacy encodings take one high byte for a character, or for East Asian ones that and a second byte.
    let encoded = |min_trailing| {
        Hir::concat(vec![
            bytes([(0x80, 0xFF)]),
            repeat(bytes([(0x40, 0xFF)]), min_trailing, Some(1)),
        ])
    };
    let character = |letter: char| {
        let utf8 = Hir::literal(letter.to_string().into_bytes());
        match letter {
            '\0'..='\x7F' => utf8,
            '\u{80}'..='\u{2FFF}' => Hir::alternation(vec![utf8, encoded(0)]),
            _ => Hir::alternation(vec![utf8, encoded(1)]),
        }
    };
    relax::rewrite(hir, &|part| match part.kind() {
        HirKind::Literal(literal) => Some(Hir::concat(
            literal.0.to_str().ok()?.chars().map(character).collect(),
        )),
        HirKind::Class(Class::Unicode(class)) if is_broad(class) || has_non_ascii_letter(class) => {
            Some(Hir::alternation(vec![relax::widen(part), encoded(0)]))
        }
        // What is a word character cannot be told of such bytes.
        HirKind::Look(look) if !matches!(look, Look::StartLF | Look::EndLF | Look::EndCRLF) => {
            Some(Hir::empty())
        }
        _ => None,
    })
}
