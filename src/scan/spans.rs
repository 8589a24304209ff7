//! Searching byte ranges of one file, in parallel when there is enough to share.

use std::fs::File;
use std::io;
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Scan;
use super::hits::FileHits;
use super::reader::Reader;
use crate::signature::Block;
use crate::text;
use crate::tree::Found;

const SPAN_BYTES: u64 = 2 << 20;
/// Bounds the list of spans for a file of any size.
const MAX_SPANS: u64 = 1 << 16;

/// The lines that start within `range`.
pub struct Span {
    range: Range<u64>,
    /// Known only where the range begins at a line's start. Otherwise it follows on from the span before.
    lines_before: Option<usize>,
    is_signed: bool,
}

impl Span {
    /// Adds a block, as part of the last span if they touch.
    pub fn extend(spans: &mut Vec<Self>, block: Range<u64>, lines_before: usize) {
        match spans.last_mut() {
            Some(Self { range, .. })
                if range.end == block.start && block.end - range.start <= SPAN_BYTES =>
            {
                range.end = block.end
            }
            _ => spans.push(Self {
                range: block,
                lines_before: Some(lines_before),
                is_signed: false,
            }),
        }
    }

    /// Spans over all of `range`. Those that begin before `signed_to` are signed as they are read.
    pub fn cover(range: Range<u64>, lines_before: usize, signed_to: u64) -> Vec<Self> {
        let step = if range.end == u64::MAX {
            u64::MAX
        } else {
            SPAN_BYTES.max(range.end / MAX_SPANS)
        };
        let span = |start: u64| Self {
            range: start..range.end.min(start.saturating_add(step)),
            lines_before: (start == range.start).then_some(lines_before),
            is_signed: start < signed_to,
        };
        range.clone().step_by(step as usize).map(span).collect()
    }
}

/// What one span gave. Its line numbers count from its own start.
struct Part {
    hits: FileHits,
    blocks: SmallVec<[Block; 1]>,
    /// The cache filled up, so the blocks stop short.
    has_gap: bool,
}

impl Scan<'_> {
    /// Adds the spans' matches to `hits`, and returns the blocks that were signed, up to the first gap.
    pub(super) fn search_spans(
        &self,
        found: &Found,
        file: &File,
        spans: &[Span],
        hits: &mut FileHits,
    ) -> io::Result<SmallVec<[Block; 1]>> {
        let bytes: u64 = spans
            .iter()
            .map(|span| span.range.end - span.range.start)
            .sum();
        // Waves bound the lines in flight, and let later spans know that the file's share is used up.
        let wave = if bytes > SPAN_BYTES {
            4 * rayon::current_num_threads()
        } else {
            1
        };
        let (mut blocks, mut has_gap) = (SmallVec::new(), false);
        for spans in spans.chunks(wave) {
            if self.control.has_failed() || hits.leading_count() >= self.stop_after {
                break;
            }
            let search = |span| self.search_span(found, file, span, hits.continuation(), has_gap);
            let parts: SmallVec<[_; 1]> = match spans {
                [only] => [search(only)].into(),
                _ => spans
                    .par_iter()
                    .with_max_len(1)
                    .map(search)
                    .collect::<Vec<_>>()
                    .into(),
            };
            for (span, part) in spans.iter().zip(parts) {
                let mut part = part?;
                hits.append(part.hits, span.lines_before);
                if !has_gap {
                    blocks.append(&mut part.blocks);
                }
                has_gap |= part.has_gap;
            }
        }
        Ok(blocks)
    }

    fn search_span(
        &self,
        found: &Found,
        file: &File,
        span: &Span,
        hits: FileHits,
        has_gap: bool,
    ) -> io::Result<Part> {
        let mut part = Part {
            hits,
            blocks: SmallVec::new(),
            has_gap,
        };
        let store = self
            .session
            .filter(|_| span.is_signed)
            .map(|session| session.signatures());
        Reader::new(file, self.control).for_each_run(
            span.range.clone(),
            span.lines_before.is_some(),
            |run, offset| {
                self.search(
                    found,
                    run.strip_prefix(text::UTF8_BOM)
                        .filter(|_| offset == 0)
                        .unwrap_or(run),
                    false,
                    &mut part.hits,
                );
                part.hits.lines += text::count_newlines(run);
                if let Some(store) = store.filter(|_| !part.has_gap) {
                    part.has_gap = !store.sign(run, offset == 0, &mut part.blocks);
                }
                let has_enough = part.hits.leading_count() >= self.stop_after;
                part.has_gap |= has_enough;
                if has_enough {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        )?;
        part.has_gap |= self.control.has_failed();
        Ok(part)
    }
}
