//! The real regex, which decides whether a proposed line matches, and where.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::str::Utf8Chunk;
use std::sync::OnceLock;

use regex_automata::meta::{self, Regex};
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::Hir;

use super::relax;
use super::syntax::{self, Syntax};
use crate::error::{Code, Error, Result};

const MAX_PROGRAM_BYTES: usize = 24 << 20;
/// A blurred program under this size cannot stand for a full one over the limit.
const SMALL_PROGRAM_BYTES: usize = 32 << 10;
const MAX_BACKTRACKS: usize = 10_000_000;

pub enum Engine {
    Automata(Automata),
    /// For lookaround and backreferences only.
    Backtracking(fancy_regex::Regex),
}

/// Each Unicode class, such as `\w`, takes about 0.3 ms to compile, and most searches match only ASCII lines.
pub struct Automata {
    hir: Hir,
    for_ascii: Regex,
    for_any: OnceLock<Result<Regex>>,
}

impl Engine {
    pub fn compile(syntax: Syntax) -> Result<Self> {
        match syntax {
            Syntax::Regular(hir) => Automata::new(hir).map(Self::Automata),
            Syntax::Fancy(source) => {
                let mut builder = fancy_regex::RegexBuilder::new(&source);
                builder.bytes_mode(fancy_regex::BytesMode::UnicodeBytes).backtrack_limit(MAX_BACKTRACKS);
                builder.build().map(Self::Backtracking).map_err(syntax::invalid)
            }
        }
    }

    pub fn is_match(&self, haystack: &[u8]) -> Result<bool> {
        match self {
            Self::Automata(automata) => Ok(automata.suited_to(haystack)?.is_match(haystack)),
            Self::Backtracking(regex) => regex.is_match(&*well_formed(haystack)).map_err(too_slow),
        }
    }

    pub fn occurrences(
        &self,
        haystack: &[u8],
        mut each: impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> Result<()> {
        match self {
            Self::Automata(automata) => {
                _ = automata
                    .suited_to(haystack)?
                    .find_iter(haystack)
                    .try_for_each(|found| each(found.range()))
            }
            Self::Backtracking(regex) => {
                for found in regex.find_iter(&*well_formed(haystack)) {
                    let found = found.map_err(too_slow)?;
                    if each(found.start()..found.end()).is_break() {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Automata {
    fn new(hir: Hir) -> Result<Self> {
        let blurred = relax::blur(&hir);
        let for_ascii = build(&blurred)?;
        let for_any = match for_ascii.memory_usage() {
            _ if blurred == hir => OnceLock::from(Ok(for_ascii.clone())),
            0..SMALL_PROGRAM_BYTES => OnceLock::new(),
            _ => OnceLock::from(Ok(build(&hir)?)),
        };
        Ok(Self { hir, for_ascii, for_any })
    }

    fn suited_to(&self, haystack: &[u8]) -> Result<&Regex> {
        if haystack.is_ascii() || (self.for_any.get().is_none() && !self.for_ascii.is_match(haystack)) {
            return Ok(&self.for_ascii);
        }
        self.for_any.get_or_init(|| build(&self.hir)).as_ref().map_err(Error::clone)
    }
}

fn build(hir: &Hir) -> Result<Regex> {
    let config = meta::Config::new()
        .utf8_empty(false)
        .which_captures(WhichCaptures::Implicit)
        .onepass(false)
        .dfa(false)
        .nfa_size_limit(Some(MAX_PROGRAM_BYTES));
    meta::Builder::new().configure(config).build_from_hir(hir).map_err(|_| {
        Code::InvalidPattern
            .because("The pattern compiles to over 24 MiB. Use smaller repetition counts or fewer branches.")
    })
}

/// The backtracking engine steps by UTF-8 lead bytes, so a stray one would hide the text after it.
/// Each becomes an ASCII substitute character, which keeps every offset.
fn well_formed(text: &[u8]) -> Cow<'_, [u8]> {
    if str::from_utf8(text).is_ok() {
        return text.into();
    }
    let mend =
        |chunk: Utf8Chunk<'_>| [chunk.valid().as_bytes(), &b"\x1A\x1A\x1A"[..chunk.invalid().len()]].concat();
    text.utf8_chunks().flat_map(mend).collect()
}

fn too_slow(_: fancy_regex::Error) -> Error {
    Code::InvalidPattern.because(
        "The pattern passed the backtracking limit. Drop its lookaround or backreference, or its nested repetition.",
    )
}
