//! Choosing a few strings, one of which is in every match, for a vectorised search.

use regex_syntax::hir::literal::{Extractor, Literal, Seq};
use regex_syntax::hir::{Hir, HirKind};

/// The vectorised search takes up to 64 strings, and is fastest with few.
const MAX_STRINGS: usize = 64;
const MAX_STRINGS_IN_RUN: usize = 24;
const MAX_STARTS: usize = 48;

pub struct RequiredLiterals(Seq);

impl RequiredLiterals {
    pub fn best(candidates: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        candidates.into_iter().flatten().reduce(|best, next| {
            if next.score() > best.score() {
                next
            } else {
                best
            }
        })
    }

    pub fn of(hir: &Hir) -> Option<Self> {
        match hir.kind() {
            HirKind::Capture(capture) => Self::of(&capture.sub),
            HirKind::Repetition(repetition) if repetition.min > 0 => {
                Self::best([Self::usable(prefixes(hir)), Self::of(&repetition.sub)])
            }
            HirKind::Alternation(branches) => {
                let mut all = Seq::empty();
                for branch in branches {
                    all.union(&mut Self::of(branch)?.0);
                }
                for length in [4, 3] {
                    if all.len() > Some(MAX_STRINGS) {
                        all.keep_first_bytes(length);
                        all.sort();
                        all.dedup();
                    }
                }
                Self::usable(all)
            }
            HirKind::Concat(parts) => {
                let prefixes: Vec<_> = parts.iter().take(2 * MAX_STARTS).map(prefixes).collect();
                let runs = (0..parts.len().min(MAX_STARTS))
                    .map(|start| Self::usable(run(&prefixes[start..])));
                Self::best(runs.chain(parts.iter().take(MAX_STARTS).map(Self::of)))
            }
            _ => Self::usable(prefixes(hir)),
        }
    }

    pub fn strings(&self) -> &[Literal] {
        self.0.literals().unwrap_or_default()
    }

    pub fn shortest(&self) -> usize {
        self.0.min_literal_len().unwrap_or(0)
    }

    fn usable(strings: Seq) -> Option<Self> {
        (strings.len()? <= MAX_STRINGS && strings.min_literal_len()? > 0).then_some(Self(strings))
    }

    fn score(&self) -> isize {
        3 * self.shortest().min(16) as isize - self.strings().len().ilog2() as isize
    }
}

fn prefixes(hir: &Hir) -> Seq {
    Extractor::new()
        .limit_class(4)
        .limit_total(MAX_STRINGS)
        .extract(hir)
}

/// The strings that consecutive parts of a pattern begin with, for as long as they stay few.
fn run(parts: &[Seq]) -> Seq {
    let mut strings = Seq::singleton(Literal::exact(Vec::new()));
    for part in parts {
        if strings.is_inexact()
            || strings
                .max_cross_len(part)
                .is_none_or(|count| count > MAX_STRINGS_IN_RUN)
        {
            break;
        }
        strings.cross_forward(&mut part.clone());
    }
    strings
}
