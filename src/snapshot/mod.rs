//! A finished search's matches, kept in memory for cursors and inspection.

mod cursor;
mod store;

use parking_lot::Mutex;

use crate::files::WalkStats;
use crate::matches::{FileMatches, Line, Matches};
use crate::pattern::{Case, Flags};
use crate::rank::RankedFile;
use crate::request::SearchRequest;
use crate::scope::Root;
pub use cursor::{Cursor, Selection};
pub use store::{clear_snapshots, keep, snapshot_usage};

const MAX_PATHS_IN_CALL: usize = 20;

pub struct Snapshot {
    id: String,
    pub matches: Matches,
    pub stats: WalkStats,
    pub origin: Origin,
    /// The files in the order of the search's summary.
    pub ranking: Vec<RankedFile>,
    /// Those that cursors have been given out for.
    selections: Mutex<Vec<Selection>>,
}

/// The search that made a snapshot.
pub struct Origin {
    pub request: SearchRequest,
    /// What was really run, which a repair may have changed.
    pub pattern: String,
    pub flags: Flags,
    pub roots: Vec<Root>,
}

impl Snapshot {
    /// The arguments, as JSON, that run this search again on just these files.
    pub fn search_in(&self, paths: &[&str]) -> String {
        let Origin { pattern, flags, .. } = &self.origin;
        let mut call = serde_json::json!({ "pattern": pattern, "paths": paths[..paths.len().min(MAX_PATHS_IN_CALL)] });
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
        if let Some(label) = self.origin.request.charset.label() {
            call["encoding"] = label.into();
        }
        match paths.len().saturating_sub(MAX_PATHS_IN_CALL) {
            0 => call.to_string(),
            more => format!("{call}, and likewise for {more} more files"),
        }
    }

    fn bytes(&self) -> usize {
        let file_bytes = |file: &FileMatches| {
            let lines: usize = file
                .lines
                .iter()
                .map(|line| size_of::<Line>() + line.bytes())
                .sum();
            size_of::<FileMatches>()
                + size_of::<RankedFile>()
                + size_of_val(&file.changed_lines[..])
                + file.path.len()
                + file.real.as_os_str().len()
                + lines
        };
        size_of::<Self>() + self.matches.files.iter().map(file_bytes).sum::<usize>()
    }
}
