use crate::api::{CursorOptions, Page};
use crate::assist::arguments::split_paths;
use crate::control::Control;
use crate::error::{Code, Result};
use crate::report::{self, Extras, words};
use crate::request::{CursorRequest, View};
use crate::snapshot::{Cursor, Selection, Snapshot};

pub fn cursor(options: CursorOptions, control: &Control) -> Result<Page> {
    let request = CursorRequest::new(options)?;
    let (snapshot, cursor) = Cursor::open(&request.cursor)?;
    let search = &snapshot.origin.request;
    if request
        .pattern
        .is_some_and(|pattern| pattern != search.pattern && pattern != snapshot.origin.pattern)
    {
        let own = words::json(&words::shortened(&search.pattern, 100));
        return Err(Code::InvalidRequest.because(format!(
            "This cursor belongs to the search for {own}. Send {{\"cursor\":\"{}\"}} to go on with that, or the new pattern without a cursor.",
            request.cursor
        )));
    }
    let mut extras = Extras {
        caller_notes: request.notes,
        ..Extras::default()
    };
    let paths = selected_paths(&snapshot, request.paths, &mut extras)?;
    let wants_summary = request.wants_summary;
    if wants_summary && !paths.is_empty() {
        return Err(Code::InvalidRequest.because(
            "A summary covers all files. Drop mode to list these paths' matches, or drop the paths.",
        ));
    }

    let (selection, shown) = match cursor {
        Cursor::Summary { files_shown } if wants_summary => {
            let view = View {
                raw: search.view.with(request.view).raw,
                ..search.view
            };
            return report::summary_page(&snapshot, files_shown, view, &extras, control);
        }
        Cursor::Summary { .. } => (
            Selection {
                paths,
                view: search.view,
            },
            0,
        ),
        Cursor::Matches { selection, shown }
            if !wants_summary && (paths.is_empty() || paths == selection.paths) =>
        {
            (selection, shown)
        }
        // A page that listed everything has no sequence left to stay bound to.
        Cursor::Matches { selection, shown }
            if !wants_summary && selection.paths.is_empty() && shown == snapshot.matches.total =>
        {
            (Selection { paths, ..selection }, 0)
        }
        Cursor::Matches { .. } => {
            let start = Cursor::Summary { files_shown: 0 }.name(&snapshot)?;
            return Err(Code::InvalidRequest.because(format!(
                "This cursor pages through one selection. For other paths or a summary, use cursor=\"{start}\"."
            )));
        }
    };
    let view = selection.view.with(request.view);
    report::match_page(
        &snapshot,
        Selection { view, ..selection },
        shown,
        &extras,
        control,
    )
}

fn selected_paths(
    snapshot: &Snapshot,
    mut paths: Vec<String>,
    extras: &mut Extras,
) -> Result<Vec<std::path::PathBuf>> {
    let search = &snapshot.origin.request;
    if search.assist {
        paths = paths
            .iter()
            .flat_map(|path| split_paths(path, &search.allowed))
            .collect();
    }
    let mut found = Vec::new();
    let mut missing = Vec::new();
    for path in paths {
        let real = search.allowed.real_path(&path);
        if snapshot
            .matches
            .files
            .iter()
            .any(|file| file.real.starts_with(&real))
        {
            found.push(real);
        } else {
            missing.push(search.allowed.spell(&path));
        }
    }
    if !missing.is_empty() {
        let missing = words::some_of(missing.iter().map(words::json), missing.len());
        let remark = format!("This search has no match in {missing}.");
        if found.is_empty() {
            return Err(Code::InvalidRequest.because(remark + " Use paths from its summary."));
        }
        extras.remarks.push(remark);
    }
    found.sort();
    found.dedup();
    Ok(found)
}
