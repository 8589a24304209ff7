//! Job directories: one for each conversation, each locked by the process that owns it.
//!
//! The system releases a lock however its holder dies, so "the owner is gone" needs no guess about
//! pids.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;

use super::platform;

const LOCK_FILE: &str = "owner.lock";

/// A directory that this process owns until the value is dropped.
pub struct JobDirectory {
    pub path: PathBuf,
    lock: File,
}

impl JobDirectory {
    fn create(root: &Path, conversation: &str) -> io::Result<Self> {
        platform::ensure_private_directory(root)?;
        let path = root.join(random_name()?);
        platform::ensure_private_directory(&path)?;
        let mut lock = File::create_new(path.join(LOCK_FILE))?;
        lock.lock()?;
        // An empty lock file means that its directory is still being made.
        writeln!(lock, "{conversation}")?;
        Ok(Self { path, lock })
    }

    /// Takes over each directory under `root` whose owner is gone, as the iterator reaches it.
    pub fn abandoned(root: &Path) -> io::Result<impl Iterator<Item = Self>> {
        platform::ensure_private_directory(root)?;
        Ok(fs::read_dir(root)?.filter_map(|entry| {
            let path = entry.ok()?.path();
            let lock = File::options()
                .read(true)
                .write(true)
                .open(path.join(LOCK_FILE))
                .ok()?;
            let is_complete = lock.metadata().ok()?.len() > 0;
            if !is_complete {
                return None;
            }
            lock.try_lock().ok()?;
            Some(Self { path, lock })
        }))
    }

    /// The conversation that an abandoned directory was made for, as its lock file names it.
    pub fn conversation(&mut self) -> Option<String> {
        let mut content = String::new();
        self.lock.read_to_string(&mut content).ok()?;
        content.strip_suffix('\n').map(str::to_owned)
    }

    /// The time since a file in it was last added or replaced.
    pub fn age(&self) -> Option<Duration> {
        fs::metadata(&self.path)
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .ok()
    }

    pub fn remove(self) -> io::Result<()> {
        // Windows cannot remove a directory that holds an open file.
        drop(self.lock);
        fs::remove_dir_all(self.path)
    }
}

/// The directories that this process owns.
#[derive(Default)]
pub struct JobDirectories {
    by_conversation: Mutex<HashMap<String, JobDirectory>>,
    /// Taken over from hosts that are gone, and kept here so that they stay locked.
    adopted: Mutex<Vec<JobDirectory>>,
    /// The directories and single logs that each conversation may read.
    readable: Mutex<HashMap<String, BTreeSet<PathBuf>>>,
}

impl JobDirectories {
    /// The conversation's directory. It is made on first use, and again if something has cleaned
    /// the temporary directory since.
    pub fn get_or_create(&self, conversation: &str, root: &Path) -> io::Result<PathBuf> {
        let mut owned = self.by_conversation.lock();
        if let Some(directory) = owned.get(conversation)
            && directory.path.is_dir()
        {
            return Ok(directory.path.clone());
        }
        let directory = JobDirectory::create(root, conversation)?;
        let path = directory.path.clone();
        owned.insert(conversation.to_owned(), directory);
        self.allow_reading(conversation, path.clone());
        Ok(path)
    }

    pub fn allow_reading(&self, conversation: &str, path: PathBuf) {
        let mut readable = self.readable.lock();
        let paths = readable.entry(conversation.to_owned()).or_default();
        if !paths.iter().any(|allowed| path.starts_with(allowed)) {
            paths.insert(path);
        }
    }

    pub fn readable_by(&self, conversation: &str) -> BTreeSet<PathBuf> {
        let readable = self.readable.lock();
        readable.get(conversation).cloned().unwrap_or_default()
    }

    pub fn adopt(&self, directory: JobDirectory) {
        self.adopted.lock().push(directory);
    }
}

/// Twelve hexadecimal digits.
pub fn random_name() -> io::Result<String> {
    let bits = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:012x}", bits >> 16))
}

pub fn log_path(directory: &Path, token: &str) -> PathBuf {
    directory.join(format!("{token}.log"))
}
