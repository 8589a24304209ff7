//! The real regex, which decides whether a proposed line matches, and where.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use regex_automata::meta::{self, Regex};
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::Hir;

use super::backtracking::Backtracking;
use super::relax;
use super::syntax::Syntax;
use crate::control::Control;
use crate::error::{Code, Error, Result};

const MAX_PROGRAM_BYTES: usize = 24 << 20;
/// A blurred program under this size cannot stand for a full one over the limit.
const SMALL_PROGRAM_BYTES: usize = 32 << 10;

pub enum Engine {
    Automata(Automata),
    Backtracking(Backtracking),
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
            Syntax::Fancy(source) => Backtracking::new(&source).map(Self::Backtracking),
        }
    }

    pub fn is_match(&self, haystack: &[u8], control: &Control) -> Result<bool> {
        if let Self::Automata(automata) = self {
            return Ok(automata.suited_to(haystack)?.is_match(haystack));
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
        match self {
            Self::Automata(automata) => {
                let mut matches = automata.suited_to(haystack)?.find_iter(haystack);
                let _ =
                    matches.find(|found| each(found.range()).is_break() || control.has_failed());
                Ok(())
            }
            Self::Backtracking(regex) => regex.occurrences(haystack, control, each),
        }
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
        Ok(Self {
            hir,
            for_ascii,
            for_any,
        })
    }

    fn suited_to(&self, haystack: &[u8]) -> Result<&Regex> {
        if haystack.is_ascii()
            || (self.for_any.get().is_none() && !self.for_ascii.is_match(haystack))
        {
            return Ok(&self.for_ascii);
        }
        self.for_any
            .get_or_init(|| build(&self.hir))
            .as_ref()
            .map_err(Error::clone)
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
