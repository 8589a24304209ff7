//! Running the patterns over one piece of text, and turning their matches into counted and kept lines.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use bstr::ByteSlice;
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkError, SinkMatch};

use super::hits::{FileHits, Gap};
use super::{PatternRun, Scan};
use crate::control::Control;
use crate::error::{Code, Error, Result};
use crate::files::FileEntry;
use crate::matches::Line;
use crate::matches::line::{Ranges, SHOWN_RANGES, Width};
use crate::text;

thread_local! {
    /// Text reaches it already decoded, and only the lines that are kept need a number.
    static SEARCHER: RefCell<Searcher> =
        RefCell::new(SearcherBuilder::new().bom_sniffing(false).line_number(false).build());
}

impl Scan<'_> {
    /// Adds the matches in `text`, which is whole lines, to `hits`. A pattern that spans lines is run
    /// only on text that `is_whole_file`.
    pub(super) fn search(
        &self,
        entry: &FileEntry,
        text: &[u8],
        is_whole_file: bool,
        hits: &mut FileHits,
    ) {
        for (run_index, run) in self.active() {
            let needs_whole_file = run.spec.pattern.spans_lines && !is_whole_file;
            if needs_whole_file || hits.has_given_up(run_index) || run.is_out_of_time() {
                continue;
            }
            let is_condition = self.is_condition(run_index);
            if is_condition && hits.count(run_index) > 0 {
                continue;
            }
            let timed = run
                .time_left()
                .map(|left| (self.control.for_extra_work(left), Instant::now()));
            let mut sink = LineSink {
                run,
                run_index,
                entry,
                text,
                stop_after: if is_condition { 1 } else { self.stop_after },
                control: timed.as_ref().map_or(self.control, |(control, _)| control),
                has_only_line_feeds: false,
                counted_to: 0,
                lines_counted: hits.lines,
                hits,
            };
            if sink.search().is_err() {
                hits.of(run_index).gap = Some(Gap::BacktrackLimit);
            }
            if let Some((time_taken, (_, began))) = run.time_taken.as_ref().zip(timed) {
                time_taken.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
            }
            if is_condition && is_whole_file && hits.is_surely_absent(run_index) {
                return;
            }
        }
    }
}

/// Records one pattern's matches in one piece of text.
struct LineSink<'a> {
    run: &'a PatternRun<'a>,
    run_index: usize,
    entry: &'a FileEntry<'a>,
    text: &'a [u8],
    stop_after: usize,
    control: &'a Control,
    /// The text's CRLFs have been made LFs, so any CR that is left is content.
    has_only_line_feeds: bool,
    hits: &'a mut FileHits,
    /// A line's start in the text, and how many of the file's lines come before it.
    counted_to: usize,
    lines_counted: usize,
}

/// The occurrences on one line, of which a long line keeps only the first few.
#[derive(Default)]
struct Occurrences {
    ranges: Ranges,
    count: u32,
}

impl SinkError for Error {
    fn error_message<T: std::fmt::Display>(message: T) -> Self {
        Code::Failed.because(message.to_string())
    }
}

impl Sink for LineSink<'_> {
    type Error = Error;

    /// The line is only a candidate, on which the real regex now decides.
    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> Result<bool> {
        let pattern = self.run.spec.pattern;
        let haystack = pattern.haystack(found.bytes());
        let is_match = if self.only_counts() {
            let is_match = pattern.engine.is_match(haystack, self.control)?;
            if is_match {
                self.hits.of(self.run_index).count += 1;
            }
            is_match
        } else {
            // One more than is shown, so that the page can say that some were left out.
            let most = pattern.max_occurrences(haystack.len(), SHOWN_RANGES + 1);
            let mut occurrences = Occurrences::default();
            pattern
                .engine
                .occurrences(haystack, self.control, |range| {
                    self.note(&mut occurrences, range, haystack.len());
                    if (occurrences.count as usize) < most {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                })?;
            let is_match = occurrences.count > 0;
            self.record(found.bytes_range_in_buffer(), occurrences);
            is_match
        };
        if !is_match {
            self.probe_encoding(haystack);
        }
        Ok(self.wants_more())
    }
}

