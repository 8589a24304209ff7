//! A finished search's matches, kept in memory for cursors and inspection.

mod cursor;
pub mod line;
mod revision;
mod store;

use std::sync::OnceLock;

use parking_lot::Mutex;

use crate::api::SearchOptions;
use crate::pattern::{Case, Flags};
use crate::request::{Bounds, View};
use crate::tree::Tally;
pub use cursor::{Cursor, Listing};
pub use line::Line;
pub use revision::{MAX_SOURCE_BYTES, Revision};
pub use store::{clear_snapshots, keep, snapshot_usage};

pub struct FileMatches {
    pub path: String,
    pub real: std::path::PathBuf,
    pub revision: Revision,
    /// Exact, however many lines were kept.
    pub count: usize,
    /// The kept lines or, if there are none, the first as a sample.
    pub lines: Vec<Line>,
    pub kept: usize,
    /// The number of its first match.
    pub first_index: usize,
}

impl FileMatches {
    /// Whether `path`, as results spell it, is this file or a directory above it.
    pub fn is_under(&self, path: &str) -> bool {
        self.path
            .strip_prefix(path)
            .is_some_and(|rest| path.is_empty() || rest.is_empty() || rest.starts_with('/'))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Partial {
    StoppedEarly,
    TooManyLines,
    TooManyBytes,
}

#[derive(Default)]
pub struct Matches {
    /// In path order.
    pub files: Vec<FileMatches>,
    pub total: usize,
    pub kept: usize,
    pub partial: Option<Partial>,
}

pub struct Snapshot {
    id: String,
    pub matches: Matches,
    pub tally: Tally,
    pub origin: Origin,
    ranking: OnceLock<Vec<usize>>,
    listings: Mutex<Vec<Listing>>,
}

/// The search that made a snapshot.
pub struct Origin {
    pub options: SearchOptions,
    /// What was really run, which a repair may have changed.
    pub pattern: String,
    pub flags: Flags,
    pub bounds: Bounds,
    pub searched_paths: Vec<String>,
    pub view: View,
    pub token_budget: usize,
}

impl Snapshot {
    /// The files by descending count, ties by path.
    pub fn ranking(&self) -> &[usize] {
        self.ranking.get_or_init(|| {
            let mut ranking: Vec<_> = (0..self.matches.files.len()).collect();
            ranking.sort_by_key(|&file| std::cmp::Reverse(self.matches.files[file].count));
            ranking
        })
    }

    /// The file that match number `index` is in, and its line if that was kept.
    pub fn locate(&self, index: usize) -> Option<(&FileMatches, Option<&Line>)> {
        let files = &self.matches.files;
        let file = &files[files
            .partition_point(|file| file.first_index <= index)
            .checked_sub(1)?];
        (index <= self.matches.total).then(|| (file, file.lines.get(index - file.first_index)))
    }

    /// The arguments, as JSON, that run this search again on just these files.
    pub fn search_in(&self, paths: &[&str]) -> String {
        let Origin { pattern, flags, .. } = &self.origin;
        let mut call =
            serde_json::json!({ "pattern": pattern, "paths": paths[..paths.len().min(20)] });
        for (name, is_set) in [
            ("literal", flags.literal),
            ("word", flags.word),
            ("multiline", flags.multiline),
        ] {
            if is_set {
                call[name] = true.into();
            }
        }
        if flags.case != Case::Smart {
            call["ignoreCase"] = (flags.case == Case::Ignored).into();
        }
        call.to_string()
    }

    fn bytes(&self) -> usize {
        let file_bytes = |file: &FileMatches| {
            let lines: usize = file
                .lines
                .iter()
                .map(|line| size_of::<Line>() + line.bytes())
                .sum();
            size_of::<FileMatches>() + file.path.len() + file.real.as_os_str().len() + lines
        };
        size_of::<Self>() + self.matches.files.iter().map(file_bytes).sum::<usize>()
    }
}
