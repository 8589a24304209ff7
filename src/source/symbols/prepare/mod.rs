//! Passes that run over a file's text before the grammar reads it.
//!
//! A pass masks what would make the parser slow, wrong or unsafe, or refuses the file. Masking
//! moves no byte and no line break, so positions in the tree are positions in the file.

pub mod blocks;
pub mod comments;
mod conflicts;
pub mod import_types;
pub mod nesting;
pub mod python_bodies;
pub mod scanner_state;
pub mod shell;

use std::borrow::Cow;
use std::ops::Range;

use super::budget::ParseBudget;
use super::languages::LanguageSpec;
use super::lexer::{Dialect, Lexer};

/// Returns `None` if the text is beyond a limit.
pub type TextPass = fn(&mut PreparedText, &ParseBudget) -> Option<()>;

pub struct PreparedText<'a> {
    pub text: Cow<'a, [u8]>,
    pub dialect: Dialect,
    /// Text that a pass found to be broken, in order.
    pub errors: Vec<Range<usize>>,
    /// Whether a pass masked a bracket that had no partner. The grammar then sees no error there.
    pub has_unpaired_brackets: bool,
    /// Comments that were masked, and so are not in the tree.
    pub masked_comments: Vec<Range<usize>>,
    /// Whether bodies were masked. That leaves many blank lines, which the parser should jump over.
    pub has_masked_bodies: bool,
}

impl<'a> PreparedText<'a> {
    /// Returns `None` if the text is beyond a limit.
    pub fn new(language: &LanguageSpec, text: &'a [u8], budget: &ParseBudget) -> Option<Self> {
        let mut prepared = Self {
            text: Cow::Borrowed(text),
            dialect: language.dialect,
            errors: Vec::new(),
            has_unpaired_brackets: false,
            masked_comments: Vec::new(),
            has_masked_bodies: false,
        };
        conflicts::mask_markers(&mut prepared);
        if let Some(hint) = language.symbol_hint {
            blocks::mask_without_symbols(&mut prepared, hint);
        }
        for pass in language.passes {
            if budget.is_spent() {
                return None;
            }
            pass(&mut prepared, budget)?;
        }
        nesting::check_brackets(&prepared)?;
        prepared.errors.sort_by_key(|error| error.start);
        Some(prepared)
    }

    fn lexemes(&self) -> Lexer<'_> {
        Lexer::for_file(&self.text, self.dialect)
    }

    fn mask(&mut self, bytes: Range<usize>) {
        blank(&mut self.text.to_mut()[bytes]);
    }
}

/// Turns everything but line breaks into spaces.
pub fn blank(bytes: &mut [u8]) {
    for byte in bytes {
        *byte = if *byte == b'\n' { b'\n' } else { b' ' };
    }
}
