//! A compiled pattern, and finding the lines that it matches.
//!
//! A fast, loose pass proposes lines ([`candidates`]); the real regex ([`engine`]) decides on each.

mod automaton;
mod backtracking;
mod candidates;
mod dfa;
mod engine;
mod literals;
mod relax;
mod syntax;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};

use crate::error::Result;
use crate::signature::Plan;
use crate::text;
use candidates::Candidates;
use engine::Engine;
use syntax::{Parsed, Syntax};

pub use syntax::{Case, Flags};

pub struct Pattern {
    pub engine: Engine,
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

/// Whether the pattern parses, with no lookaround or backreference. Only its size can then fail it.
pub fn is_regular(source: &str, flags: Flags) -> bool {
    matches!(
        syntax::parse(source, flags),
        Ok(Parsed {
            syntax: Syntax::Regular(_),
            ..
        })
    )
}

impl Pattern {
    pub fn compile(source: &str, flags: Flags) -> Result<Self> {
        let Parsed {
            syntax,
            required,
            ignores_case,
            spans_lines,
            sees_returns,
        } = syntax::parse(source, flags)?;
        let engine = Engine::compile(syntax)?;
        let may_match_nothing = required
            .first()
            .is_none_or(|hir| hir.properties().minimum_len() == Some(0));
        let (plan, candidates) = (Plan::new(&required), Candidates::new(required, spans_lines));
        Ok(Self {
            engine,
            candidates,
            plan,
            spans_lines,
            sees_returns,
            ignores_case,
            may_match_nothing,
        })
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
        if self.sees_returns {
            line.strip_suffix(b"\n").unwrap_or(line)
        } else {
            text::without_ending(line)
        }
    }
}
