//! Searching byte ranges of one file, in parallel when there is enough to share.

use std::fs::File;
use std::io;
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Scan;
use super::hits::FileHits;
use super::reader::Reader;
use crate::cache::Blocks;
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
    /// Its text is indexed as it is read.
    indexes: bool,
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
                    indexes: false,
                }),
            }
        }
        spans
    }

    /// Spans over all of `range`. Those that begin before `index_end` are indexed as they are read.
    pub fn cover(range: Range<u64>, lines_before: usize, index_end: u64) -> Vec<Self> {
        let has_unknown_size = range.end == u64::MAX;
        let step = if has_unknown_size {
            u64::MAX
        } else {
            SPAN_BYTES.max(range.end / MAX_SPANS)
        };
        let span = |start: u64| Self {
            range: start..range.end.min(start.saturating_add(step)),
            lines_before: (start == range.start).then_some(lines_before),
            indexes: start < index_end,
        };
        range.clone().step_by(step as usize).map(span).collect()
    }
}

/// What one span gave. Its line numbers count from its own start.
struct SpanResult {
    hits: FileHits,
    blocks: Blocks,
    /// The blocks stop short of the span's end, so no later ones can be added to them.
    has_gap: bool,
}

impl Scan<'_> {
    /// Adds the spans' matches to `hits`, and returns the blocks that were indexed, up to the first gap.
    pub(super) fn search_spans(
        &self,
        entry: &FileEntry,
        file: &File,
        spans: &[Span],
        hits: &mut FileHits,
    ) -> io::Result<Blocks> {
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
        let mut blocks = Blocks::new();
        let mut has_gap = false;
        for spans in spans.chunks(batch) {
            if self.control.has_failed() || self.has_enough_of(hits) {
                break;
            }
            let search = |span| self.search_span(entry, file, span, hits.continuation(), has_gap);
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
                let mut result = result?;
                hits.append(result.hits, span.lines_before);
                if !has_gap {
                    blocks.append(&mut result.blocks);
                }
                has_gap |= result.has_gap;
            }
        }
        Ok(blocks)
    }

    fn search_span(
        &self,
        entry: &FileEntry,
        file: &File,
        span: &Span,
        hits: FileHits,
        has_gap: bool,
    ) -> io::Result<SpanResult> {
        let mut result = SpanResult {
            hits,
            blocks: Blocks::new(),
            has_gap,
        };
        let store = entry
            .cached
            .filter(|_| span.indexes)
            .map(|cached| cached.session.signatures());
        let search_chunk = |chunk: &[u8], offset| {
            let starts_file = offset == 0;
            let lines = if starts_file {
                text::without_bom(chunk)
            } else {
                chunk
            };
            self.search(entry, lines, false, &mut result.hits);
            result.hits.lines += text::count_newlines(chunk);
            if let Some(store) = store.filter(|_| !result.has_gap) {
                result.has_gap = !store.index(chunk, starts_file, &mut result.blocks);
            }
            if !self.has_enough_of(&result.hits) {
                return ControlFlow::Continue(());
            }
            result.has_gap = true;
            ControlFlow::Break(())
        };
        let is_aligned = span.lines_before.is_some();
        Reader::new(file, self.control).for_each_chunk(
            span.range.clone(),
            is_aligned,
            search_chunk,
        )?;
        result.has_gap |= self.control.has_failed();
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(range: Range<u64>, lines_before: Option<usize>, indexes: bool) -> Span {
        Span {
            range,
            lines_before,
            indexes,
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
            span(0..20, Some(0), false),
            span(30..full, Some(3), false),
            span(full..full + 1, Some(9), false),
        ];
        assert_eq!(Span::of_blocks(blocks), expected);
    }

    #[test]
    fn a_cover_has_no_gap_and_indexes_only_its_start() {
        let (second, third) = (5 + SPAN_BYTES, 5 + 2 * SPAN_BYTES);
        let expected = [
            span(5..second, Some(7), true),
            span(second..third, None, true),
            span(third..third + 1, None, false),
        ];
        assert_eq!(Span::cover(5..third + 1, 7, third), expected);
        assert_eq!(Span::cover(5..5, 0, 0), []);
    }

    #[test]
    fn a_huge_file_or_one_of_unknown_size_has_few_spans() {
        assert!(Span::cover(0..1 << 50, 0, 0).len() as u64 <= MAX_SPANS);
        assert_eq!(
            Span::cover(9..u64::MAX, 1, 0),
            [span(9..u64::MAX, Some(1), false)]
        );
    }
}
