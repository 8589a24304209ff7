//! The layout of a text: which lines a node covers, and how they are indented.

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};

use tree_sitter::{Node, Point};

const TAB_WIDTH: usize = 8;
/// Bounds the search for comments, which is made for each key of a line.
const MAX_RUN_LINES: usize = 100;
const MIN_GAP_BYTES: usize = 64;
/// The parser searches its list of parts from the start for each token, so the list must be short.
const MAX_GAPS: usize = 256;

pub struct LineTable<'a> {
    text: &'a [u8],
    starts: Vec<usize>,
}

pub fn first_line(node: Node) -> usize {
    node.start_position().row + 1
}

/// A node that takes in its line break, as `#define` does, still ends on that line.
pub fn last_line(node: Node) -> usize {
    let end = node.end_position();
    let line = if end.column == 0 {
        end.row
    } else {
        end.row + 1
    };
    line.max(first_line(node))
}

pub fn span(node: Node) -> RangeInclusive<usize> {
    first_line(node)..=last_line(node)
}

impl<'a> LineTable<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text).map(|at| at + 1);
        Self {
            text,
            starts: std::iter::once(0).chain(breaks).collect(),
        }
    }

    /// The offset of the line's first byte, or the text's length if there is no such line.
    fn start_of(&self, line: usize) -> usize {
        self.starts
            .get(line - 1)
            .copied()
            .unwrap_or(self.text.len())
    }

    pub fn get(&self, line: usize) -> &'a [u8] {
        &self.text[self.start_of(line)..self.start_of(line + 1)]
    }

    /// The last line that a reader would count. A final line break starts no new one.
    pub fn last_line(&self) -> usize {
        self.at_byte(self.text.len().saturating_sub(1))
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn at_byte(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn trimmed(&self, line: usize) -> &'a [u8] {
        self.get(line).trim_ascii()
    }

    /// The last line from `first` to `last` that is not blank, or else `first`.
    pub fn last_filled(&self, first: usize, last: usize) -> usize {
        let filled = (first..=last).rfind(|&line| !self.trimmed(line).is_empty());
        filled.unwrap_or(first)
    }

    /// Where a declaration ends. In Scala, a body that ends by indentation takes in the white space and
    /// the comments that lead to the next declaration.
    pub fn last_own_line(&self, node: Node) -> usize {
        let first = first_line(node);
        let filled = self.text[node.byte_range()].trim_ascii_end().len();
        let last = self.at_byte(node.start_byte() + filled.saturating_sub(1));
        let leads_to_next = |line| match self.trimmed(line) {
            [.., b'}' | b';'] => false,
            [] => true,
            [b'/', b'/' | b'*', ..] | [b'*'] | [b'*', b' ' | b'/', ..] => {
                self.indent(line) <= self.indent(first) + 1
            }
            _ => false,
        };
        (first..=last)
            .rfind(|&line| !leads_to_next(line))
            .unwrap_or(last)
    }

    /// The first of the lines directly above `line` that each start with one of `starts`, or else `line`.
    pub fn first_of_run_above(&self, line: usize, starts: &[&str]) -> usize {
        let is_in_run = |&above: &usize| {
            let text = self.get(above).trim_ascii_start();
            starts
                .iter()
                .any(|start| text.starts_with(start.as_bytes()))
        };
        (1..line)
            .rev()
            .take(MAX_RUN_LINES)
            .take_while(is_in_run)
            .last()
            .unwrap_or(line)
    }

    /// The width of the line's indentation, in columns.
    pub fn indent(&self, line: usize) -> usize {
        let mut width = 0;
        for byte in self.get(line) {
            match byte {
                b' ' => width += 1,
                b'\t' => width += TAB_WIDTH - width % TAB_WIDTH,
                _ => break,
            }
        }
        width
    }

    /// The lines of `bytes`, if nothing else is on them but a `//` comment at the end.
    pub fn filled_by(&self, bytes: Range<usize>) -> Option<RangeInclusive<usize>> {
        let first = self.at_byte(bytes.start);
        let last = self.at_byte(bytes.end.checked_sub(1)?).max(first);
        let before = self.text[self.start_of(first)..bytes.start].trim_ascii_end();
        let after = self.text[bytes.end..self.start_of(last + 1)].trim_ascii_start();
        let is_alone = before.is_empty() && (after.is_empty() || after.starts_with(b"//"));
        is_alone.then_some(first..=last)
    }

    /// The parts of `masked`, a masked copy of the text, that lie between its longest runs of blank
    /// lines. The parser would otherwise step through those one byte at a time.
    pub fn parts_between_blank_lines(&self, masked: &[u8]) -> Vec<tree_sitter::Range> {
        let bytes = |lines: &Range<usize>| self.start_of(lines.start)..self.start_of(lines.end);
        let mut gaps = Vec::new();
        let mut gap_start = 1;
        for line in 1..self.count() {
            if !masked[bytes(&(line..line + 1))]
                .iter()
                .all(u8::is_ascii_whitespace)
            {
                gaps.push(gap_start..line);
                gap_start = line + 1;
            }
        }
        gaps.retain(|gap| gap.start > 1 && bytes(gap).len() >= MIN_GAP_BYTES);
        gaps.sort_by_key(|gap| Reverse(bytes(gap).len()));
        gaps.truncate(MAX_GAPS);
        gaps.sort_by_key(|gap| gap.start);

        let mut parts = Vec::new();
        let mut part_start = 1;
        for gap in gaps {
            parts.push(self.parser_range(part_start..gap.start));
            part_start = gap.end;
        }
        parts.push(self.parser_range(part_start..self.count() + 1));
        parts
    }

    fn parser_range(&self, lines: Range<usize>) -> tree_sitter::Range {
        let point = |offset: usize| {
            let line = self.at_byte(offset);
            Point::new(line - 1, offset - self.start_of(line))
        };
        let (start_byte, end_byte) = (self.start_of(lines.start), self.start_of(lines.end));
        tree_sitter::Range {
            start_byte,
            end_byte,
            start_point: point(start_byte),
            end_point: point(end_byte),
        }
    }
}
