//! Turning a run of text into counted and kept lines.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;

use bstr::ByteSlice;

use super::collector::Room;
use super::{Hunt, Scan};
use crate::error::{Code, Result};
use crate::snapshot::line::{Ranges, SHOWN_RANGES, Width};
use crate::snapshot::{FileMatches, Line, Revision};
use crate::text;
use crate::tree::Found;

/// One pattern's matches in one file.
#[derive(Default)]
struct Hits {
    count: usize,
    /// The first is here even with no room, as the file's sample.
    lines: Vec<Line>,
    /// Asked of the collector at the first match.
    room: Option<Room>,
}

#[derive(Default)]
pub struct FileHits {
    /// By hunt. Empty until one has a match, which for most files is never.
    hunts: Vec<Hits>,
    /// Lines before the text that is searched next.
    pub lines: usize,
}

impl FileHits {
    pub fn is_empty(&self) -> bool {
        self.hunts.is_empty()
    }

    pub fn leading_count(&self) -> usize {
        self.hunts.first().map_or(0, |hits| hits.count)
    }

    /// An empty part that has the room left here.
    pub fn continuation(&self) -> Self {
        Self {
            hunts: self
                .hunts
                .iter()
                .map(|hits| Hits {
                    room: hits.room,
                    ..Hits::default()
                })
                .collect(),
            lines: 0,
        }
    }

    /// Adds a later part of the file, which follows `lines_before` lines or else the last part.
    pub fn append(&mut self, part: Self, lines_before: Option<usize>) {
        let base = lines_before.unwrap_or(self.lines);
        self.lines = base + part.lines;
        for (rank, later) in part
            .hunts
            .into_iter()
            .enumerate()
            .filter(|(_, later)| later.count > 0)
        {
            let hits = self.of(rank);
            let room = hits
                .room
                .get_or_insert_with(|| later.room.unwrap_or_default().renewed());
            let is_whole = later.lines.len() == later.count;
            for mut line in later.lines {
                line.number += base;
                if room.take(&line) || hits.lines.is_empty() {
                    hits.lines.push(line);
                }
            }
            if !is_whole {
                room.close();
            }
            hits.count += later.count;
        }
    }

    fn of(&mut self, rank: usize) -> &mut Hits {
        if self.hunts.len() <= rank {
            self.hunts.resize_with(rank + 1, Hits::default);
        }
        &mut self.hunts[rank]
    }
}

/// Records one pattern's matches in one run of text.
struct Recorder<'a> {
    scan: &'a Scan<'a>,
    hunt: &'a Hunt<'a>,
    rank: usize,
    found: &'a Found<'a>,
    text: &'a [u8],
    /// Its CRLFs have been made LFs, so any CR that is left is content.
    has_only_line_feeds: bool,
    file: &'a mut FileHits,
    /// A line start, and how many lines come before it.
    counted: (usize, usize),
}

/// The occurrences on one line, of which a long line keeps only the first few.
#[derive(Default)]
struct Occurrences {
    ranges: Ranges,
    count: u32,
}

impl Scan<'_> {
    /// A pattern that spans lines is run only on text that `is_whole_file`.
    pub(super) fn search(
        &self,
        found: &Found,
        text: &[u8],
        is_whole_file: bool,
        file: &mut FileHits,
    ) {
        for (rank, hunt) in self.active() {
            let mut recorder = Recorder {
                scan: self,
                hunt,
                rank,
                text,
                has_only_line_feeds: false,
                found,
                counted: (0, file.lines),
                file,
            };
            let outcome = match hunt.sought.pattern.spans_lines {
                false => recorder.line_by_line(),
                true if is_whole_file => recorder.across_lines(),
                true => Ok(()),
            };
            if let Err(mut error) = outcome {
                error.message += &format!(
                    " The search stopped at {:?}; exclude leaves a file out.",
                    found.shown()
                );
                self.control.fail(error);
            }
        }
    }

    pub(super) fn collect(&self, found: &Found, file: FileHits, revision: Revision) {
        for (rank, Hits { count, lines, .. }) in file
            .hunts
            .into_iter()
            .enumerate()
            .filter(|(_, hits)| hits.count > 0)
        {
            if self.leader.fetch_min(rank, Relaxed) >= rank {
                self.control.matches.fetch_add(count, Relaxed);
            }
            let (path, real, kept) = (found.shown(), found.real(), lines.len());
            self.hunts[rank].collector.add(FileMatches {
                path,
                real,
                revision,
                count,
                lines,
                kept,
                first_index: 0,
            });
        }
    }
}

