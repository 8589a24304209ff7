//! Gathering files' matches in any order, while keeping just the first lines in path order.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard};
use rayon::slice::ParallelSliceMut;

use crate::matches::line::Width;
use crate::matches::{FileMatches, Gaps, Line, MAX_KEPT_LINES, Matches, Partial, Retention};

/// For each line that may be kept, this many files may keep only a sample. Later ones are only counted.
const SAMPLED_FILES_PER_LINE: usize = 3;
const SAMPLE_BYTES: usize = 500;

/// Admits lines up to the caps. Once it turns one down it turns down the rest, so that what is kept
/// is always an unbroken start.
#[derive(Clone, Copy, Default)]
pub struct Quota {
    max_lines: usize,
    max_bytes: usize,
    lines: usize,
    bytes: usize,
    is_closed: bool,
}

impl Quota {
    pub fn new(max_lines: usize, max_bytes: usize) -> Self {
        Self {
            max_lines,
            max_bytes,
            ..Self::default()
        }
    }

    /// The same caps, with nothing taken.
    pub fn renewed(self) -> Self {
        Self::new(self.max_lines, self.max_bytes)
    }

    pub fn take(&mut self, line: &Line) -> bool {
        self.is_closed |=
            self.lines == self.max_lines || self.bytes + line.bytes() > self.max_bytes;
        if !self.is_closed {
            self.lines += 1;
            self.bytes += line.bytes();
        }
        !self.is_closed
    }

    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn is_closed(self) -> bool {
        self.is_closed
    }
}

pub struct Collector {
    max_lines: usize,
    max_bytes: usize,
    total: AtomicUsize,
    gathered: Mutex<Gathered>,
    gaps: Mutex<Gaps>,
}

/// Both heaps have the last file in path order on top, which is the first to give way.
#[derive(Default)]
struct Gathered {
    with_lines: BinaryHeap<ByPath>,
    with_sample: BinaryHeap<ByPath>,
    /// What `with_lines` holds.
    lines: usize,
    bytes: usize,
    files: usize,
}

impl Collector {
    pub fn new(retention: Option<Retention>) -> Self {
        let max_bytes = retention.map_or(0, |retention| retention.max_bytes);
        Self {
            max_lines: retention.map_or(MAX_KEPT_LINES, |retention| retention.max_lines),
            max_bytes,
            total: AtomicUsize::new(0),
            gathered: Mutex::default(),
            gaps: Mutex::default(),
        }
    }

    pub fn gaps(&self) -> MutexGuard<'_, Gaps> {
        self.gaps.lock()
    }

    pub fn total(&self) -> usize {
        self.total.load(Relaxed)
    }

    /// It admits no line of a file that sorts after enough lines to fill the caps.
    pub fn quota_for(&self, path: impl FnOnce() -> String) -> Quota {
        let gathered = self.gathered.lock();
        let is_past_caps = self.fills_caps(gathered.lines, gathered.bytes)
            && gathered
                .with_lines
                .peek()
                .is_some_and(|last| last.file.path < path());
        Quota::new(
            if is_past_caps { 0 } else { self.max_lines },
            self.max_bytes,
        )
    }

    pub fn add(&self, file: FileMatches) {
        self.total.fetch_add(file.count, Relaxed);
        let bytes = file.lines.iter().map(Line::bytes).sum();
        let gathered = &mut *self.gathered.lock();
        gathered.files += 1;
        gathered.lines += file.kept;
        gathered.bytes += bytes;
        gathered.with_lines.push(ByPath {
            file: Box::new(file),
            bytes,
        });
        while let Some(last) = gathered.with_lines.peek()
            && self.fills_caps(gathered.lines - last.file.kept, gathered.bytes - last.bytes)
            && let Some(mut last) = gathered.with_lines.pop()
        {
            gathered.lines -= last.file.kept;
            gathered.bytes -= last.bytes;
            keep_first(&mut last.file, 0);
            gathered.with_sample.push(last);
            if gathered.with_sample.len() > self.max_lines.saturating_mul(SAMPLED_FILES_PER_LINE) {
                gathered.with_sample.pop();
            }
        }
    }

    /// Numbers the matches in path order, and applies the caps and `stop_after` exactly.
    pub fn finish(self, stop_after: usize) -> Matches {
        let Gathered {
            with_lines,
            with_sample,
            files: gathered_files,
            ..
        } = self.gathered.into_inner();
        let mut sorted = with_lines.into_vec();
        sorted.extend(with_sample);
        sorted.par_sort_unstable();

        let mut quota = Quota::new(self.max_lines, self.max_bytes);
        let mut files = Vec::with_capacity(sorted.len());
        let mut numbered = 0;
        for ByPath { mut file, .. } in sorted {
            if numbered == stop_after {
                break;
            }
            file.first_index = numbered + 1;
            file.count = file.count.min(stop_after - numbered);
            numbered += file.count;
            let lines = &file.lines[..file.kept.min(file.count)];
            let kept = lines.iter().take_while(|line| quota.take(line)).count();
            if kept < file.count {
                quota.close();
            }
            keep_first(&mut file, kept);
            files.push(*file);
        }
        let total = self.total.into_inner().min(stop_after);
        let partial = match quota.lines {
            _ if total == stop_after => Some(Partial::StoppedEarly),
            kept if kept == total => None,
            kept if kept == self.max_lines => Some(Partial::TooManyLines),
            _ => Some(Partial::TooManyBytes),
        };
        let total_files = if total == stop_after {
            files.len()
        } else {
            gathered_files
        };
        Matches {
            files,
            total_files,
            total,
            kept: quota.lines,
            partial,
            gaps: self.gaps.into_inner(),
        }
    }

    fn fills_caps(&self, lines: usize, bytes: usize) -> bool {
        lines >= self.max_lines || bytes > self.max_bytes
    }
}

