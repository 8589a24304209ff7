//! Job directories: one for each conversation, each locked by the process that owns it.
//!
//! The system releases a lock however its holder dies, so "the owner is gone" needs no guess about pids.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::platform;

const LOCK_FILE: &str = "owner.lock";

/// A directory that this process owns until the value is dropped.
pub struct Directory {
    pub path: PathBuf,
    lock: File,
}

impl Directory {
    fn create(root: &Path) -> io::Result<Self> {
        platform::ensure_private_directory(root)?;
        let path = root.join(random_name()?);
        platform::ensure_private_directory(&path)?;
        let lock = File::create_new(path.join(LOCK_FILE))?;
        lock.lock()?;
        // An empty lock file means that its directory is still being made.
        lock.set_len(1)?;
        Ok(Self { path, lock })
    }

    /// Takes over each directory under `root` whose owner is gone, as the iterator reaches it.
    pub fn abandoned(root: &Path) -> io::Result<impl Iterator<Item = Self>> {
        platform::ensure_private_directory(root)?;
        Ok(fs::read_dir(root)?.filter_map(|entry| {
            let path = entry.ok()?.path();
            let lock = File::options()
                .write(true)
                .open(path.join(LOCK_FILE))
                .ok()?;
            (lock.metadata().ok()?.len() > 0 && lock.try_lock().is_ok())
                .then_some(Self { path, lock })
        }))
    }

    pub fn remove(self) -> io::Result<()> {
        // Windows cannot remove a directory that holds an open file.
        drop(self.lock);
        fs::remove_dir_all(self.path)
    }
}

/// The directories that this process owns.
#[derive(Default)]
pub struct Directories {
    by_conversation: Mutex<HashMap<String, Directory>>,
    adopted: Mutex<Vec<Directory>>,
}

impl Directories {
    /// Made on first use, and again if something has cleaned the temporary directory since.
    pub fn of(&self, conversation: &str, root: &Path) -> io::Result<PathBuf> {
        let mut owned = self.by_conversation.lock();
        if !owned
            .get(conversation)
            .is_some_and(|directory| directory.path.is_dir())
        {
            owned.insert(conversation.to_owned(), Directory::create(root)?);
        }
        Ok(owned[conversation].path.clone())
    }

    pub fn adopt(&self, directory: Directory) {
        self.adopted.lock().push(directory);
    }
}

pub fn random_name() -> io::Result<String> {
    let bits = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:012x}", bits >> 16))
}

pub fn log_path(directory: &Path, token: &str) -> PathBuf {
    directory.join(format!("{token}.log"))
}
