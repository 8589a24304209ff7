//! Runs tree-sitter within limits on time and memory.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser, Range, Tree};
use tree_sitter_language::LanguageFn;

use super::TIME_LIMIT;
use crate::control::Control;

/// Tree-sitter reports progress every hundred steps. Each step allocates, so a limit on the
/// reports is a limit on memory.
const MAX_PROGRESS_REPORTS: usize = 40_000;
/// A lexer can cross the whole file in one step. It gets the text in pieces of this size, so that
/// it can be stopped between them.
const PIECE_BYTES: usize = 16 * 1024;

/// Documents and data are read by code that cannot always be stopped, so only a text that is sure to
/// be done long before the deadline is begun.
const MAX_DOCUMENT_BYTES: usize = 2 << 20;
const DOCUMENT_BYTES_PER_MICROSECOND: u128 = 1;

pub struct ParseBudget<'a> {
    control: &'a Control,
    deadline: Instant,
}

impl<'a> ParseBudget<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self::within(TIME_LIMIT, control)
    }

    pub fn within(time: Duration, control: &'a Control) -> Self {
        Self {
            control,
            deadline: Instant::now() + time,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.control.has_failed() || Instant::now() >= self.deadline
    }

    pub fn admits_document(&self, text: &[u8]) -> bool {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        text.len() <= MAX_DOCUMENT_BYTES
            && text.len() as u128 <= time_left.as_micros() * DOCUMENT_BYTES_PER_MICROSECOND
    }

    /// Parses the `parts` of `text`, or all of it if there are none.
    pub fn parse(&self, grammar: LanguageFn, text: &[u8], parts: &[Range]) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        parser.set_included_ranges(parts).ok()?;
        // A text that is cut short still ends its line, as Kotlin's scanner may wait for that forever.
        let mut ending = &b"\n"[..];
        let mut read = |offset: usize, _| {
            if self.is_spent() {
                return std::mem::take(&mut ending);
            }
            let rest = text.get(offset..).unwrap_or_default();
            &rest[..rest.len().min(PIECE_BYTES)]
        };
        let mut reports = 0;
        let mut on_progress = |_: &ParseState| {
            reports += 1;
            if reports > MAX_PROGRESS_REPORTS || self.is_spent() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        let tree = parser.parse_with_options(&mut read, None, Some(options))?;
        // If `read` ended the text early, the tree covers only part of the file.
        if self.is_spent() { None } else { Some(tree) }
    }
}
