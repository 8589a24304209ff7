//! The comments and attributes that stand above a declaration and belong to it.

use std::collections::HashMap;
use std::ops::Range;

use super::lines::LineTable;

struct Preamble {
    first_line: usize,
    is_attribute: bool,
}

/// Comments and attributes that have their lines to themselves, by last line.
#[derive(Default)]
pub struct Preambles(HashMap<usize, Preamble>);

impl Preambles {
    pub fn add_comment(&mut self, bytes: Range<usize>, lines: &LineTable) {
        self.add(bytes, false, lines);
    }

    pub fn add_attribute(&mut self, bytes: Range<usize>, lines: &LineTable) {
        self.add(bytes, true, lines);
    }

    fn add(&mut self, bytes: Range<usize>, is_attribute: bool, lines: &LineTable) {
        if let Some(span) = lines.filled_by(bytes) {
            let preamble = Preamble {
                first_line: *span.start(),
                is_attribute,
            };
            self.0.insert(*span.end(), preamble);
        }
    }

    /// The lines where the comments, and where the attributes, directly above `line` begin.
    pub fn take_above(&mut self, line: usize) -> (usize, usize) {
        let mut doc_line = line;
        let mut start_line = line;
        while let Some(above) = self.0.remove(&(doc_line - 1)) {
            doc_line = above.first_line;
            if above.is_attribute {
                start_line = doc_line;
            }
        }
        (doc_line, start_line)
    }
}
