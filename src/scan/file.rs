//! Searching one file: from its start, or only the parts that the cache has not ruled out.

use std::fs::File;
use std::io;

use smallvec::SmallVec;

use super::Scan;
use super::hits::FileHits;
use super::reader::{MAX_HELD_BYTES, Reader, too_large_to_hold};
use super::recall::{self, KnownFile, Signing};
use super::spans::Span;
use crate::signature::{Block, Content};
use crate::snapshot::{MAX_SOURCE_BYTES, Revision};
use crate::text;
use crate::tree::{Found, Outcome, Stamp, platform};

/// A stamp, and whether the file had settled when the scan began.
#[derive(Clone, Copy)]
struct Stamped {
    stamp: Stamp,
    is_settled: bool,
}

impl Scan<'_> {
    pub(super) fn read_file(&self, found: &Found, signing: Signing) -> io::Result<Outcome> {
        let file = found.open()?;
        // A stamp costs a system call, so most files never have one taken. One that is to be
        // remembered needs it before any byte is read.
        let early = signing.is_due().then(|| self.stamp(&file)).transpose()?;
        let to_sign = early
            .filter(|early| can_remember(found, &file, early))
            .map(|early| early.stamp);

        let mut reader = Reader::new(&file, self.control);
        let is_whole = reader.read_head(found.disk.is_some_and(|disk| disk.is_local))?;
        if !found.is_named() && text::is_binary(reader.bytes()) {
            to_sign.inspect(|stamp| recall::remember(found, stamp, Content::Binary));
            return Ok(Outcome::Binary);
        }
        let mut stamped = early;
        if !is_whole {
            let Stamped { stamp, is_settled } =
                *stamped.insert(early.map_or_else(|| self.stamp(&file), Ok)?);
            let spans_lines = || {
                self.active()
                    .any(|(_, hunt)| hunt.sought.pattern.spans_lines)
            };
            // A later reading of the pattern must not cost the first one a file that is too large to hold.
            let may_stream =
                stamp.size > MAX_HELD_BYTES as u64 && !self.hunts[0].sought.pattern.spans_lines;
            let must_hold = text::is_utf16(reader.bytes())
                || (spans_lines() && !may_stream)
                || (!is_settled && stamp.size <= MAX_SOURCE_BYTES);
            if !must_hold {
                self.stream(found, &file, reader, Stamped { stamp, is_settled }, signing)?;
                return if spans_lines() {
                    Err(too_large_to_hold())
                } else {
                    Ok(Outcome::Read)
                };
            }
            reader.read_rest(stamp.size)?;
        }

        let bytes = reader.bytes();
        let mut hits = FileHits::default();
        self.search(found, &text::decode(bytes)?, true, &mut hits);
        if let Some((stamp, session)) = to_sign.zip(self.session).filter(|_| !text::is_utf16(bytes))
        {
            let mut blocks = SmallVec::new();
            session.signatures().sign(bytes, true, &mut blocks);
            remember_text(found, &stamp, blocks);
        }
        if !hits.is_empty() {
            let Stamped { stamp, is_settled } = stamped.map_or_else(|| self.stamp(&file), Ok)?;
            self.collect(
                found,
                hits,
                Revision::new(&stamp, (!is_settled).then_some(bytes)),
            );
        }
        Ok(Outcome::Read)
    }

    /// Searches a file that is longer than the head in `reader`, without holding all of it.
    fn stream(
        &self,
        found: &Found,
        file: &File,
        reader: Reader,
        stamped: Stamped,
        signing: Signing,
    ) -> io::Result<()> {
        let stamp = stamped.stamp;
        let reach = Some(signing.reach(stamp.size))
            .filter(|&reach| reach > 0 && can_remember(found, file, &stamped));
        let mut hits = FileHits::default();
        let (mut offset, mut lines) = (0, 0);
        if reach.is_none() {
            offset = memchr::memrchr(b'\n', reader.bytes()).map_or(0, |newline| newline + 1);
            let head = &reader.bytes()[..offset];
            self.search(
                found,
                head.strip_prefix(text::UTF8_BOM).unwrap_or(head),
                false,
                &mut hits,
            );
            lines = text::count_newlines(head);
        }
        // Files that the kernel makes up as they are read claim to be empty.
        let end = if stamp.size < reader.bytes().len() as u64 {
            u64::MAX
        } else {
            stamp.size
        };
        drop(reader);
        let spans = Span::cover(offset as u64..end, lines, reach.unwrap_or(0));
        let blocks = self.search_spans(found, file, &spans, &mut hits)?;
        if reach.is_some() {
            remember_text(found, &stamp, blocks);
        }
        self.collect(found, hits, Revision::new(&stamp, None));
        Ok(())
    }

    pub(super) fn read_spans(&self, found: &Found, known: KnownFile) -> io::Result<Outcome> {
        let KnownFile {
            stamp: remembered,
            candidates: mut spans,
            unsigned,
            signing,
        } = known;
        let file = found.open()?;
        if let Some((offset, lines)) = unsigned {
            let before = self.stamp(&file)?;
            let is_signing = signing.has_begun() && can_remember(found, &file, &before);
            let reach = if is_signing {
                signing.reach(before.stamp.size)
            } else {
                0
            };
            spans.extend(Span::cover(offset..before.stamp.size, lines, reach));
        }
        let mut hits = FileHits::default();
        let blocks = self.search_spans(found, &file, &spans, &mut hits)?;

        // The offsets and line numbers came from memory, so they hold only if nothing has changed.
        let stamp = platform::stamp(&file)?;
        if stamp.digest() != remembered {
            recall::forget(found);
            return self.read_file(found, Signing::default());
        }
        if let Some((offset, _)) = unsigned {
            recall::remember_more(found, &stamp, offset, blocks);
        }
        self.collect(found, hits, Revision::new(&stamp, None));
        Ok(Outcome::Read)
    }

    fn stamp(&self, file: &File) -> io::Result<Stamped> {
        let stamp = platform::stamp(file)?;
        Ok(Stamped {
            stamp,
            is_settled: stamp.was_settled_at(self.began),
        })
    }
}

/// Whether any later change to the file is certain to show in its stamp.
fn can_remember(found: &Found, file: &File, Stamped { stamp, is_settled }: &Stamped) -> bool {
    let is_local = || match found.disk {
        Some(disk) if disk.device == stamp.device => disk.is_local,
        _ => platform::is_local_disk(file),
    };
    *is_settled && is_local() && !platform::has_dirty_pages(file)
}

fn remember_text(found: &Found, stamp: &Stamp, mut blocks: SmallVec<[Block; 1]>) {
    blocks.shrink_to_fit();
    let is_whole = Block::total_bytes(&blocks) == stamp.size;
    if is_whole || !blocks.is_empty() {
        recall::remember(found, stamp, Content::Text { blocks, is_whole });
    }
}
