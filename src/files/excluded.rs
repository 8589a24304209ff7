//! The ignored and hidden entries that a traversal passed over, kept to explain an empty result.

use crate::tree::DirPath;

const MAX_ENTRIES: usize = 2000;

pub struct Excluded<'a> {
    pub path: DirPath<'a>,
    pub is_directory: bool,
    /// Otherwise it is hidden.
    pub is_ignored: bool,
}

/// Those nearest to the roots.
#[derive(Default)]
pub struct ExcludedEntries<'a> {
    pub entries: Vec<Excluded<'a>>,
    /// Whether there were more than could be kept.
    pub is_cut: bool,
}

impl<'a> ExcludedEntries<'a> {
    pub(super) fn push(&mut self, entry: Excluded<'a>) {
        self.entries.push(entry);
        if self.entries.len() == 2 * MAX_ENTRIES {
            self.keep_nearest();
        }
    }

    /// Also sorts them, nearest first.
    pub fn keep_nearest(&mut self) {
        self.entries.sort_by_cached_key(|excluded| {
            let path = &excluded.path.relative;
            (
                bytecount::count(path.as_encoded_bytes(), b'/'),
                path.clone(),
            )
        });
        self.is_cut |= self.entries.len() > MAX_ENTRIES;
        self.entries.truncate(MAX_ENTRIES);
    }
}
