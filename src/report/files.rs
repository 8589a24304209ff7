//! The reply of `glob`.

use rayon::slice::ParallelSliceMut;

use super::words::{self, counted};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, spill};
use crate::api::{GlobOptions, GlobResult};
use crate::tree::Tally;

/// Set aside for the lines around the list.
const FRAME_BYTES: usize = 3500;
const MAX_SPILLED: usize = 200_000;

pub struct ListedFile {
    pub path: String,
    pub modified: i64,
    pub is_ignored: bool,
}

pub fn file_list(
    mut files: Vec<ListedFile>,
    limit: usize,
    tally: &Tally,
    options: &GlobOptions,
) -> GlobResult {
    let total = files.len();
    let by_claim = |left: &ListedFile, right: &ListedFile| {
        (left.is_ignored, right.modified, &left.path).cmp(&(
            right.is_ignored,
            left.modified,
            &right.path,
        ))
    };
    let by_age = |left: &ListedFile, right: &ListedFile| {
        (left.modified, &left.path).cmp(&(right.modified, &right.path))
    };
    if total > limit {
        files.select_nth_unstable_by(limit, by_claim);
    }
    let chosen = &mut files[..limit.min(total)];
    chosen.sort_unstable_by(by_claim);
    let mut bytes = FRAME_BYTES;
    let fitting = chosen.iter().take_while(|file| {
        bytes += words::path(&file.path).len() + 1;
        bytes <= MAX_TEXT_BYTES
    });
    let shown = fitting.count();
    chosen[..shown].sort_unstable_by(by_age);
    let rows = chosen[..shown]
        .iter()
        .map(|file| words::path(&file.path))
        .collect::<Vec<_>>()
        .join("\n");
    chosen.sort_unstable_by(by_age);
    let paths: Vec<_> = chosen.iter().map(|file| file.path.clone()).collect();

    let hint = if options.pattern.contains('/') {
        " A glob without / matches a name at any depth."
    } else {
        ""
    };
    let heading = match total {
        0 => format!("No files match{}.{hint}", words::skipped(tally.skipped)),
        _ if shown == total => format!("{}, oldest first.", counted(total, "file")),
        _ => format!(
            "{}; showing {shown}, newest and not ignored before others, listed oldest first.",
            counted(total, "file")
        ),
    };
    let (mut spill_path, mut spilled) = (None, String::new());
    if shown < total && options.spill == Some(true) {
        files.par_sort_unstable_by(by_age);
        let rows = files
            .iter()
            .take(MAX_SPILLED)
            .map(|file| words::path(&file.path));
        (spill_path, spilled) = spill::spill(rows, shown, total.min(MAX_SPILLED), total);
    }
    let text = assemble(
        [
            &heading,
            &words::problems(tally),
            &caller_notes(&options.notes),
            &rows,
            &spilled,
        ]
        .map(String::as_str),
    );
    GlobResult {
        text,
        complete: paths.len() == total,
        paths,
        total_files: total,
        spill_path,
    }
}
