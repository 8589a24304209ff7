//! Private temporary files for listings that do not fit a reply.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use parking_lot::Mutex;
use tempfile::{TempDir, TempPath};

const MAX_FILES: usize = 64;
const MAX_BYTES: u64 = 128 << 20;

struct Spills {
    /// Oldest first, with their sizes. Dropping one deletes it.
    files: VecDeque<(TempPath, u64)>,
    directory: TempDir,
}

static SPILLS: Mutex<Option<Spills>> = Mutex::new(None);

pub fn directory() -> Option<PathBuf> {
    SPILLS
        .lock()
        .as_ref()
        .map(|spills| spills.directory.path().to_owned())
}

pub fn remove_all() -> io::Result<()> {
    let spills = SPILLS.lock().take();
    match spills.map(|spills| spills.directory.close()) {
        Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

/// Writes one line for each row, and returns the file's path.
pub fn write(mut rows: impl Iterator<Item: Display>) -> io::Result<String> {
    let mut file = BufWriter::with_capacity(
        256 << 10,
        tempfile::Builder::new()
            .prefix("")
            .suffix(".txt")
            .tempfile_in(ensure_directory()?)?,
    );
    rows.try_for_each(|row| writeln!(file, "{row}"))?;
    let (file, path) = file.into_inner()?.into_parts();
    let (shown, size) = (path.to_string_lossy().into_owned(), file.metadata()?.len());
    let mut spills = SPILLS.lock();
    let files = &mut spills.as_mut().ok_or(io::ErrorKind::NotFound)?.files;
    while files.len() >= MAX_FILES
        || (!files.is_empty() && files.iter().map(|(_, size)| size).sum::<u64>() + size > MAX_BYTES)
    {
        files.pop_front();
    }
    files.push_back((path, size));
    Ok(shown)
}

fn ensure_directory() -> io::Result<PathBuf> {
    let mut spills = SPILLS.lock();
    // The system may clean its temporary directory during a long session.
    if let Some(spills) = spills
        .as_ref()
        .filter(|spills| spills.directory.path().is_dir())
    {
        return Ok(spills.directory.path().to_owned());
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let directory = builder.prefix("signal-grep-").tempdir()?;
    Ok(spills
        .insert(Spills {
            files: VecDeque::new(),
            directory,
        })
        .directory
        .path()
        .to_owned())
}
