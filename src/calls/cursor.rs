use crate::api::{CursorOptions, Mode, Page};
use crate::assist::arguments::split_paths;
use crate::control::Control;
use crate::error::{Code, Result};
use crate::report::{self, Extras, words};
use crate::request::listed_paths;
use crate::snapshot::{Cursor, Listing, Snapshot};

const MAX_PATHS: usize = 20;

pub fn cursor(options: CursorOptions, control: &Control) -> Result<Page> {
    let (snapshot, cursor) = Cursor::open(&options.cursor)?;
    let origin = &snapshot.origin;
    if options
        .pattern
        .is_some_and(|pattern| pattern != origin.options.pattern && pattern != origin.pattern)
    {
        let own = words::json(&words::shortened(&origin.options.pattern, 100));
        return Err(Code::InvalidRequest.because(format!(
            "This cursor belongs to the search for {own}. Send {{\"cursor\":\"{}\"}} to go on with that, or the new pattern without a cursor.",
            options.cursor
        )));
    }
    let mut extras = Extras {
        caller_notes: options.notes,
        ..Extras::default()
    };
    let paths = selected_paths(
        &snapshot,
        listed_paths(&options.path, &options.paths),
        &mut extras,
    )?;
    let wants_summary = options.mode == Some(Mode::Summary);
    if wants_summary && !paths.is_empty() {
        return Err(Code::InvalidRequest.because(
            "A summary covers all files. Drop mode to list these paths' matches, or drop the paths.",
        ));
    }

    let (listing, shown) = match cursor {
        Cursor::Summary { files_shown } if wants_summary => {
            return report::summary_page(
                &snapshot,
                files_shown,
                origin.view.with(None, None, options.raw),
                &extras,
                control,
            );
        }
        Cursor::Summary { .. } => (
            Listing {
                paths,
                view: origin.view,
            },
            0,
        ),
        Cursor::Matches { listing, shown }
            if !wants_summary && (paths.is_empty() || paths == listing.paths) =>
        {
            (listing, shown)
        }
        // A page that listed everything has no sequence left to stay bound to.
        Cursor::Matches { listing, shown }
            if !wants_summary && listing.paths.is_empty() && shown == snapshot.matches.total =>
        {
            (Listing { paths, ..listing }, 0)
        }
        Cursor::Matches { .. } => {
            let start = Cursor::Summary { files_shown: 0 }.name(&snapshot)?;
            return Err(Code::InvalidRequest.because(format!(
                "This cursor pages through one selection. For other paths or a summary, use cursor=\"{start}\"."
            )));
        }
    };
    let view = listing
        .view
        .with(options.context, options.limit, options.raw);
    report::match_page(
        &snapshot,
        Listing { view, ..listing },
        shown,
        &extras,
        control,
    )
}

fn selected_paths(
    snapshot: &Snapshot,
    mut paths: Vec<String>,
    extras: &mut Extras,
) -> Result<Vec<String>> {
    if paths.len() > MAX_PATHS {
        return Err(Code::InvalidRequest.because(format!(
            "A cursor takes up to {MAX_PATHS} paths, not {}. Name their directory.",
            paths.len()
        )));
    }
    let bounds = &snapshot.origin.bounds;
    if snapshot.origin.options.assist == Some(true) {
        paths = paths
            .iter()
            .flat_map(|path| split_paths(path, bounds))
            .collect();
    }
    let has_matches = |path: &String| {
        snapshot
            .matches
            .files
            .iter()
            .any(|file| file.is_under(path))
    };
    let (mut found, missing): (Vec<_>, Vec<_>) = paths
        .iter()
        .map(|path| bounds.spell(path))
        .partition(has_matches);
    if !missing.is_empty() {
        let remark = format!(
            "This search has no match in {}.",
            words::some_of(missing.iter().map(words::json), missing.len())
        );
        if found.is_empty() {
            return Err(Code::InvalidRequest.because(remark + " Use paths from its summary."));
        }
        extras.remarks.push(remark);
    }
    found.sort();
    found.dedup();
    Ok(found)
}
