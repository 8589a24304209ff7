//! The matches found so far in one file, or in one span of it.

use std::sync::atomic::Ordering::Relaxed;

use super::Scan;
use super::collector::Quota;
use crate::files::FileEntry;
use crate::matches::{FileMatches, Line, Revision};

/// One pattern's matches.
#[derive(Default)]
pub struct Hits {
    pub count: usize,
    /// The first is here whatever the quota, as the file's sample.
    lines: Vec<Line>,
    /// Asked of the collector at the first match.
    quota: Option<Quota>,
    pub gap: Option<Gap>,
    /// Bytes that are not UTF-8 may hide a match.
    pub is_not_utf8: bool,
    /// A notebook matches outside its cells' source.
    pub is_in_outputs: bool,
}

/// Why a pattern could not be run over all of a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    BacktrackLimit,
    TooLarge,
}

impl Hits {
    /// Only what says that a match may have been missed.
    pub fn without_lines(&self) -> Self {
        Self {
            gap: self.gap,
            is_not_utf8: self.is_not_utf8,
            ..Self::default()
        }
    }

    pub fn keep(&mut self, line: Line, first_quota: impl FnOnce() -> Quota) {
        if self.quota.get_or_insert_with(first_quota).take(&line) || self.lines.is_empty() {
            self.lines.push(line);
        }
    }
}

#[derive(Default)]
pub struct FileHits {
    /// By run. Empty until one has something to report, which for most files is never.
    runs: Vec<Hits>,
    /// Lines before the text that is searched next.
    pub lines: usize,
}

impl FileHits {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn count(&self, run_index: usize) -> usize {
        self.runs.get(run_index).map_or(0, |hits| hits.count)
    }

    /// Whether the run has its sample and may keep no more lines.
    pub fn is_full(&self, run_index: usize) -> bool {
        self.runs
            .get(run_index)
            .is_some_and(|hits| hits.count > 0 && hits.quota.is_some_and(Quota::is_closed))
    }

    pub fn has_given_up(&self, run_index: usize) -> bool {
        self.runs
            .get(run_index)
            .is_some_and(|hits| hits.gap.is_some())
    }

    pub fn is_not_utf8(&self, run_index: usize) -> bool {
        self.runs
            .get(run_index)
            .is_some_and(|hits| hits.is_not_utf8)
    }

    /// Whether the run has no match, and none can have been missed.
    pub fn is_surely_absent(&self, run_index: usize) -> bool {
        self.count(run_index) == 0 && !self.has_given_up(run_index) && !self.is_not_utf8(run_index)
    }

    pub fn into_runs(self) -> Vec<Hits> {
        self.runs
    }

    pub fn of(&mut self, run_index: usize) -> &mut Hits {
        if self.runs.len() <= run_index {
            self.runs.resize_with(run_index + 1, Hits::default);
        }
        &mut self.runs[run_index]
    }

    /// Empty hits for a later span, with the quota that is left here.
    pub fn continuation(&self) -> Self {
        let runs = self.runs.iter().map(|hits| Hits {
            quota: hits.quota,
            gap: hits.gap,
            ..Hits::default()
        });
        Self {
            runs: runs.collect(),
            lines: 0,
        }
    }

    /// Adds a later span of the file, which follows `lines_before` lines or else the last span.
    pub fn append(&mut self, span: Self, lines_before: Option<usize>) {
        let base = lines_before.unwrap_or(self.lines);
        self.lines = base + span.lines;
        for (run_index, later) in span.runs.into_iter().enumerate() {
            let hits = self.of(run_index);
            hits.gap = hits.gap.or(later.gap);
            hits.is_not_utf8 |= later.is_not_utf8;
            let lost_lines = later.lines.len() < later.count;
            for mut line in later.lines {
                line.number += base;
                hits.keep(line, || later.quota.unwrap_or_default().renewed());
            }
            if let Some(quota) = hits.quota.as_mut().filter(|_| lost_lines) {
                quota.close();
            }
            hits.count += later.count;
        }
    }
}

impl Scan<'_> {
    /// Hands a finished file to each run's collector.
    pub(super) fn collect(&self, entry: &FileEntry, hits: FileHits, revision: Revision) {
        for (
            run_index,
            Hits {
                count,
                lines,
                gap,
                is_not_utf8,
                is_in_outputs,
                ..
            },
        ) in self.under_conditions(hits).into_iter().enumerate()
        {
            let run = &self.runs[run_index];
            match gap {
                Some(Gap::BacktrackLimit) => {
                    run.collector.gaps().past_backtrack_limit.add(entry.shown())
                }
                Some(Gap::TooLarge) => run.collector.gaps().too_large.add(entry.shown()),
                None if is_not_utf8 => run.collector.gaps().not_utf8.add(entry.shown()),
                None => {}
            }
            if is_in_outputs {
                run.collector.gaps().notebook_outputs.add(entry.shown());
            }
            if count == 0 || gap.is_some() {
                continue;
            }
            if self.first_with_match.fetch_min(run_index, Relaxed) >= run_index {
                self.control.matches.fetch_add(count, Relaxed);
            }
            run.collector.add(FileMatches {
                path: entry.shown(),
                real: entry.real(),
                revision,
                count,
                kept: lines.len(),
                lines,
                first_index: 0,
                changed_lines: Vec::new(),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A span of ten lines whose first `count` match, of which `room` may be kept.
    fn span(count: usize, room: usize) -> FileHits {
        let mut span = FileHits {
            lines: 10,
            ..FileHits::default()
        };
        span.of(0).count = count;
        for line in FileMatches::example("a", count).lines {
            span.of(0).keep(line, || Quota::new(room, usize::MAX));
        }
        span
    }

    fn numbers(hits: &FileHits) -> Vec<usize> {
        hits.runs[0].lines.iter().map(|line| line.number).collect()
    }

    #[test]
    fn a_span_follows_the_last_one_unless_its_place_is_known() {
        let mut hits = FileHits::default();
        hits.append(span(1, 9), None);
        hits.append(span(2, 9), None);
        hits.append(span(1, 9), Some(100));
        assert_eq!((numbers(&hits), hits.lines), (vec![1, 11, 12, 101], 110));
    }

    #[test]
    fn no_line_is_kept_after_one_that_was_lost() {
        let mut hits = FileHits::default();
        hits.append(span(1, 9), None);
        hits.append(span(3, 2), None);
        hits.append(span(1, 9), None);
        assert_eq!((numbers(&hits), hits.count(0)), (vec![1, 11, 12], 5));
    }
}
