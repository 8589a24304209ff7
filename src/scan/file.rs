//! Searching one file: from its start, or only the parts that the cache has not ruled out.

use std::fs::File;
use std::io;

use super::Scan;
use super::hits::{FileHits, Gap};
use super::reader::{MAX_HELD_BYTES, Reader};
use super::spans::Span;
use crate::cache::freshness::{Validity, is_settled};
use crate::cache::{Blocks, CachedFile, IndexShare, PartialRead};
use crate::files::{FileEntry, Outcome};
use crate::matches::{MAX_SOURCE_BYTES, Revision};
use crate::platform::{self, Stamp};
use crate::scope::is_known_type;
use crate::text;

impl Scan<'_> {
    pub(super) fn read_whole(&self, entry: &FileEntry, share: IndexShare) -> io::Result<Outcome> {
        let file = entry.open()?;
        // A stamp costs a system call, so most files never have one taken. One that is to be
        // remembered needs it before any byte is read.
        let mut stamp = if share.is_due() {
            Some(platform::stamp(&file)?)
        } else {
            None
        };
        let to_remember = stamp.and_then(|stamp| self.validity(entry, &file, &stamp));

        let mut reader = Reader::new(&file, self.control);
        let is_whole = reader.read_head(entry.disk.is_some_and(|disk| disk.is_local))?;
        if self.is_binary(entry, reader.bytes()) {
            if let Some((cached, validity)) = to_remember {
                cached.remember_binary(validity);
            }
            return Ok(Outcome::Binary);
        }
        if !is_whole {
            let stamp = stamp_once(&mut stamp, &file)?;
            if !self.must_hold(reader.bytes(), &stamp) {
                self.stream(entry, &file, reader, &stamp, share)?;
                return Ok(Outcome::Read);
            }
            reader.read_rest(stamp.size)?;
        }

        let bytes = reader.bytes();
        let mut hits = FileHits::default();
        self.search(entry, &self.charset.decode(bytes), true, &mut hits);
        // Only a file that was named gets here with so many NULs.
        let may_be_utf16 =
            entry.is_named() && !self.charset.transcodes(bytes) && text::has_many_nuls(bytes);
        if may_be_utf16 && hits.count(0) == 0 {
            hits.of(0).is_not_utf8 = true;
        }
        if let Some((cached, validity)) =
            to_remember.filter(|_| !self.charset.transcodes(bytes) && !may_be_utf16)
        {
            let mut blocks = Blocks::new();
            cached.session.signatures().index(bytes, true, &mut blocks);
            cached.remember_text(validity, blocks, stamp_once(&mut stamp, &file)?.size);
        }
        if !hits.is_empty() {
            let stamp = stamp_once(&mut stamp, &file)?;
            let fresh_bytes = (!is_settled(&stamp, self.began)).then_some(bytes);
            self.collect(
                entry,
                hits,
                Revision::new(&stamp, fresh_bytes, self.charset),
            );
        }
        Ok(Outcome::Read)
    }

    /// A named file is searched whatever is in it, and a source file may hold a few NULs.
    fn is_binary(&self, entry: &FileEntry, head: &[u8]) -> bool {
        if entry.is_named() || !text::is_binary(head) {
            return false;
        }
        let head = self
            .charset
            .decode(&head[..head.len().min(2 * text::SNIFFED_BYTES)]);
        let is_source = || entry.real().file_name().is_some_and(is_known_type);
        text::is_binary(&head) && !(text::is_nearly_text(&head) && is_source())
    }

    /// Whether a file that begins with `head` has to be in memory all at once.
    fn must_hold(&self, head: &[u8], stamp: &Stamp) -> bool {
        // A later pattern must not cost the first one a file that is too large to hold.
        let may_stream =
            stamp.size > MAX_HELD_BYTES as u64 && !self.runs[0].spec.pattern.spans_lines;
        // The revision of a fresh file is a hash of all its bytes.
        let needs_hash = !is_settled(stamp, self.began) && stamp.size <= MAX_SOURCE_BYTES;
        self.charset.transcodes(head)
            || text::has_many_nuls(head) && stamp.size <= MAX_SOURCE_BYTES
            || (self.spans_lines() && !may_stream)
            || needs_hash
    }

    fn spans_lines(&self) -> bool {
        self.active().any(|(_, run)| run.spec.pattern.spans_lines)
    }

    /// Searches a file that is longer than the head in `reader`, without holding all of it.
    fn stream(
        &self,
        entry: &FileEntry,
        file: &File,
        reader: Reader,
        stamp: &Stamp,
        share: IndexShare,
    ) -> io::Result<()> {
        let index_end = share.end(stamp.size);
        let to_remember = if index_end > 0 {
            self.validity(entry, file, stamp)
        } else {
            None
        };
        let mut hits = FileHits::default();
        for (run_index, _) in self
            .active()
            .filter(|(_, run)| run.spec.pattern.spans_lines)
        {
            hits.of(run_index).gap = Some(Gap::TooLarge);
        }
        // Files that the kernel makes up as they are read claim to be empty.
        let end = if stamp.size < reader.bytes().len() as u64 {
            u64::MAX
        } else {
            stamp.size
        };
        let spans = if to_remember.is_some() {
            // The head is read again, so that its blocks are indexed along with the others.
            Span::cover(0..end, 0, index_end)
        } else {
            let whole_lines =
                memchr::memrchr(b'\n', reader.bytes()).map_or(0, |newline| newline + 1);
            let head = &reader.bytes()[..whole_lines];
            self.search(entry, text::without_bom(head), false, &mut hits);
            Span::cover(whole_lines as u64..end, text::count_newlines(head), 0)
        };
        drop(reader);
        let blocks = self.search_spans(entry, file, &spans, &mut hits)?;
        if let Some((cached, validity)) = to_remember {
            cached.remember_text(validity, blocks, stamp.size);
        }
        self.collect(entry, hits, Revision::new(stamp, None, self.charset));
        Ok(())
    }

    pub(super) fn read_part(
        &self,
        entry: &FileEntry,
        cached: &CachedFile,
        part: PartialRead,
    ) -> io::Result<Outcome> {
        let file = entry.open()?;
        let mut spans = Span::of_blocks(part.candidates);
        if let Some((offset, lines)) = part.unindexed {
            let before = platform::stamp(&file)?;
            let index_end = Some(part.share.end(before.size))
                .filter(|&end| end > 0 && self.validity(entry, &file, &before).is_some());
            spans.extend(Span::cover(
                offset..before.size,
                lines,
                index_end.unwrap_or(0),
            ));
        }
        let mut hits = FileHits::default();
        let blocks = self.search_spans(entry, &file, &spans, &mut hits)?;

        let stamp = platform::stamp(&file)?;
        if !part.validity.has_stamp(&stamp) {
            cached.forget();
            return self.read_whole(entry, IndexShare::default());
        }
        if let Some((offset, _)) = part.unindexed {
            cached.remember_more(part.validity, offset, blocks, stamp.size);
        }
        self.collect(entry, hits, Revision::new(&stamp, None, self.charset));
        Ok(Outcome::Read)
    }

    /// Where, and on what terms, what is about to be read may be remembered.
    fn validity<'e>(
        &self,
        entry: &FileEntry<'e>,
        file: &File,
        stamp: &Stamp,
    ) -> Option<(CachedFile<'e>, Validity)> {
        let cached = entry.cached?;
        Some((
            cached,
            Validity::of_file(file, stamp, self.began, cached.location)?,
        ))
    }
}

fn stamp_once(stamp: &mut Option<Stamp>, file: &File) -> io::Result<Stamp> {
    match *stamp {
        Some(stamp) => Ok(stamp),
        None => Ok(*stamp.insert(platform::stamp(file)?)),
    }
}
