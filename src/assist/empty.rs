//! Why a search found nothing. Only paths and counts leave this file: an ignored file's lines, such as
//! those of `.env`, are never even kept.

use std::time::Duration;

use super::Readings;
use super::glance::Glance;
use crate::control::Control;
use crate::report::words::{self, counted};
use crate::request::Query;
use crate::scan::Scan;
use crate::snapshot::Matches;
use crate::tree::{Ignored, LeftOut, LeftOutPlaces, Reason, Selection, Session, Tally, Walk};

const FILTERED_TIME: Duration = Duration::from_millis(500);
const LEFT_OUT_TIME: Duration = Duration::from_millis(40);
const LEFT_OUT_FILES: usize = 1500;
const LEFT_OUT_FILE_BYTES: u64 = 2 << 20;
/// Looked into last, as they could use up the whole look.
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
    query: &Query,
    readings: &Readings,
    tally: &Tally,
    left_out: LeftOutPlaces,
    session: Option<&Session>,
    control: &Control,
) -> Vec<String> {
    let mut remarks = Vec::new();
    if tally.filtered > 0 {
        if tally.searched == 0 {
            let apart = if tally.skipped.ignored > 0 {
                " outside ignored ones"
            } else {
                ""
            };
            remarks.push(format!(
                "The glob, exclude or type selected no file{apart}."
            ));
        }
        let scan = Glance::new(
            Scan::new(&readings.counted_only(), None, session, control),
            usize::MAX,
            None,
            FILTERED_TIME,
        );
        Walk::new(
            Selection {
                is_inverted: true,
                ..query.selection()
            },
            session,
            control,
        )
        .run(&scan);
        remarks.extend(report(
            scan,
            false,
            "outside the glob, exclude or type",
            "the rest",
            "",
        ));
    }

    let (places, had_more) = left_out.finish();
    let (ignored, hidden): (Vec<_>, Vec<_>) = places
        .into_iter()
        .partition(|place| place.reason == Reason::Ignored);
    let looks = [
        (
            ignored,
            Selection {
                ignored: Ignored::Disregard,
                ..query.selection()
            },
            "in ignored files",
            " (noIgnore: true searches them)",
        ),
        (
            hidden,
            Selection {
                hidden: true,
                ..query.selection()
            },
            "in hidden files",
            " (hidden: true searches them)",
        ),
    ];
    for (places, selection, place, option) in
        looks.into_iter().filter(|(places, ..)| !places.is_empty())
    {
        let scan = Scan::new(&readings.counted_only(), None, None, control);
        let scan = Glance::new(
            scan,
            LEFT_OUT_FILES,
            Some(LEFT_OUT_FILE_BYTES),
            LEFT_OUT_TIME,
        );
        let walk = Walk::new(selection, None, control);
        let names = words::some_of(
            places
                .iter()
                .map(|left_out| words::path(&left_out.place.shown()).into_owned()),
            places.len(),
        );
        let mut rounds: [Vec<_>; 3] = Default::default();
        for LeftOut {
            place,
            is_directory,
            ..
        } in places
        {
            let is_bulky = std::path::Path::new(&place.relative)
                .file_name()
                .is_some_and(|name| BULKY.iter().any(|bulky| name == *bulky));
            rounds[usize::from(is_directory) + usize::from(is_directory && is_bulky)]
                .push((place, is_directory));
        }
        rounds
            .into_iter()
            .for_each(|places| walk.run_from(places, &scan));
        remarks.extend(report(scan, had_more, place, &names, option));
    }
    remarks
}

fn report(
    glance: Glance<Scan>,
    had_more: bool,
    place: &str,
    names: &str,
    option: &str,
) -> Option<String> {
    let is_cut = had_more || glance.was_cut_short();
    match glance
        .visitor
        .finish()
        .into_iter()
        .find(|matches: &Matches| matches.total > 0)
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
