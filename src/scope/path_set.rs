use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::unicode::composed_bytes;

/// Real paths, and the directories that lead to them.
pub struct PathSet(HashSet<PathBuf>);

impl PathSet {
    pub fn new<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> Self {
        let mut set = HashSet::new();
        for path in paths {
            for path in path.ancestors() {
                if !set.insert(key(path)) {
                    break;
                }
            }
        }
        Self(set)
    }

    pub fn contains(&self, real: &Path) -> bool {
        self.0.contains(&key(real))
    }
}

/// On macOS, git composes the names that the disk may hold decomposed.
fn key(path: &Path) -> PathBuf {
    if !cfg!(target_os = "macos") {
        return path.to_owned();
    }
    let composed = composed_bytes(path.as_os_str().as_encoded_bytes());
    String::from_utf8_lossy(&composed).into_owned().into()
}
