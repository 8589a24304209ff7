//! A compiled pattern, and finding the lines that it matches.
//!
//! A fast, loose pass proposes lines ([`fast_pass`]); the real regex ([`engine`]) decides on each.

mod backtracking;
mod dfa;
mod engine;
mod fast_pass;
mod lanes;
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
use syntax::{ParsedPattern, Syntax};

pub use syntax::{Case, Flags};

pub struct Pattern {
    pub engine: RegexEngine,
    pub fast_pass: FastPass,
    /// Regular expressions that each match wherever the pattern does: on its line, or in its file.
    pub required: Vec<Hir>,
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
        let fast_pass = FastPass::new(&required, spans_lines);
        Ok(Self {
            engine,
            fast_pass,
            required,
            spans_lines,
            sees_returns,
            ignores_case,
            may_match_nothing,
        })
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
