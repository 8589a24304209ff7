//! Long runs of comments.
//!
//! Before each comment, the scanners of Python, JavaScript and PHP look ahead to the next piece of
//! code, to see whether a statement or a block has ended. That takes time quadratic in the length
//! of a run.

use std::ops::Range;

use super::super::budget::ParseBudget;
use super::super::lexer::LexemeKind;
use super::PreparedText;

/// Shorter runs cost little, and are left for the grammar, which knows a comment better.
const MIN_RUN: usize = 32;

pub fn mask_long_runs(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    let mut masked = Vec::new();
    let mut run: Vec<Range<usize>> = Vec::new();
    let mut end_run = |run: &mut Vec<_>| {
        if run.len() >= MIN_RUN {
            masked.append(run);
        }
        run.clear();
    };
    for lexeme in prepared.lexemes() {
        match lexeme.kind {
            LexemeKind::Comment => run.push(lexeme.range()),
            _ => end_run(&mut run),
        }
    }
    end_run(&mut run);
    // An unclosed comment is an error, which the grammar has to see.
    masked.pop_if(|last| {
        let comment = &prepared.text[last.clone()];
        comment.starts_with(b"/*") && !comment.ends_with(b"*/")
    });
    for comment in &masked {
        prepared.mask(comment.clone());
    }
    prepared.masked_comments = masked;
    Some(())
}
