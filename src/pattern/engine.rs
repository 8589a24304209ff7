//! The real regex, which decides whether a proposed line matches, and where.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use regex_automata::meta;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::Hir;

use super::backtracking::BacktrackingRegex;
use super::relax;
use super::syntax::Syntax;
use crate::control::Control;
use crate::error::{Code, Error, Result};

const MAX_PROGRAM_BYTES: usize = 24 << 20;
/// A widened program under this size cannot stand for a full one over the limit.
const SMALL_PROGRAM_BYTES: usize = 32 << 10;

pub enum RegexEngine {
    /// One string or several, which is what most searches are for.
    Strings(RegexMatcher),
    Finite(FiniteRegex),
    Backtracking(BacktrackingRegex),
}

/// Any other pattern with no lookaround or backreference.
///
/// Compiling can take longer than a small search. Each Unicode class, such as `\w`, costs about 0.3 ms, and
/// `grep-regex` adds to that by building engines that pay off only on long texts.
pub struct FiniteRegex {
    hir: Hir,
    /// It matches wherever the pattern does, and on ASCII text nowhere else.
    widened: meta::Regex,
    /// Compiled once a line outside ASCII may match.
    exact: OnceLock<Result<meta::Regex>>,
}

impl RegexEngine {
    pub fn compile(syntax: Syntax) -> Result<Self> {
        match syntax {
            Syntax::Regular(hir) if hir.properties().is_alternation_literal() => {
                RegexMatcher::new(&hir.to_string())
                    .map(Self::Strings)
                    .map_err(too_big)
            }
            Syntax::Regular(hir) => FiniteRegex::new(hir).map(Self::Finite),
            Syntax::Fancy(source) => BacktrackingRegex::new(&source).map(Self::Backtracking),
        }
    }

    pub fn backtracks(&self) -> bool {
        matches!(self, Self::Backtracking(_))
    }

    pub fn is_match(&self, haystack: &[u8], control: &Control) -> Result<bool> {
        if let Self::Finite(regex) = self {
            return Ok(regex.suited_to(haystack)?.is_match(haystack));
        }
        let mut is_match = false;
        self.occurrences(haystack, control, |_| {
            is_match = true;
            ControlFlow::Break(())
        })?;
        Ok(is_match)
    }

    pub fn occurrences(
        &self,
        haystack: &[u8],
        control: &Control,
        mut each: impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut goes_on = |range| each(range).is_continue() && !control.has_failed();
        match self {
            Self::Strings(matcher) => {
                _ = matcher.find_iter(haystack, |found| goes_on(found.start()..found.end()))
            }
            Self::Finite(regex) => {
                _ = regex
                    .suited_to(haystack)?
                    .find_iter(haystack)
                    .all(|found| goes_on(found.range()))
            }
            Self::Backtracking(regex) => regex.occurrences(haystack, control, each)?,
        }
        Ok(())
    }
}

impl FiniteRegex {
    fn new(hir: Hir) -> Result<Self> {
        let widened_hir = relax::widen(&hir);
        let widened = build(&widened_hir)?;
        let exact = match widened.memory_usage() {
            _ if widened_hir == hir => OnceLock::from(Ok(widened.clone())),
            0..SMALL_PROGRAM_BYTES => OnceLock::new(),
            // It may be too big, which must be said now and not in mid-search.
            _ => OnceLock::from(Ok(build(&hir)?)),
        };
        Ok(Self {
            hir,
            widened,
            exact,
        })
    }

    fn suited_to(&self, haystack: &[u8]) -> Result<&meta::Regex> {
        if haystack.is_ascii() || (self.exact.get().is_none() && !self.widened.is_match(haystack)) {
            return Ok(&self.widened);
        }
        self.exact
            .get_or_init(|| build(&self.hir))
            .as_ref()
            .map_err(Error::clone)
    }
}

fn build(hir: &Hir) -> Result<meta::Regex> {
    let config = meta::Config::new()
        .utf8_empty(false)
        .which_captures(WhichCaptures::Implicit)
        .onepass(false)
        .dfa(false)
        .nfa_size_limit(Some(MAX_PROGRAM_BYTES));
    meta::Builder::new()
        .configure(config)
        .build_from_hir(hir)
        .map_err(too_big)
}

fn too_big<Cause>(_: Cause) -> Error {
    Code::InvalidPattern.because(
        "The pattern compiles to over 24 MiB. Use smaller repetition counts or fewer branches.",
    )
}
