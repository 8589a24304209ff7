//! The reply of `glob`.

use std::cmp::Ordering;

use rayon::slice::ParallelSliceMut;

use super::words::{self, counted};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, spill_rows};
use crate::api::GlobResult;
use crate::files::WalkStats;
use crate::request::GlobRequest;

/// Set aside for the lines around the list.
const FRAME_BYTES: usize = 3500;
const MAX_SPILLED: usize = 200_000;

pub struct ListedFile {
    pub path: String,
    pub modified: i64,
    pub is_ignored: bool,
}

impl ListedFile {
    /// Drops all but the `count` files that have the best claim, in no particular order.
    pub fn keep_best(files: &mut Vec<Self>, count: usize) {
        if files.len() > count {
            files.select_nth_unstable_by(count, Self::by_claim);
            files.truncate(count);
        }
    }

    /// Files that are not ignored come first, and then the newest.
    fn by_claim(&self, other: &Self) -> Ordering {
        (self.is_ignored, other.modified, &self.path).cmp(&(
            other.is_ignored,
            self.modified,
            &other.path,
        ))
    }

    fn by_age(&self, other: &Self) -> Ordering {
        (self.modified, &self.path).cmp(&(other.modified, &other.path))
    }
}

/// How many of the matching files [`glob_reply`] can use.
pub fn files_wanted(request: &GlobRequest) -> usize {
    if request.spill {
        request.limit.max(MAX_SPILLED)
    } else {
        request.limit
    }
}

pub fn glob_reply(
    mut files: Vec<ListedFile>,
    stats: &WalkStats,
    request: &GlobRequest,
) -> GlobResult {
    let total = stats.searched;
    ListedFile::keep_best(&mut files, files_wanted(request));
    if files.len() > request.limit {
        files.select_nth_unstable_by(request.limit, ListedFile::by_claim);
    }
    let chosen = &mut files[..request.limit.min(total)];
    chosen.sort_unstable_by(ListedFile::by_claim);
    let mut bytes = FRAME_BYTES;
    let fitting = chosen.iter().take_while(|file| {
        bytes += words::path(&file.path).len() + 1;
        bytes <= MAX_TEXT_BYTES
    });
    let shown = fitting.count();
    chosen[..shown].sort_unstable_by(ListedFile::by_age);
    let rows = chosen[..shown]
        .iter()
        .map(|file| words::path(&file.path))
        .collect::<Vec<_>>()
        .join("\n");
    chosen.sort_unstable_by(ListedFile::by_age);
    let paths: Vec<_> = chosen.iter().map(|file| file.path.clone()).collect();

    let has_slash = request.scope.globs.iter().any(|glob| glob.contains('/'));
    let hint = if has_slash {
        " A glob without / matches a name at any depth."
    } else {
        ""
    };
    let heading = match total {
        0 => format!("No files match{}.{hint}", words::skipped(stats.skipped)),
        _ if shown == total => format!("{}, oldest first.", counted(total, "file")),
        _ => format!(
            "{}; showing {shown}, newest and not ignored before others, listed oldest first.",
            counted(total, "file")
        ),
    };
    let (spill_path, spilled) = if shown < total && request.spill {
        files.par_sort_unstable_by(ListedFile::by_age);
        let rows = files
            .iter()
            .take(MAX_SPILLED)
            .map(|file| words::path(&file.path));
        spill_rows(rows, shown, total.min(MAX_SPILLED), total)
    } else {
        (None, String::new())
    };
    let parts = [
        heading,
        words::problems(stats),
        caller_notes(&request.notes),
        rows,
        spilled,
    ];
    let text = assemble(parts.iter().map(String::as_str));
    GlobResult {
        text,
        complete: paths.len() == total,
        paths,
        total_files: total,
        spill_path,
    }
}
