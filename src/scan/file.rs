//! Searching one file: from its start, or only the parts that the cache has not ruled out.

use std::ffi::OsString;
use std::fs::File;
use std::io;

use super::Scan;
use super::hits::{FileHits, Gap};
use super::reader::{MAX_HELD_BYTES, Reader};
use super::spans::Span;
use crate::cache::freshness::is_settled;
use crate::cache::{CachedFile, PartialRead};
use crate::files::{FileEntry, Outcome};
use crate::matches::{MAX_SOURCE_BYTES, Revision};
use crate::notebook::{self, MAX_NOTEBOOK_BYTES, Notebook};
use crate::platform::{self, Stamp};
use crate::scope::is_known_type;
use crate::text::{self, Charset};

impl Scan<'_> {
    pub(super) fn read_whole(&self, entry: &FileEntry) -> io::Result<Outcome> {
        let file = entry.open()?;
        // A stamp costs a system call, so most files never have one taken.
        let mut stamp = None;
        let is_notebook = is_notebook(entry, self.charset);

        let mut reader = Reader::new(&file, self.control);
        let Some(is_whole) = read_text_head(&mut reader, entry, self.charset)? else {
            return Ok(Outcome::Binary);
        };
        if !is_whole {
            let stamp = stamp_once(&mut stamp, &file)?;
            let is_held_notebook = is_notebook && stamp.size <= MAX_NOTEBOOK_BYTES;
            if !is_held_notebook && !self.must_hold(reader.bytes(), &stamp) {
                self.stream(entry, &file, reader, &stamp)?;
                return Ok(Outcome::Read);
            }
            reader.read_rest(stamp.size)?;
        }

        let bytes = reader.bytes();
        let mut hits = FileHits::default();
        let text = self.charset.decode(bytes);
        match is_notebook.then(|| Notebook::parse(&text)).flatten() {
            Some(notebook) => self.search_notebook(entry, &notebook, &mut hits),
            None => self.search(entry, &text, true, &mut hits),
        }
        // Only a file that was named gets here with so many NULs.
        let may_be_utf16 =
            entry.is_named() && !self.charset.transcodes(bytes) && text::has_many_nuls(bytes);
        if may_be_utf16 && hits.count(0) == 0 {
            hits.of(0).is_not_utf8 = true;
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

    /// Only the cells' source has matches. That there would be others is noted.
    fn search_notebook(&self, entry: &FileEntry, notebook: &Notebook, hits: &mut FileHits) {
        self.search(entry, &notebook.typed(), true, hits);
        let mut elsewhere = FileHits::default();
        self.search(entry, &notebook.rest(), true, &mut elsewhere);
        for run_index in 0..self.runs.len() {
            if elsewhere.count(run_index) > 0 || elsewhere.has_given_up(run_index) {
                hits.of(run_index).is_in_outputs = true;
            }
        }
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
    ) -> io::Result<()> {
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
        let whole_lines = memchr::memrchr(b'\n', reader.bytes()).map_or(0, |newline| newline + 1);
        let head = &reader.bytes()[..whole_lines];
        self.search(entry, text::without_bom(head), false, &mut hits);
        let spans = Span::cover(whole_lines as u64..end, text::count_newlines(head));
        drop(reader);
        self.search_spans(entry, file, &spans, &mut hits)?;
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
            spans.extend(Span::cover(offset..platform::stamp(&file)?.size, lines));
        }
        let mut hits = FileHits::default();
        self.search_spans(entry, &file, &spans, &mut hits)?;

        let stamp = platform::stamp(&file)?;
        if !part.validity.has_stamp(&stamp) {
            cached.forget();
            return self.read_whole(entry);
        }
        self.collect(entry, hits, Revision::new(&stamp, None, self.charset));
        Ok(Outcome::Read)
    }
}

/// Reads the file's start, and returns whether that is all of it. `None` if the file is skipped as binary.
#[inline]
pub(super) fn read_text_head(
    reader: &mut Reader,
    entry: &FileEntry,
    charset: Charset,
) -> io::Result<Option<bool>> {
    let is_whole = reader.read_head(entry.disk.is_some_and(|disk| disk.is_local))?;
    // A named file is searched whatever is in it.
    let name = || entry.real().file_name().map(OsString::from);
    let is_text = entry.is_named() || !is_binary(reader.bytes(), charset, name);
    Ok(is_text.then_some(is_whole))
}

/// A source file may hold a few NULs. `name` is called only if that matters.
pub(super) fn is_binary(
    head: &[u8],
    charset: Charset,
    name: impl FnOnce() -> Option<OsString>,
) -> bool {
    if !text::is_binary(head) {
        return false;
    }
    let head = charset.decode(&head[..head.len().min(2 * text::SNIFFED_BYTES)]);
    let is_source = || name().is_some_and(|name| is_known_type(&name));
    text::is_binary(&head) && !(text::is_nearly_text(&head) && is_source())
}

pub(super) fn is_notebook(entry: &FileEntry, charset: Charset) -> bool {
    match entry.name {
        Some(name) => notebook::applies(name, charset),
        None => notebook::applies(entry.real().as_os_str(), charset),
    }
}

fn stamp_once(stamp: &mut Option<Stamp>, file: &File) -> io::Result<Stamp> {
    match *stamp {
        Some(stamp) => Ok(stamp),
        None => Ok(*stamp.insert(platform::stamp(file)?)),
    }
}
