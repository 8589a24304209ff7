//! Searching byte ranges of one file, in parallel when there is enough to share.

use std::fs::File;
use std::io;
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Scan;
use super::hits::FileHits;
use super::reader::Reader;
use crate::files::FileEntry;
use crate::text;

const SPAN_BYTES: u64 = 2 << 20;
/// Bounds the list of spans for a file of any size.
const MAX_SPANS: u64 = 1 << 16;

/// The lines that start within `range`.
#[derive(Debug, PartialEq)]
pub struct Span {
    range: Range<u64>,
    /// Known only where the range begins at a line's start. Otherwise it follows on from the span before.
    lines_before: Option<usize>,
}

impl Span {
    /// Spans over blocks, each given with the number of lines before it. Blocks that touch share a span.
    pub fn of_blocks(blocks: Vec<(Range<u64>, usize)>) -> Vec<Self> {
        let mut spans: Vec<Self> = Vec::new();
        for (block, lines_before) in blocks {
            match spans.last_mut() {
                Some(Self { range, .. })
                    if range.end == block.start && block.end - range.start <= SPAN_BYTES =>
                {
                    range.end = block.end;
                }
                _ => spans.push(Self {
                    range: block,
                    lines_before: Some(lines_before),
                }),
            }
        }
        spans
    }

    /// Spans over all of `range`.
    pub fn cover(range: Range<u64>, lines_before: usize) -> Vec<Self> {
        let has_unknown_size = range.end == u64::MAX;
        let step = if has_unknown_size {
            u64::MAX
        } else {
            SPAN_BYTES.max(range.end / MAX_SPANS)
        };
        let span = |start: u64| Self {
            range: start..range.end.min(start.saturating_add(step)),
            lines_before: (start == range.start).then_some(lines_before),
        };
        range.clone().step_by(step as usize).map(span).collect()
    }
}

impl Scan<'_> {
    /// Adds the spans' matches to `hits`.
    pub(super) fn search_spans(
        &self,
        entry: &FileEntry,
        file: &File,
        spans: &[Span],
        hits: &mut FileHits,
    ) -> io::Result<()> {
        let bytes: u64 = spans
            .iter()
            .map(|span| span.range.end - span.range.start)
            .sum();
        // Going a batch at a time bounds the lines in flight, and lets later spans see a full quota.
        let batch = if bytes > SPAN_BYTES {
            4 * rayon::current_num_threads()
        } else {
            1
        };
        for spans in spans.chunks(batch) {
            if self.control.has_failed() || self.has_enough_of(hits) {
                break;
            }
            let search = |span| self.search_span(entry, file, span, hits.continuation());
            let results: SmallVec<[_; 1]> = match spans {
                [only] => [search(only)].into(),
                _ => spans
                    .par_iter()
                    .with_max_len(1)
                    .map(search)
                    .collect::<Vec<_>>()
                    .into(),
            };
            for (span, result) in spans.iter().zip(results) {
                hits.append(result?, span.lines_before);
            }
        }
        Ok(())
    }

    /// The line numbers of the result count from the span's start.
    fn search_span(
        &self,
        entry: &FileEntry,
        file: &File,
        span: &Span,
        mut hits: FileHits,
    ) -> io::Result<FileHits> {
        let search_chunk = |chunk: &[u8], offset| {
            let lines = if offset == 0 {
                text::without_bom(chunk)
            } else {
                chunk
            };
            self.search(entry, lines, false, &mut hits);
            hits.lines += text::count_newlines(chunk);
            if !self.has_enough_of(&hits) {
                return ControlFlow::Continue(());
            }
            ControlFlow::Break(())
        };
        let is_aligned = span.lines_before.is_some();
        Reader::new(file, self.control).for_each_chunk(
            span.range.clone(),
            is_aligned,
            search_chunk,
        )?;
        Ok(hits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(range: Range<u64>, lines_before: Option<usize>) -> Span {
        Span {
            range,
            lines_before,
        }
    }

    #[test]
    fn blocks_that_touch_share_a_span_until_it_is_full() {
        let full = 30 + SPAN_BYTES;
        let blocks = vec![
            (0..10, 0),
            (10..20, 1),
            (30..40, 3),
            (40..full, 4),
            (full..full + 1, 9),
        ];
        let expected = [
            span(0..20, Some(0)),
            span(30..full, Some(3)),
            span(full..full + 1, Some(9)),
        ];
        assert_eq!(Span::of_blocks(blocks), expected);
    }

    #[test]
    fn a_cover_has_no_gap() {
        let (second, third) = (5 + SPAN_BYTES, 5 + 2 * SPAN_BYTES);
        let expected = [
            span(5..second, Some(7)),
            span(second..third, None),
            span(third..third + 1, None),
        ];
        assert_eq!(Span::cover(5..third + 1, 7), expected);
        assert_eq!(Span::cover(5..5, 0), []);
    }

    #[test]
    fn a_huge_file_or_one_of_unknown_size_has_few_spans() {
        assert!(Span::cover(0..1 << 50, 0).len() as u64 <= MAX_SPANS);
        assert_eq!(Span::cover(9..u64::MAX, 1), [span(9..u64::MAX, Some(1))]);
    }
}
