//! The lines that a search found, by file. A scan makes them and a snapshot keeps them.

pub mod line;
mod revision;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

pub use line::Line;
pub use revision::{MAX_SOURCE_BYTES, Revision};

pub const MAX_KEPT_LINES: usize = 50_000;

/// How much of the matching lines a search keeps.
#[derive(Clone, Copy)]
pub struct Retention {
    pub max_lines: usize,
    pub max_bytes: usize,
    /// The width of an excerpt.
    pub max_line_bytes: usize,
    /// A line longer than this is kept as an excerpt.
    pub whole_line_bytes: usize,
}

pub struct FileMatches {
    /// As results show it.
    pub path: String,
    pub real: PathBuf,
    pub revision: Revision,
    /// Exact, however many lines were kept.
    pub count: usize,
    /// The kept lines or, if there are none, the first as a sample.
    pub lines: Vec<Line>,
    pub kept: usize,
    /// The number of its first match.
    pub first_index: usize,
    /// In order. Empty unless the search was among changed files.
    pub changed_lines: Vec<Range<usize>>,
}

impl FileMatches {
    pub fn mark_changed(&mut self, changed_lines: Vec<Range<usize>>) {
        self.changed_lines = changed_lines;
        for place in 0..self.lines.len() {
            self.lines[place].is_changed = self.has_changed(self.lines[place].number);
        }
    }

    pub fn has_changed(&self, line: usize) -> bool {
        let place = self
            .changed_lines
            .partition_point(|lines| lines.end <= line);
        self.changed_lines
            .get(place)
            .is_some_and(|lines| lines.contains(&line))
    }

    /// The number of the match on this line, if that is one of those held.
    pub fn index_of_line(&self, number: usize) -> Option<usize> {
        Some(self.first_index + self.place_of_line(number)?)
    }

    pub fn line_at(&self, number: usize) -> Option<&Line> {
        Some(&self.lines[self.place_of_line(number)?])
    }

    fn place_of_line(&self, number: usize) -> Option<usize> {
        self.lines
            .binary_search_by_key(&number, |line| line.number)
            .ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Partial {
    StoppedEarly,
    TooManyLines,
    TooManyBytes,
}

#[derive(Default)]
pub struct Matches {
    /// In path order.
    pub files: Vec<FileMatches>,
    /// Exact. It is more than `files` holds only past the limit on kept files.
    pub total_files: usize,
    pub total: usize,
    pub kept: usize,
    pub partial: Option<Partial>,
    pub gaps: Gaps,
}

/// Files in which one pattern may have matches that were not found.
#[derive(Default)]
pub struct Gaps {
    /// The regex gave up on a line, so the file was left out.
    pub past_backtrack_limit: NamedPaths,
    /// The pattern needs the whole file in memory.
    pub too_large: NamedPaths,
    /// Bytes that are not UTF-8 stand where the pattern might match.
    pub not_utf8: NamedPaths,
    /// Notebooks that match outside their cells' source.
    pub notebook_outputs: NamedPaths,
}

/// How many paths there are, and the first of them in path order.
#[derive(Default)]
pub struct NamedPaths {
    pub first: BTreeSet<String>,
    pub count: usize,
}

impl NamedPaths {
    pub const MAX_NAMED: usize = 50;

    pub fn add(&mut self, path: String) {
        self.count += 1;
        self.first.insert(path);
        if self.first.len() > Self::MAX_NAMED {
            self.first.pop_last();
        }
    }

    /// `None` if there are none.
    pub fn first_ten(&self) -> Option<Vec<String>> {
        (self.count > 0).then(|| self.first.iter().take(10).cloned().collect())
    }

    pub fn merge(&mut self, other: Self) {
        self.count += other.count - other.first.len();
        for path in other.first {
            self.add(path);
        }
    }
}

impl Matches {
    pub fn file_at(&self, path: &str) -> Option<&FileMatches> {
        let place = self
            .files
            .binary_search_by_key(&path, |file| &file.path)
            .ok()?;
        Some(&self.files[place])
    }

    /// The file that match number `index` is in, and its line if that was kept.
    pub fn locate(&self, index: usize) -> Option<(&FileMatches, Option<&Line>)> {
        let after = self.files.partition_point(|file| file.first_index <= index);
        let file = &self.files[after.checked_sub(1)?];
        let offset = index - file.first_index;
        (offset < file.count).then(|| (file, file.lines.get(offset)))
    }
}

#[cfg(test)]
impl FileMatches {
    /// A file whose first `count` lines all match, and are all kept.
    pub fn example(path: &str, count: usize) -> Self {
        Self {
            path: path.to_owned(),
            real: path.into(),
            revision: Revision::default(),
            count,
            lines: (1..=count)
                .map(|number| Line::plain(number, b"text", line::Width::Bytes(80)))
                .collect(),
            kept: count,
            first_index: 0,
            changed_lines: Vec::new(),
        }
    }
}
