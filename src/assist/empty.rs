//! Why a search found nothing. Only paths and counts leave this file: an ignored file's lines, such as
//! those of `.env`, are never even kept.

use std::path::Path;
use std::time::Duration;

use crate::api::OptionHints;
use crate::cache::Session;
use crate::control::Control;
use crate::files::{BoundedVisitor, Excluded, ExcludedEntries, Traversal, Walk, WalkStats};
use crate::report::words::{self, counted};
use crate::scan::{Scan, ScanPlan};
use crate::scope::{Ignored, Scope, Visibility};

const FILTERED_TIME: Duration = Duration::from_millis(500);
const EXCLUDED_TIME: Duration = Duration::from_millis(250);
const EXCLUDED_FILES: usize = 1500;
const EXCLUDED_FILE_BYTES: u64 = 2 << 20;
/// These are searched last, as any one of them could use up the limits.
const BULKY: [&str; 8] = [
    "node_modules",
    "target",
    "vendor",
    ".venv",
    "venv",
    "__pycache__",
    ".cache",
    ".gradle",
];

/// `plan` says what to count outside the scope.
pub fn explain_empty(
    scope: &Scope,
    plan: &ScanPlan,
    stats: &WalkStats,
    mut excluded: ExcludedEntries,
    hints: &OptionHints,
    session: Option<&Session>,
    control: &Control,
) -> Vec<String> {
    let mut remarks = Vec::new();
    if stats.filtered > 0 {
        if stats.searched == 0 {
            let apart = if stats.skipped.ignored > 0 {
                " outside ignored ones"
            } else {
                ""
            };
            remarks.push(format!(
                "The glob, exclude or type selected no file{apart}."
            ));
        }
        let control = control.for_extra_work(FILTERED_TIME);
        let scan = Scan::new(plan, session, &control);
        Walk::new(scope, &Traversal::new(session, &control))
            .inverted()
            .run(&scan);
        remarks.extend(describe(
            scan,
            control.has_stopped_work(),
            "outside the glob, exclude or type",
        ));
    }

    excluded.keep_nearest();
    let (ignored, hidden): (Vec<_>, Vec<_>) = excluded
        .entries
        .into_iter()
        .partition(|entry| entry.is_ignored);
    let with_ignored = Visibility {
        ignored: Ignored::Disregard,
        ..scope.visibility
    };
    let with_hidden = Visibility {
        skips_hidden: false,
        ..scope.visibility
    };
    for (entries, visibility, place) in [
        (
            ignored,
            with_ignored,
            format!(
                "in ignored files ({} searches them)",
                hints.no_ignore.as_deref().unwrap_or("noIgnore: true")
            ),
        ),
        (
            hidden,
            with_hidden,
            format!(
                "in hidden files ({} searches them)",
                hints.hidden.as_deref().unwrap_or("hidden: true")
            ),
        ),
    ] {
        if entries.is_empty() {
            continue;
        }
        let control = control.for_extra_work(EXCLUDED_TIME);
        let scan = BoundedVisitor::new(
            Scan::new(plan, None, &control),
            EXCLUDED_FILES,
            EXCLUDED_FILE_BYTES,
        );
        let traversal = Traversal::new(None, &control);
        let walk = Walk::new(scope, &traversal).with_visibility(visibility);
        let (directories, files): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.is_directory);
        let (bulky, ordinary): (Vec<_>, Vec<_>) = directories.into_iter().partition(is_bulky);
        for round in [files, ordinary, bulky] {
            walk.run_from(
                round
                    .into_iter()
                    .map(|entry| (entry.path, entry.is_directory))
                    .collect(),
                &scan,
            );
        }
        let is_cut = excluded.is_cut || scan.has_passed_over() || control.has_stopped_work();
        remarks.extend(describe(scan.inner, is_cut, &place));
    }
    remarks
}

fn is_bulky(directory: &Excluded) -> bool {
    Path::new(&directory.path.relative)
        .file_name()
        .is_some_and(|name| BULKY.iter().any(|bulky| name == *bulky))
}

/// Finding nothing needs no remark: the reply already says that these files were not searched.
fn describe(scan: Scan, is_cut: bool, place: &str) -> Option<String> {
    let matches = scan
        .finish()
        .into_iter()
        .find(|matches| matches.total > 0)?;
    let count = counted(matches.total, "match");
    let count = if is_cut {
        format!("At least {count}")
    } else {
        count
    };
    Some(format!("{count} {place}: {}.", words::places(&matches)))
}
