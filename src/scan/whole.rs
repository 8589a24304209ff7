//! Reading a file whole, for a visitor that weighs its text and has no pattern.

use std::io;

use super::file::{is_notebook, read_text_head};
use super::index::index_later;
use super::reader::Reader;
use crate::cache::{Block, Lookup};
use crate::control::Control;
use crate::files::{FileEntry, Outcome};
use crate::matches::MAX_SOURCE_BYTES;
use crate::notebook::Notebook;
use crate::platform;
use crate::text::Charset;

/// Hands the file's text to `take`, unless the cache has all its blocks and `is_wanted` declines them.
pub fn read_if_wanted(
    entry: &FileEntry,
    control: &Control,
    is_wanted: impl FnOnce(&[Block]) -> bool,
    take: impl FnOnce(&[u8]),
) -> io::Result<Outcome> {
    // A file that is too large is reported as that, whatever the cache holds.
    let is_wanted =
        |blocks: &[Block]| Block::total_bytes(blocks) > MAX_SOURCE_BYTES || is_wanted(blocks);
    let Some(cached) = &entry.cached else {
        return read(entry, control, take);
    };
    let outcome = match cached.lookup_whole(is_wanted, || entry.stamp()) {
        Lookup::Binary => return Ok(Outcome::Binary),
        Lookup::RuledOut => return Ok(Outcome::RuledOut),
        Lookup::Whole | Lookup::Part(_) => read(entry, control, take)?,
    };
    index_later(entry, control);
    Ok(outcome)
}

fn read(entry: &FileEntry, control: &Control, take: impl FnOnce(&[u8])) -> io::Result<Outcome> {
    let file = entry.open()?;
    let charset = Charset::default();
    let mut reader = Reader::new(&file, control);
    let Some(is_whole) = read_text_head(&mut reader, entry, charset)? else {
        return Ok(Outcome::Binary);
    };
    if !is_whole {
        let size = platform::stamp(&file)?.size;
        if size > MAX_SOURCE_BYTES {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "over 5 MiB"));
        }
        reader.read_rest(size)?;
    }
    let text = charset.decode(reader.bytes());
    match is_notebook(entry, charset)
        .then(|| Notebook::parse(&text))
        .flatten()
    {
        Some(notebook) => take(&notebook.typed()),
        None => take(&text),
    }
    Ok(Outcome::Read)
}
