//! Reading what git prints, as it comes. The text of a patch is passed over, never held.

use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::{Change, Hunk, MAX_CHANGES, too_many};
use crate::api::ChangeStatus;
use crate::matches::MAX_SOURCE_BYTES;

/// Room for two quoted paths.
const MAX_RECORD_BYTES: u64 = 256 << 10;
const MAX_HUNKS: usize = 2_000_000;
const SUBMODULE_MODE: &[u8] = b"160000";

/// Changes by their paths from the top of the working tree.
pub type RelativeChanges = Vec<(PathBuf, Change)>;

/// Of `diff-index --patch --unified=0 --no-prefix --full-index`.
pub fn patch(output: &mut dyn BufRead) -> io::Result<RelativeChanges> {
    let mut changes = RelativeChanges::new();
    let mut hunks = 0;
    let mut is_binary = false;
    let mut line = Vec::new();
    while next_record(output, b'\n', &mut line)? {
        if changes.len() > MAX_CHANGES || hunks > MAX_HUNKS {
            return Err(too_many());
        }
        if let Some(paths) = line.strip_prefix(b"diff --git ") {
            // The path is there twice, unless the file was renamed. Then a later line corrects this.
            let path = unquoted(&paths[..paths.len() / 2]).unwrap_or_default();
            changes.push((path, Change::new(ChangeStatus::Modified)));
            is_binary = false;
        }
        let Some((path, change)) = changes.last_mut() else {
            continue;
        };
        // Git is told that every file is text, since attributes can hide a lock file's lines too.
        is_binary |= memchr::memchr(0, &line).is_some();
        if is_binary {
            change.hunks.clear();
        } else if let Some(ranges) = line.strip_prefix(b"@@ -") {
            change.hunks.push(hunk(ranges).ok_or_else(unreadable)?);
            hunks += 1;
        } else if let Some(old) = line.strip_prefix(b"rename from ") {
            change.status = ChangeStatus::Renamed;
            change.from = Some(unquoted(old)?);
        } else if let Some(new) = line.strip_prefix(b"rename to ") {
            *path = unquoted(new)?;
        } else if let Some(mode) = line.strip_prefix(b"new file mode ") {
            change.status = ChangeStatus::Added;
            change.is_submodule = mode == SUBMODULE_MODE;
        } else if let Some(mode) = line.strip_prefix(b"deleted file mode ") {
            change.status = ChangeStatus::Deleted;
            change.is_submodule = mode == SUBMODULE_MODE;
        } else if let Some(objects) = line.strip_prefix(b"index ") {
            let (old, rest) = objects.split_once_str("..").ok_or_else(unreadable)?;
            change.old_object =
                (change.status != ChangeStatus::Added).then(|| old.to_str_lossy().into_owned());
            change.is_submodule |= rest.fields().nth(1) == Some(SUBMODULE_MODE);
        }
    }
    Ok(changes)
}

/// `3,2 +4 @@`
fn hunk(ranges: &[u8]) -> Option<Hunk> {
    let lines = |range: &[u8]| -> Option<Range<usize>> {
        let range = range.to_str().ok()?;
        let (first, count) = range.split_once(',').unwrap_or((range, "1"));
        let first: usize = first.parse().ok()?;
        Some(first..first + count.parse::<usize>().ok()?)
    };
    let mut ranges = ranges.fields();
    Some(Hunk {
        old: lines(ranges.next()?)?,
        new: lines(ranges.next()?.strip_prefix(b"+")?)?,
    })
}

/// Of `diff-index --name-status --no-renames -z`.
pub fn statuses(output: &mut dyn BufRead) -> io::Result<RelativeChanges> {
    let mut changes = RelativeChanges::new();
    let (mut letter, mut path) = (Vec::new(), Vec::new());
    while next_record(output, 0, &mut letter)? && next_record(output, 0, &mut path)? {
        if changes.len() > MAX_CHANGES {
            return Err(too_many());
        }
        let status = match &letter[..] {
            b"A" => ChangeStatus::Added,
            b"D" => ChangeStatus::Deleted,
            _ => ChangeStatus::Modified,
        };
        changes.push((path_of(&path), Change::new(status)));
    }
    Ok(changes)
}

#[derive(Default)]
pub struct WorkingFiles {
    pub untracked: Vec<PathBuf>,

    pub submodules: Vec<PathBuf>,
    /// Repositories inside this one that its base cannot know of.
    pub new_repositories: Vec<PathBuf>,
}

/// Of `ls-files -t --stage --others -z`. With `is_all_new`, tracked files count as untracked.
pub fn working_files(output: &mut dyn BufRead, is_all_new: bool) -> io::Result<WorkingFiles> {
    let mut files = WorkingFiles::default();
    let mut record = Vec::new();
    while next_record(output, 0, &mut record)? {
        if files.untracked.len() > MAX_CHANGES {
            return Err(too_many());
        }
        if let Some(path) = record.strip_prefix(b"? ") {
            match path.strip_suffix(b"/") {
                Some(directory) => files.new_repositories.push(path_of(directory)),
                None => files.untracked.push(path_of(path)),
            }
        } else if let Some((entry, path)) = record.split_once_str("\t") {
            let is_submodule = entry.get(2..8) == Some(SUBMODULE_MODE);
            match (is_submodule, is_all_new) {
                (true, true) => files.new_repositories.push(path_of(path)),
                (true, false) => files.submodules.push(path_of(path)),
                (false, true) => files.untracked.push(path_of(path)),
                (false, false) => {}
            }
        }
    }
    // A conflict lists its path once for each side.
    files.submodules.dedup();
    Ok(files)
}

/// Of `cat-file --batch`: each object, unless it is missing, is no blob, or is past `room` in all.
pub fn blobs(output: &mut dyn BufRead, mut room: u64) -> io::Result<Vec<Option<Vec<u8>>>> {
    let mut blobs = Vec::new();
    let mut header = Vec::new();
    while next_record(output, b'\n', &mut header)? {
        let [_, kind, size] = header.fields().collect::<Vec<_>>()[..] else {
            blobs.push(None);
            continue;
        };
        let size: u64 = size.to_str_lossy().parse().map_err(|_| unreadable())?;
        let mut content = (&mut *output).take(size);
        if kind == b"blob" && size <= room.min(MAX_SOURCE_BYTES) {
            let mut blob = Vec::new();
            content.read_to_end(&mut blob)?;
            blobs.push(Some(blob));
            room -= size;
        } else {
            io::copy(&mut content, &mut io::sink())?;
            blobs.push(None);
        }
        output.skip_until(b'\n')?;
    }
    Ok(blobs)
}

/// Puts the start of the next record in `record`, without its `end`. Returns false if there is none.
fn next_record(output: &mut dyn BufRead, end: u8, record: &mut Vec<u8>) -> io::Result<bool> {
    record.clear();
    let read = (&mut *output)
        .take(MAX_RECORD_BYTES)
        .read_until(end, record)?;
    if record.pop_if(|last| *last == end).is_none() {
        output.skip_until(end)?;
    }
    Ok(read > 0)
}

fn unquoted(path: &[u8]) -> io::Result<PathBuf> {
    let (path, _) = gix_quote::ansi_c::undo(path.as_bstr()).map_err(|_| unreadable())?;
    Ok(path_of(&path))
}

fn path_of(bytes: &[u8]) -> PathBuf {
    bytes.to_path_lossy().into_owned()
}

fn unreadable() -> io::Error {
    io::Error::other("its output is not as expected")
}
