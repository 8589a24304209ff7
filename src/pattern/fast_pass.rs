//! The fast pass: proposes every line that matches, and few that do not.

use std::cell::Cell;

use grep_matcher::{LineMatchKind, LineTerminator, Match, Matcher, NoCaptures, NoError};
use regex_automata::util::prefilter::Prefilter;
use regex_automata::{MatchKind, Span};
use regex_syntax::hir::Hir;

use super::lanes::LaneDfa;
use super::literals::RequiredLiterals;

pub enum FastPass {
    /// Every match holds one of these strings.
    Literals(Prefilter),
    Dfa(LaneDfa),
    EveryLine,
}

impl FastPass {
    pub fn new(required: &[Hir], spans_lines: bool) -> Self {
        let literals = RequiredLiterals::best(required.iter().map(RequiredLiterals::of));
        let is_non_ascii = literals.as_ref().is_some_and(|literals| {
            literals
                .strings()
                .iter()
                .all(|literal| !literal.as_bytes().is_ascii())
        });
        // One or two ASCII characters are on most lines, unless they are all that is asked for.
        let is_selective = literals.as_ref().is_some_and(|literals| {
            literals.shortest() >= 3
                || required[0].properties().maximum_len() == Some(literals.shortest())
        });
        let prefilter = literals
            .and_then(|literals| Prefilter::new(MatchKind::LeftmostFirst, literals.strings()));
        let is_enough =
            |prefilter: &Prefilter| is_non_ascii || (is_selective && prefilter.is_fast());
        if !spans_lines
            && !prefilter.as_ref().is_some_and(is_enough)
            && let Some(most_demanding) = required
                .iter()
                .max_by_key(|hir| hir.properties().minimum_len())
            && let Some(dfa) = LaneDfa::new(most_demanding)
        {
            return Self::Dfa(dfa);
        }
        prefilter.map_or(Self::EveryLine, Self::Literals)
    }

    pub fn may_occur_in(&self, text: &[u8]) -> bool {
        match self {
            Self::Literals(literals) => literals.find(text, Span::from(0..text.len())).is_some(),
            Self::Dfa(_) | Self::EveryLine => true,
        }
    }

    /// For one search of `text`, which the DFA goes over all at once.
    pub fn matcher(&self, text: &[u8]) -> CandidateMatcher<'_> {
        let line_ends = match self {
            Self::Dfa(dfa) => dfa.line_ends(text),
            Self::Literals(_) | Self::EveryLine => Vec::new(),
        };
        CandidateMatcher {
            pass: self,
            text_len: text.len(),
            line_ends,
            passed: Cell::new(0),
        }
    }
}

/// A fast pass as `grep-searcher` sees it: it matches the lines that the pass proposes.
///
/// The sink must run the real regex on each. It needs every occurrence anyway, so confirming the line
/// here would run the regex twice.
pub struct CandidateMatcher<'a> {
    pass: &'a FastPass,
    text_len: usize,
    /// The last byte of each line that the DFA proposes, and how many of those the search has passed.
    line_ends: Vec<usize>,
    passed: Cell<usize>,
}

impl CandidateMatcher<'_> {
    /// An offset within the first proposed line of `rest`, which is an end of the text.
    #[inline]
    fn first_in(&self, rest: &[u8]) -> Option<usize> {
        match self.pass {
            FastPass::Literals(literals) => {
                Some(literals.find(rest, Span::from(0..rest.len()))?.start)
            }
            FastPass::Dfa(_) => {
                let start = self.text_len - rest.len();
                while *self.line_ends.get(self.passed.get())? < start {
                    self.passed.update(|passed| passed + 1);
                }
                Some(self.line_ends[self.passed.get()] - start)
            }
            FastPass::EveryLine => Some(0),
        }
    }
}

impl Matcher for CandidateMatcher<'_> {
    type Captures = NoCaptures;
    type Error = NoError;

    #[inline]
    fn find_candidate_line(&self, rest: &[u8]) -> Result<Option<LineMatchKind>, NoError> {
        Ok(self.first_in(rest).map(LineMatchKind::Confirmed))
    }

    fn find_at(&self, rest: &[u8], at: usize) -> Result<Option<Match>, NoError> {
        Ok(self
            .first_in(&rest[at..])
            .map(|offset| Match::zero(at + offset)))
    }

    fn new_captures(&self) -> Result<NoCaptures, NoError> {
        Ok(NoCaptures::new())
    }

    /// No match crosses one, which lets the searcher use [`Self::find_candidate_line`].
    fn line_terminator(&self) -> Option<LineTerminator> {
        Some(LineTerminator::byte(b'\n'))
    }
}
