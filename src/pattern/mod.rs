//! A compiled pattern, and finding the lines that it matches.
//!
//! A fast, loose pass proposes lines ([`fast_pass`]); the real regex ([`engine`]) decides on each.

mod backtracking;
mod dfa;
mod engine;
mod fast_pass;
mod lanes;
mod legacy;
mod line_breaks;
mod literals;
mod relax;
mod syntax;
#[cfg(test)]
pub mod tests;

use regex_syntax::hir::Hir;

use crate::error::Result;
use crate::text;
use engine::RegexEngine;
use fast_pass::FastPass;
use legacy::LegacyProbe;
use syntax::{ParsedPattern, Syntax};

pub use line_breaks::asks_for_line_breaks;
pub use syntax::{Case, Flags};

pub struct Pattern {
    pub engine: RegexEngine,
    pub fast_pass: FastPass,
    /// Regular expressions that each match wherever the pattern does: on its line, or in its file.
    pub required: Vec<Hir>,
    /// `None` if no encoding could change what it matches.
    pub legacy: Option<LegacyProbe>,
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
        Ok(ParsedPattern {
            syntax: Syntax::Regular(_),
            ..
        })
    )
}

impl Pattern {
    pub fn compile(source: &str, flags: Flags) -> Result<Self> {
        let ParsedPattern {
            syntax,
            required,
            ignores_case,
            spans_lines,
            sees_returns,
        } = syntax::parse(source, flags)?;
        let engine = RegexEngine::compile(syntax)?;
        let may_match_nothing = required
            .first()
            .is_none_or(|hir| hir.properties().minimum_len() == Some(0));
        let legacy = required
            .first()
            .and_then(|hir| LegacyProbe::new(hir, engine.backtracks()));
        let fast_pass = FastPass::new(&required, spans_lines);
        Ok(Self {
            engine,
            fast_pass,
            required,
            legacy,
            spans_lines,
            sees_returns,
            ignores_case,
            may_match_nothing,
        })
    }

    /// How many occurrences are worth looking for in a line. Where matches can be of any length, each
    /// search may run to the line's end, and finding them all would take quadratic time.
    pub fn max_occurrences(&self, line_bytes: usize, at_least: usize) -> usize {
        const MAX_BYTES_CROSSED: usize = 4 << 20;
        let is_bounded =
            !self.engine.backtracks() && self.required[0].properties().maximum_len().is_some();
        if is_bounded {
            usize::MAX
        } else {
            (MAX_BYTES_CROSSED / line_bytes.max(1)).max(at_least)
        }
    }

    /// Whether every line that is not UTF-8 must be looked at, even if the fast pass passes over it.
    pub fn spells_non_ascii(&self) -> bool {
        self.legacy
            .as_ref()
            .is_some_and(|legacy| legacy.spells_non_ascii)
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
