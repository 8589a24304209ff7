//! Why a search found nothing. Only paths and counts leave this file: an ignored file's lines, such as
//! those of `.env`, are never even kept.

use std::path::Path;
use std::time::Duration;

use super::Interpretations;
use crate::cache::Session;
use crate::control::Control;
use crate::files::{
    BoundedVisitor, Excluded, ExcludedEntries, Traversal, VisitLimits, Walk, WalkStats,
};
use crate::report::words::{self, counted};
use crate::scan::Scan;
use crate::scope::{Ignored, Scope, Visibility};

const FILTERED_LIMITS: VisitLimits = VisitLimits::time(Duration::from_millis(500));
const EXCLUDED_LIMITS: VisitLimits = VisitLimits {
    time: Duration::from_millis(40),
    files: Some(1500),
    file_bytes: Some(2 << 20),
};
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

pub fn explain_empty(
    scope: &Scope,
    patterns: &Interpretations,
    stats: &WalkStats,
    mut excluded: ExcludedEntries,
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
        let scan = BoundedVisitor::new(
            Scan::new(&patterns.counted_only(), None, session, control),
            FILTERED_LIMITS,
        );
        Walk::new(scope, &Traversal::new(session, control))
            .inverted()
            .run(&scan);
        remarks.extend(describe(
            scan,
            false,
            "outside the glob, exclude or type",
            "the rest",
            "",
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
    for (entries, visibility, place, option) in [
        (
            ignored,
            with_ignored,
            "in ignored files",
            " (noIgnore: true searches them)",
        ),
        (
            hidden,
            with_hidden,
            "in hidden files",
            " (hidden: true searches them)",
        ),
    ] {
        if entries.is_empty() {
            continue;
        }
        let names = entries
            .iter()
            .map(|entry| words::path(&entry.path.shown()).into_owned());
        let names = words::some_of(names, entries.len());
        let scan = BoundedVisitor::new(
            Scan::new(&patterns.counted_only(), None, None, control),
            EXCLUDED_LIMITS,
        );
        let traversal = Traversal::new(None, control);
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
        remarks.extend(describe(scan, excluded.is_cut, place, &names, option));
    }
    remarks
}

fn is_bulky(directory: &Excluded) -> bool {
    Path::new(&directory.path.relative)
        .file_name()
        .is_some_and(|name| BULKY.iter().any(|bulky| name == *bulky))
}

fn describe(
    scan: BoundedVisitor<Scan>,
    had_more: bool,
    place: &str,
    names: &str,
    option: &str,
) -> Option<String> {
    let is_cut = had_more || scan.was_cut_short();
    match scan
        .inner
        .finish()
        .into_iter()
        .find(|matches| matches.total > 0)
    {
        Some(matches) => {
            let count = counted(matches.total, "match");
            let count = if is_cut {
                format!("At least {count}")
            } else {
                count
            };
            Some(format!(
                "{count} {place}{option}: {}.",
                words::places(&matches)
            ))
        }
        None => is_cut
            .then(|| format!("None seen {place}, but the look at {names} was cut short{option}.")),
    }
}
