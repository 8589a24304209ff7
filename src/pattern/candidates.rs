//! The fast pass: proposes every line that matches, and few that do not.

use std::ops::{ControlFlow, Range};

use bstr::ByteSlice;
use regex_automata::util::prefilter::Prefilter;
use regex_automata::{MatchKind, Span};
use regex_syntax::hir::Hir;

use super::automaton::Automaton;
use super::literals::Needles;
use crate::text;

pub enum Candidates {
    Containing(Prefilter),
    AcceptedBy(Automaton),
    EveryLine,
}

impl Candidates {
    pub fn new(required: Vec<Hir>, spans_lines: bool) -> Self {
        let needles = Needles::best(required.iter().map(Needles::of));
        let is_foreign = needles.as_ref().is_some_and(|needles| {
            needles
                .strings()
                .iter()
                .all(|needle| !needle.as_bytes().is_ascii())
        });
        // One or two ASCII characters are on most lines, unless they are all that is asked for.
        let is_selective = needles.as_ref().is_some_and(|needles| {
            needles.shortest() >= 3
                || required[0].properties().maximum_len() == Some(needles.shortest())
        });
        let prefilter =
            needles.and_then(|needles| Prefilter::new(MatchKind::LeftmostFirst, needles.strings()));
        match prefilter {
            Some(prefilter)
                if spans_lines || is_foreign || (is_selective && prefilter.is_fast()) =>
            {
                Self::Containing(prefilter)
            }
            _ => {
                let most_demanding = required
                    .iter()
                    .max_by_key(|hir| hir.properties().minimum_len());
                let automaton = most_demanding
                    .filter(|_| !spans_lines)
                    .and_then(Automaton::new);
                automaton
                    .map(Self::AcceptedBy)
                    .or(prefilter.map(Self::Containing))
                    .unwrap_or(Self::EveryLine)
            }
        }
    }

    pub fn may_occur_in(&self, text: &[u8]) -> bool {
        match self {
            Self::Containing(needles) => needles.find(text, Span::from(0..text.len())).is_some(),
            _ => true,
        }
    }

    pub fn for_each(&self, text: &[u8], mut each: impl FnMut(Range<usize>) -> ControlFlow<()>) {
        let mut from = 0;
        let _ = match self {
            Self::Containing(needles) => std::iter::from_fn(|| {
                let line = text::line_around(
                    text,
                    needles.find(text, Span::from(from..text.len()))?.start,
                );
                from = line.end;
                Some(line)
            })
            .try_for_each(each),
            Self::AcceptedBy(automaton) => automaton
                .line_ends(text)
                .into_iter()
                .try_for_each(|last| each(text::line_around(text, last))),
            Self::EveryLine => text.lines_with_terminator().try_for_each(|line| {
                from += line.len();
                each(from - line.len()..from)
            }),
        };
    }
}
