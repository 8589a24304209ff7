//! A compiled pattern, and finding the lines that it matches.
//!
//! A fast, loose pass proposes lines ([`candidates`]); the real regex decides on each.

mod automaton;
mod candidates;
mod literals;
mod relax;
mod syntax;

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::str::Utf8Chunk;

use regex_automata::meta;
use regex_automata::nfa::thompson::WhichCaptures;

use crate::error::{Code, Error, Result};
use crate::signature::Plan;
use crate::text;
use candidates::Candidates;
use syntax::{Parsed, Syntax};

pub use syntax::{Case, Flags};

const MAX_PROGRAM_BYTES: usize = 24 << 20;
const MAX_BACKTRACKS: usize = 10_000_000;

enum Engine {
    Automata(meta::Regex),
    /// For lookaround and backreferences only.
    Backtracking(fancy_regex::Regex),
}

pub struct Pattern {
    engine: Engine,
    candidates: Candidates,
    pub plan: Plan,
    /// It must be run over whole files.
    pub spans_lines: bool,
    /// It names a carriage return, so CRLF is not read as LF.
    pub sees_returns: bool,
    pub ignores_case: bool,
    /// It may match the empty string.
    pub may_match_nothing: bool,
}

/// Whether the pattern parses. It may still be too big to compile.
pub fn is_well_formed(source: &str, flags: Flags) -> bool {
    syntax::parse(source, flags).is_ok()
}

impl Pattern {
    pub fn compile(source: &str, flags: Flags) -> Result<Self> {
        let Parsed { syntax, required, ignores_case, spans_lines, sees_returns } =
            syntax::parse(source, flags)?;
        let engine = match syntax {
            Syntax::Regular(hir) => {
                let config = meta::Config::new()
                    .utf8_empty(false)
                    .which_captures(WhichCaptures::Implicit)
                    .onepass(false)
                    .dfa(false)
                    .nfa_size_limit(Some(MAX_PROGRAM_BYTES));
                Engine::Automata(
                    meta::Builder::new().configure(config).build_from_hir(&hir).map_err(|_| too_big())?,
                )
            }
            Syntax::Fancy(source) => {
                let mut builder = fancy_regex::RegexBuilder::new(&source);
                builder.bytes_mode(fancy_regex::BytesMode::UnicodeBytes).backtrack_limit(MAX_BACKTRACKS);
                Engine::Backtracking(builder.build().map_err(syntax::invalid)?)
            }
        };
        let may_match_nothing = required.first().is_none_or(|hir| hir.properties().minimum_len() == Some(0));
        let (plan, candidates) = (Plan::new(&required), Candidates::new(required, spans_lines));
        Ok(Self { engine, candidates, plan, spans_lines, sees_returns, ignores_case, may_match_nothing })
    }

    /// Calls `each` with the lines of `text` that may match, in order and with their endings.
    pub fn candidate_lines(&self, text: &[u8], each: impl FnMut(Range<usize>) -> ControlFlow<()>) {
        self.candidates.for_each(text, each);
    }

    pub fn may_occur_in(&self, text: &[u8]) -> bool {
        self.candidates.may_occur_in(text)
    }

    /// The part of a line that the regex is run on.
    pub fn haystack<'t>(&self, line: &'t [u8]) -> &'t [u8] {
        if self.sees_returns { line.strip_suffix(b"\n").unwrap_or(line) } else { text::without_ending(line) }
    }

    pub fn is_match(&self, haystack: &[u8]) -> Result<bool> {
        match &self.engine {
            Engine::Automata(regex) => Ok(regex.is_match(haystack)),
            Engine::Backtracking(regex) => regex.is_match(&*well_formed(haystack)).map_err(too_slow),
        }
    }

    pub fn occurrences(
        &self,
        haystack: &[u8],
        mut each: impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> Result<()> {
        match &self.engine {
            Engine::Automata(regex) => {
                _ = regex.find_iter(haystack).try_for_each(|found| each(found.range()))
            }
            Engine::Backtracking(regex) => {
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

fn too_big() -> Error {
    Code::InvalidPattern
        .because("The pattern compiles to over 24 MiB. Use smaller repetition counts or fewer branches.")
}

fn too_slow(_: fancy_regex::Error) -> Error {
    Code::InvalidPattern.because(
        "The pattern passed the backtracking limit. Drop its lookaround or backreference, or its nested repetition.",
    )
}
