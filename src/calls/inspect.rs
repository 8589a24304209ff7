use crate::api::{InspectOptions, InspectResult};
use crate::assist::{self, arguments::tidy_path};
use crate::control::Control;
use crate::error::{Code, Error, Result};
use crate::report::inspection_report;
use crate::request::numbers::whole;
use crate::request::{Bounds, Root};
use crate::snapshot::{Cursor, Snapshot};
use crate::source::{Focus, Subject, examine};

const MAX_TARGETS: usize = 5;

pub fn inspect(options: InspectOptions, control: &Control) -> Result<InspectResult> {
    let InspectOptions {
        path,
        line,
        targets,
        cursor,
        match_index,
        match_indices,
        ..
    } = &options;
    match (path, line, targets, cursor, match_index, match_indices) {
        (Some(path), line, None, None, None, None) => {
            let focus = line.map_or(Ok(Focus::Outline), |line| focus(line, None))?;
            inspect_paths(vec![(path, focus)], &options, control)
        }
        (None, None, Some(targets), None, None, None) => {
            let targets = batch("targets", targets)?.iter().map(|target| Ok((&target.path, focus(target.line, target.end_line)?)));
            inspect_paths(targets.collect::<Result<_>>()?, &options, control)
        }
        (None, None, None, Some(cursor), Some(index), None) => inspect_matches(cursor, &[*index], &options, control),
        (None, None, None, Some(cursor), None, Some(indices)) => inspect_matches(cursor, batch("matchIndices", indices)?, &options, control),
        _ => Err(Code::InvalidRequest.because(
            r#"inspect takes one of {"path":"a.ts","line":12}, {"path":"a.ts"}, {"targets":[{"path":"a.ts","line":12}]}, {"cursor":"…","matchIndex":1} or {"cursor":"…","matchIndices":[1,2]}."#,
        )),
    }
}

fn batch<'a, T>(name: &str, entries: &'a [T]) -> Result<&'a [T]> {
    match entries.len() {
        1..=MAX_TARGETS => Ok(entries),
        count => Err(Code::InvalidRequest.because(format!(
            "{name} takes 1 to {MAX_TARGETS} entries a call, not {count}."
        ))),
    }
}

fn focus(line: f64, end_line: Option<f64>) -> Result<Focus> {
    let line = whole("line", line, 1)?;
    end_line.map_or(Ok(Focus::Line(line)), |last| {
        Ok(Focus::Lines(line, whole("endLine", last, line)?))
    })
}

fn inspect_paths(
    targets: Vec<(&String, Focus)>,
    options: &InspectOptions,
    control: &Control,
) -> Result<InspectResult> {
    let bounds = super::bounds(&options.cwd, &options.extra_roots)?;
    let mut files = Vec::new();
    for (path, _) in &targets {
        match resolve_file(path, options.assist == Some(true), &bounds, control) {
            // In a batch, one missing file need not cost the others.
            Err(error) if error.code != Code::PathNotFound || options.targets.is_none() => {
                return Err(error);
            }
            file => files.push(file),
        }
    }
    let mut subjects = Vec::new();
    for ((path, focus), file) in targets.into_iter().zip(&files) {
        subjects.push(Subject {
            path: file
                .as_ref()
                .map_or_else(|_| bounds.spell(path), |file| file.shown.clone()),
            real: file
                .as_ref()
                .map(|file| file.real.as_path())
                .map_err(|error: &Error| error.message.clone()),
            focus,
            matched: None,
        });
    }
    Ok(inspection_report(&examine(subjects, control)?, options))
}

fn resolve_file(path: &str, assists: bool, bounds: &Bounds, control: &Control) -> Result<Root> {
    let path = if assists {
        tidy_path(path, bounds)
    } else {
        path.to_owned()
    };
    match bounds.resolve(&path) {
        Ok(root) if root.is_directory => Err(Code::InvalidRequest.because(format!(
            "{path:?} is a directory. Inspect a file, or list it with glob."
        ))),
        Err(error) if assists => Err(assist::with_nearest_paths(error, &[path], bounds, control)),
        resolved => resolved,
    }
}

fn inspect_matches(
    cursor: &str,
    indices: &[f64],
    options: &InspectOptions,
    control: &Control,
) -> Result<InspectResult> {
    let (snapshot, _) = Cursor::open(cursor)?;
    let subjects = indices
        .iter()
        .map(|&index| match_subject(&snapshot, whole("matchIndex", index, 1)?))
        .collect::<Result<_>>()?;
    Ok(inspection_report(&examine(subjects, control)?, options))
}

fn match_subject(snapshot: &Snapshot, index: usize) -> Result<Subject<'_>> {
    match snapshot.locate(index) {
        Some((file, Some(line))) => Ok(Subject {
            path: file.path.clone(),
            real: Ok(&file.real),
            focus: Focus::Line(line.number),
            matched: Some((index, file, line)),
        }),
        Some((file, None)) => Err(Code::InvalidRequest.because(format!(
            "Match {index} was not kept. Fetch it with {}",
            snapshot.search_in(&[&file.path])
        ))),
        None => Err(Code::InvalidRequest.because(format!(
            "There is no match {index}: this search has 1 to {}.",
            snapshot.matches.total
        ))),
    }
}