impl Recorder<'_> {
    fn line_by_line(&mut self) -> Result<()> {
        let pattern = self.hunt.sought.pattern;
        let mut outcome = Ok(());
        pattern.candidate_lines(self.text, |line| {
            outcome = self.test(line);
            if outcome.is_err() {
                ControlFlow::Break(())
            } else {
                self.flow()
            }
        });
        outcome
    }

    fn test(&mut self, line: Range<usize>) -> Result<()> {
        let pattern = self.hunt.sought.pattern;
        let haystack = pattern.haystack(&self.text[line.clone()]);
        let mut occurrences = Occurrences::default();
        if self.only_counts() {
            occurrences.count = pattern.engine.is_match(haystack, self.scan.control)?.into();
        } else {
            pattern
                .engine
                .occurrences(haystack, self.scan.control, |range| {
                    self.note(&mut occurrences, range, haystack.len());
                    ControlFlow::Continue(())
                })?;
        }
        self.record(line, occurrences);
        Ok(())
    }

    fn across_lines(&mut self) -> Result<()> {
        let pattern = self.hunt.sought.pattern;
        if pattern.sees_returns || !self.text.contains_str("\r\n") {
            return self.across_lines_as_they_are();
        }
        let mut text = Vec::new();
        text.try_reserve_exact(self.text.len())
            .map_err(|_| Code::Failed.because("Out of memory."))?;
        self.text.replace_into("\r\n", "\n", &mut text);
        Recorder {
            text: &text,
            has_only_line_feeds: true,
            file: self.file,
            ..*self
        }
        .across_lines_as_they_are()
    }

    fn across_lines_as_they_are(&mut self) -> Result<()> {
        let (pattern, text) = (self.hunt.sought.pattern, self.text);
        if !pattern.may_occur_in(text) {
            return Ok(());
        }
        let (mut line, mut occurrences) = (0..0, Occurrences::default());
        pattern
            .engine
            .occurrences(text, self.scan.control, |found| {
                let mut from = found.start;
                // After a final newline there is no line for an empty match to be on.
                while from < text.len() || text.last().is_some_and(|&last| last != b'\n') {
                    if from >= line.end && (from < text.len() || line.end < text.len()) {
                        let finished = std::mem::replace(&mut line, text::line_around(text, from));
                        self.record(finished, std::mem::take(&mut occurrences));
                    }
                    self.note(
                        &mut occurrences,
                        from - line.start..found.end.min(line.end) - line.start,
                        line.len(),
                    );
                    from = line.end;
                    if from >= found.end {
                        break;
                    }
                }
                self.flow()
            })?;
        self.record(line, occurrences);
        Ok(())
    }

    fn flow(&self) -> ControlFlow<()> {
        let count = self.file.hunts.get(self.rank).map_or(0, |hits| hits.count);
        if count >= self.scan.stop_after || self.scan.control.has_failed() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn only_counts(&self) -> bool {
        let is_full =
            |hits: &Hits| hits.count > 0 && hits.room.is_some_and(|room| room.is_closed());
        self.hunt.sought.retention.is_none() || self.file.hunts.get(self.rank).is_some_and(is_full)
    }

    fn note(&self, occurrences: &mut Occurrences, range: Range<usize>, line_bytes: usize) {
        occurrences.count += 1;
        let is_kept_whole = self
            .hunt
            .sought
            .retention
            .is_some_and(|retention| line_bytes <= retention.whole_line_bytes());
        if is_kept_whole || occurrences.ranges.len() < SHOWN_RANGES {
            occurrences
                .ranges
                .push([range.start as u32, range.end as u32]);
        }
    }

    fn record(&mut self, line: Range<usize>, occurrences: Occurrences) {
        if occurrences.count == 0 {
            return;
        }
        let retention = self.hunt.sought.retention.filter(|_| !self.only_counts());
        let hits = self.file.of(self.rank);
        hits.count += 1;
        let Some(retention) = retention else { return };
        self.counted = (
            line.start,
            self.counted.1 + text::count_newlines(&self.text[self.counted.0..line.start]),
        );
        let line = &self.text[line];
        let content = if self.has_only_line_feeds {
            line.strip_suffix(b"\n").unwrap_or(line)
        } else {
            text::without_ending(line)
        };
        let width = if content.len() <= retention.whole_line_bytes() {
            content.len()
        } else {
            retention.max_line_bytes
        };
        let line = Line::new(
            self.counted.1 + 1,
            content,
            occurrences.ranges,
            occurrences.count,
            Width::Bytes(width),
        );
        let room = hits
            .room
            .get_or_insert_with(|| self.hunt.collector.room_for(|| self.found.shown()));
        if room.take(&line) || hits.lines.is_empty() {
            hits.lines.push(line);
        }
    }
}