/// Keeps a file's first `kept` lines or, with none, a short sample.
fn keep_first(file: &mut FileMatches, kept: usize) {
    file.kept = kept;
    file.lines.truncate(kept.max(1));
    file.lines.shrink_to_fit();
    if let Some(sample) = file
        .lines
        .first_mut()
        .filter(|sample| kept == 0 && sample.bytes() > SAMPLE_BYTES)
    {
        *sample = sample.clipped(Width::Bytes(SAMPLE_BYTES));
    }
}

struct ByPath {
    file: Box<FileMatches>,
    /// What its lines took when it was added.
    bytes: usize,
}

impl Ord for ByPath {
    fn cmp(&self, other: &Self) -> Ordering {
        // Two names that are not UTF-8 may be shown alike.
        (&self.file.path, &self.file.real).cmp(&(&other.file.path, &other.file.real))
    }
}

impl PartialOrd for ByPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ByPath {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for ByPath {}

#[cfg(test)]
mod tests {
    use super::*;

    const MAX_LINES: usize = 5;

    /// Each file has three lines of four bytes.
    fn collect(
        names: impl IntoIterator<Item = char>,
        max_bytes: usize,
        stop_after: usize,
    ) -> Matches {
        let collector = Collector::new(Some(Retention {
            max_lines: MAX_LINES,
            max_bytes,
            max_line_bytes: 80,
            whole_line_bytes: 80,
        }));
        for name in names {
            collector.add(FileMatches::example(&name.to_string(), 3));
        }
        collector.finish(stop_after)
    }

    fn layout(matches: &Matches) -> Vec<(&str, usize, usize)> {
        matches
            .files
            .iter()
            .map(|file| (file.path.as_str(), file.first_index, file.kept))
            .collect()
    }

    #[test]
    fn the_first_lines_in_path_order_are_kept_whatever_the_order_of_arrival() {
        for order in ["abc", "cba", "bca"] {
            let matches = collect(order.chars(), 4 * 4, usize::MAX);
            assert_eq!(layout(&matches), [("a", 1, 3), ("b", 4, 1), ("c", 7, 0)]);
            assert_eq!(
                (matches.total, matches.kept, matches.partial),
                (9, 4, Some(Partial::TooManyBytes))
            );
        }
    }

    #[test]
    fn stopping_early_cuts_the_last_file() {
        let matches = collect("cab".chars(), 1000, 4);
        assert_eq!(layout(&matches), [("a", 1, 3), ("b", 4, 1)]);
        assert_eq!((matches.total, matches.total_files), (4, 2));
    }

    #[test]
    fn past_the_limit_files_are_only_counted() {
        let matches = collect(('a'..='z').rev(), 4, usize::MAX);
        assert_eq!(layout(&matches).last(), Some(&("p", 46, 0)));
        assert_eq!(
            (matches.files.len(), matches.total_files, matches.total),
            (1 + MAX_LINES * SAMPLED_FILES_PER_LINE, 26, 78)
        );
        assert!(matches.locate(48).is_some() && matches.locate(49).is_none());
    }
}
