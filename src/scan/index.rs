//! Indexing one file. It is read again for that, so a search's own reads need no stamp.

use std::io;
use std::ops::ControlFlow;
use std::time::SystemTime;

use super::file::is_binary;
use super::reader::Reader;
use crate::cache::freshness::Validity;
use crate::cache::{Blocks, CachedFile, WaitingFile};
use crate::control::Control;
use crate::files::FileEntry;
use crate::text::{self, Charset};
use crate::{notebook, platform};

/// Puts a file that a call has read in the backlog. If calls have come too fast for the backlog to be
/// worked through, this one indexes the file itself.
#[inline]
pub fn index_later(entry: &FileEntry, control: &Control) {
    let Some(cached) = entry.cached else { return };
    let is_overdue = cached.note_read();
    if is_overdue {
        index_now(entry, cached, control);
    }
}

pub fn index_now(entry: &FileEntry, cached: CachedFile, control: &Control) {
    if !cached.session.signatures().has_room() {
        return;
    }
    let real = entry.real();
    let waiting = WaitingFile {
        cached: CachedFile {
            location: cached.location.without_watch(),
            ..cached
        },
        name: real.file_name().unwrap_or_default(),
        is_listed: entry.name.is_some(),
        file: entry.open(),
    };
    index(waiting, || control.has_failed());
}

/// Keeps what is done by the time that `must_stop`, and goes on from there the next time.
pub fn index(waiting: WaitingFile, must_stop: impl Fn() -> bool) {
    // A file that is not indexed is read by each search, which reports what is wrong with it.
    let _ = try_index(waiting, must_stop);
}

fn try_index(waiting: WaitingFile, must_stop: impl Fn() -> bool) -> io::Result<()> {
    let WaitingFile {
        cached,
        name,
        is_listed,
        file,
    } = waiting;
    let (file, store, charset) = (file?, cached.session.signatures(), Charset::default());
    // Signatures describe a file's bytes, which are not what a search of a notebook sees.
    if !store.has_room() || notebook::applies(name, charset) {
        return Ok(());
    }
    let now = SystemTime::now();
    let stamp = platform::stamp(&file)?;
    let validity = Validity::of_file(&file, &stamp, now, cached.location);
    let Some(validity) = validity.filter(|_| stamp.is_file) else {
        return Ok(());
    };
    let Some(from) = cached.first_unindexed_byte(&validity) else {
        return Ok(());
    };

    let control = Control::default();
    let mut reader = Reader::new(&file, &control);
    let mut blocks = Blocks::new();
    if from == 0 {
        let is_whole = reader.read_head(true)?;
        let head = reader.bytes();
        if is_listed && is_binary(head, charset, || Some(name.to_owned())) {
            cached.remember_binary(validity);
            return Ok(());
        }
        // Whether a file that was not listed counts as binary depends on the call.
        if charset.transcodes(head) || (!is_listed && text::is_binary(head)) {
            return Ok(());
        }
        if is_whole {
            store.index(head, true, &mut blocks);
            cached.remember_text(validity, 0, blocks, stamp.size);
            return Ok(());
        }
    }
    let read = reader.for_each_chunk(from..stamp.size, true, |chunk, offset| {
        if store.index(chunk, offset == 0, &mut blocks) && !must_stop() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    cached.remember_text(validity, from, blocks, stamp.size);
    read
}