impl LineSink<'_> {
    fn search(&mut self) -> Result<()> {
        let (pattern, text) = (self.run.spec.pattern, self.text);
        if pattern.spans_lines {
            if pattern.spells_non_ascii() || pattern.fast_pass.may_occur_in(text) {
                self.probe_encoding(text);
            }
            return self.search_across_lines();
        }
        if pattern.spells_non_ascii() {
            for line in text::lines_not_utf8(text).map(|line| pattern.haystack(line)) {
                if !self.hits.is_not_utf8(self.run_index)
                    && !pattern.engine.is_match(line, self.control)?
                {
                    self.probe_encoding(line);
                }
            }
        }
        let matcher = pattern.fast_pass.matcher(text);
        SEARCHER.with_borrow_mut(|searcher| searcher.search_slice(&matcher, text, self))
    }

    /// Notes it if `text` might match in another encoding.
    fn probe_encoding(&mut self, text: &[u8]) {
        if let Some(legacy) = &self.run.spec.pattern.legacy
            && !self.hits.is_not_utf8(self.run_index)
            && legacy.may_hide_match(text)
        {
            self.hits.of(self.run_index).is_not_utf8 = true;
        }
    }

    /// `Searcher`'s multi-line strategy is not used. It cuts off the text before each search's start,
    /// so `\A` and lookbehind would see a false edge there.
    fn search_across_lines(&mut self) -> Result<()> {
        if self.run.spec.pattern.sees_returns || !self.text.contains_str("\r\n") {
            return self.record_across_lines();
        }
        let mut text = Vec::new();
        text.try_reserve_exact(self.text.len())
            .map_err(|_| Code::Failed.because("Out of memory."))?;
        self.text.replace_into("\r\n", "\n", &mut text);
        LineSink {
            text: &text,
            has_only_line_feeds: true,
            hits: self.hits,
            ..*self
        }
        .record_across_lines()
    }

    /// Splits each match among the lines that it touches.
    fn record_across_lines(&mut self) -> Result<()> {
        let (pattern, text) = (self.run.spec.pattern, self.text);
        if !pattern.fast_pass.may_occur_in(text) {
            return Ok(());
        }
        let ends_in_mid_line = text.last().is_some_and(|&last| last != b'\n');
        let mut line = 0..0;
        let mut occurrences = Occurrences::default();
        pattern.engine.occurrences(text, self.control, |found| {
            let mut from = found.start;
            // After a final newline there is no line for an empty match to be on.
            while from < text.len() || ends_in_mid_line {
                let is_on_later_line = from >= line.end && line.end < text.len();
                if is_on_later_line {
                    let finished = std::mem::replace(&mut line, text::line_around(text, from));
                    self.record(finished, std::mem::take(&mut occurrences));
                }
                let on_line = from - line.start..found.end.min(line.end) - line.start;
                self.note(&mut occurrences, on_line, line.len());
                from = line.end;
                if from >= found.end {
                    break;
                }
            }
            if self.wants_more() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        self.record(line, occurrences);
        Ok(())
    }

    fn wants_more(&self) -> bool {
        self.hits.count(self.run_index) < self.stop_after && !self.control.has_failed()
    }

    fn only_counts(&self) -> bool {
        self.run.spec.retention.is_none() || self.hits.is_full(self.run_index)
    }

    fn note(&self, occurrences: &mut Occurrences, range: Range<usize>, line_bytes: usize) {
        occurrences.count += 1;
        let is_kept_whole = self
            .run
            .spec
            .retention
            .is_some_and(|retention| line_bytes <= retention.whole_line_bytes);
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
        let retention = self.run.spec.retention.filter(|_| !self.only_counts());
        let hits = self.hits.of(self.run_index);
        hits.count += 1;
        let Some(retention) = retention else { return };

        self.lines_counted += text::count_newlines(&self.text[self.counted_to..line.start]);
        self.counted_to = line.start;
        let line = &self.text[line];
        let content = if self.has_only_line_feeds {
            line.strip_suffix(b"\n").unwrap_or(line)
        } else {
            text::without_ending(line)
        };
        let is_kept_whole = content.len() <= retention.whole_line_bytes;
        let width = Width::Bytes(if is_kept_whole {
            content.len()
        } else {
            retention.max_line_bytes
        });
        let line = Line::new(
            self.lines_counted + 1,
            content,
            occurrences.ranges,
            occurrences.count,
            width,
        );
        hits.keep(line, || self.run.collector.quota_for(|| self.entry.shown()));
    }
}
