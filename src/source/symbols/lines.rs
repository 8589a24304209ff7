//! The layout of a text: which lines a node covers, and how they are indented.

use std::ops::RangeInclusive;

use tree_sitter::Node;

const TAB_WIDTH: usize = 8;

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

    fn get(&self, line: usize) -> &'a [u8] {
        let offset = |index: usize| self.starts.get(index).copied().unwrap_or(self.text.len());
        &self.text[offset(line - 1)..offset(line)]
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

    pub fn starts_its_line(&self, node: Node) -> bool {
        let before =
            &self.text[node.start_byte() - node.start_position().column..node.start_byte()];
        before.trim_ascii_end().is_empty()
    }

    /// Whether nothing but a comment follows the node on its line.
    pub fn ends_its_line(&self, node: Node) -> bool {
        let end = node.end_position();
        let after = self.get(end.row + 1)[end.column..].trim_ascii_start();
        end.column == 0 || after.is_empty() || after.starts_with(b"//")
    }
}
