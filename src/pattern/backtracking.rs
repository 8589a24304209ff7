//! Lookaround and backreferences, on `fancy-regex`.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::str::Utf8Chunk;

use fancy_regex::{BytesMode, Input, Regex, RegexBuilder};

use super::syntax;
use crate::control::Control;
use crate::error::{Code, Result};

const MAX_BACKTRACKS: usize = 10_000_000;
const OVER_LIMIT: &str = "The pattern passed the backtracking limit.";
/// About how many bytes the engine may cross between two looks at the control, which can read the clock.
const BYTES_BETWEEN_CHECKS: usize = 1 << 16;

pub struct BacktrackingRegex(Regex);

impl BacktrackingRegex {
    pub fn new(source: &str) -> Result<Self> {
        let mut builder = RegexBuilder::new(source);
        builder
            .bytes_mode(BytesMode::UnicodeBytes)
            .backtrack_limit(MAX_BACKTRACKS);
        builder.build().map(Self).map_err(syntax::invalid)
    }

    pub fn occurrences(
        &self,
        haystack: &[u8],
        control: &Control,
        mut each: impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> Result<()> {
        let haystack = StoppableText {
            text: &well_formed(haystack),
            control,
            unchecked_bytes: Cell::new(0),
        };
        let mut matches = self.0.find_iter(&haystack);
        let mut reached = 0;
        loop {
            let found = match catch_unwind(AssertUnwindSafe(|| matches.next())) {
                Ok(found) => found
                    .transpose()
                    .map_err(|_| Code::InvalidPattern.because(OVER_LIMIT))?,
                Err(panic) => {
                    control.check()?;
                    resume_unwind(panic)
                }
            };
            // `\K` in a subroutine can move a match's start back, or past its end.
            let Some(found) =
                found.filter(|found| reached <= found.start && found.start <= found.end)
            else {
                return Ok(());
            };
            reached = found.end;
            if each(found).is_break() {
                return Ok(());
            }
        }
    }
}

/// The engine steps by UTF-8 lead bytes, so a stray one would hide the text after it.
/// Each becomes an ASCII substitute character, which keeps every offset.
fn well_formed(text: &[u8]) -> Cow<'_, [u8]> {
    if str::from_utf8(text).is_ok() {
        return text.into();
    }
    let mend = |chunk: Utf8Chunk<'_>| {
        [
            chunk.valid().as_bytes(),
            &b"\x1A\x1A\x1A"[..chunk.invalid().len()],
        ]
        .concat()
    };
    text.utf8_chunks().flat_map(mend).collect()
}

/// The engine cannot be cancelled, and its limit does not count a lookaround's scan, so one long line
/// could take hours. It asks for the text at every step, though, and that is where this unwinds out of it.
struct StoppableText<'a> {
    text: &'a [u8],
    control: &'a Control,
    unchecked_bytes: Cell<usize>,
}

impl Input for StoppableText<'_> {
    type Match<'t>
        = Range<usize>
    where
        Self: 't;

    fn as_bytes(&self) -> &[u8] {
        // One step may scan the whole text.
        self.unchecked_bytes
            .update(|bytes| bytes + self.text.len() + 1);
        if self.unchecked_bytes.get() >= BYTES_BETWEEN_CHECKS {
            self.unchecked_bytes.set(0);
            if self.control.has_failed() {
                resume_unwind(Box::new(()));
            }
        }
        self.text
    }

    fn make_match(&self, start: usize, end: usize) -> Range<usize> {
        start..end
    }

    fn len(&self) -> usize {
        self.text.len()
    }

    fn is_char_boundary(&self, at: usize) -> bool {
        self.text.is_char_boundary(at)
    }

    fn is_ascii(&self) -> bool {
        self.text.is_ascii()
    }

    fn prev_codepoint_ix(&self, at: usize) -> usize {
        self.text.prev_codepoint_ix(at)
    }

    fn advance_position(&self, at: usize) -> usize {
        self.text.advance_position(at)
    }
}
