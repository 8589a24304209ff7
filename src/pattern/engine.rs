//! The real regex, which decides whether a proposed line matches, and where.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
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
    Finite(Box<FiniteRegex>),
    Backtracking(BacktrackingRegex),
}

/// A pattern with no lookaround or backreference.
///
/// Ripgrep's matcher takes about a millisecond to compile for each Unicode class, such as `\w`, which is
/// longer than a small search. So it is compiled only once a line outside ASCII may match.
pub struct FiniteRegex {
    /// It matches wherever the pattern does, and on ASCII text nowhere else.
    widened: meta::Regex,
    /// `None` if widening changed nothing, so that the result is exact on any text.
    exact: Option<(Hir, OnceLock<Result<RegexMatcher>>)>,
}

impl RegexEngine {
    pub fn compile(syntax: Syntax) -> Result<Self> {
        Ok(match syntax {
            Syntax::Regular(hir) => Self::Finite(Box::new(FiniteRegex::new(hir)?)),
            Syntax::Fancy(source) => Self::Backtracking(BacktrackingRegex::new(&source)?),
        })
    }

    pub fn is_match(&self, haystack: &[u8], control: &Control) -> Result<bool> {
        if let Self::Finite(regex) = self
            && regex.exact_matcher_for(haystack)?.is_none()
        {
            return Ok(regex.widened.is_match(haystack));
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
        let regex = match self {
            Self::Finite(regex) => regex,
            Self::Backtracking(regex) => return regex.occurrences(haystack, control, each),
        };
        let mut goes_on = |range| each(range).is_continue() && !control.has_failed();
        match regex.exact_matcher_for(haystack)? {
            Some(exact) => {
                _ = exact.find_iter(haystack, |found| goes_on(found.start()..found.end()))
            }
            None => {
                _ = regex
                    .widened
                    .find_iter(haystack)
                    .all(|found| goes_on(found.range()))
            }
        }
        Ok(())
    }
}

impl FiniteRegex {
    fn new(hir: Hir) -> Result<Self> {
        let widened_hir = relax::widen(&hir);
        let config = meta::Config::new()
            .utf8_empty(false)
            .which_captures(WhichCaptures::Implicit)
            .onepass(false)
            .dfa(false)
            .nfa_size_limit(Some(MAX_PROGRAM_BYTES));
        let widened = meta::Builder::new()
            .configure(config)
            .build_from_hir(&widened_hir)
            .map_err(too_big)?;
        if widened_hir == hir {
            return Ok(Self {
                widened,
                exact: None,
            });
        }
        let matcher = match widened.memory_usage() {
            0..SMALL_PROGRAM_BYTES => OnceLock::new(),
            // It may be too big, which must be said now and not in mid-search.
            _ => OnceLock::from(Ok(exact_matcher(&hir)?)),
        };
        Ok(Self {
            widened,
            exact: Some((hir, matcher)),
        })
    }

    /// `None` if the widened regex gives the right answer for this text.
    fn exact_matcher_for(&self, haystack: &[u8]) -> Result<Option<&RegexMatcher>> {
        let Some((hir, matcher)) = &self.exact else {
            return Ok(None);
        };
        if haystack.is_ascii() || (matcher.get().is_none() && !self.widened.is_match(haystack)) {
            return Ok(None);
        }
        matcher
            .get_or_init(|| exact_matcher(hir))
            .as_ref()
            .map(Some)
            .map_err(Error::clone)
    }
}

fn exact_matcher(hir: &Hir) -> Result<RegexMatcher> {
    let mut builder = RegexMatcherBuilder::new();
    // The printed tree spells out every flag, and has more groups than the pattern had.
    builder
        .nest_limit(1000)
        .size_limit(MAX_PROGRAM_BYTES)
        .dfa_size_limit(2 << 20);
    builder.build(&hir.to_string()).map_err(too_big)
}

fn too_big<Cause>(_: Cause) -> Error {
    Code::InvalidPattern.because(
        "The pattern compiles to over 24 MiB. Use smaller repetition counts or fewer branches.",
    )
}
