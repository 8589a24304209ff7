use crate::api::{InspectOptions, InspectResult};
use crate::assist::{self, arguments::tidy_path};
use crate::control::Control;
use crate::error::{Code, Result};
use crate::report::inspect_reply;
use crate::request::{Focus, InspectRequest, Targets};
use crate::scope::{AllowedRoots, Root};
use crate::snapshot::{Cursor, Snapshot};
use crate::source::{Subject, examine};

pub fn inspect(options: InspectOptions, control: &Control) -> Result<InspectResult> {
    let request = InspectRequest::new(options)?;
    match &request.targets {
        Targets::Paths {
            allowed,
            places,
            is_batch,
        } => {
            let mut files = Vec::new();
            for (path, _) in places {
                match resolve_file(path, request.assist, allowed, control) {
                    // In a batch, one missing file need not cost the others.
                    Err(error) if error.code != Code::PathNotFound || !is_batch => {
                        return Err(error);
                    }
                    file => files.push(file),
                }
            }
            let subjects = places.iter().zip(&files).map(|((path, focus), file)| {
                let (path, real) = match file {
                    Ok(file) => (file.shown.clone(), Ok(file.real.as_path())),
                    Err(error) => (allowed.spell(path), Err(error.message.clone())),
                };
                Subject {
                    path,
                    real,
                    focus: *focus,
                    matched: None,
                }
            });
            Ok(inspect_reply(
                &examine(subjects.collect(), request.charset, control)?,
                None,
                &request.notes,
            ))
        }
        Targets::Matches { cursor, indices } => {
            let (snapshot, _) = Cursor::open(cursor)?;
            let subjects = indices
                .iter()
                .map(|&index| match_subject(&snapshot, index))
                .collect::<Result<_>>()?;
            Ok(inspect_reply(
                &examine(subjects, request.charset, control)?,
                Some(cursor),
                &request.notes,
            ))
        }
    }
}

fn resolve_file(
    path: &str,
    assists: bool,
    allowed: &AllowedRoots,
    control: &Control,
) -> Result<Root> {
    let path = if assists {
        tidy_path(path, allowed)
    } else {
        path.to_owned()
    };
    match allowed.resolve(&path) {
        Ok(root) if root.is_directory => Err(Code::InvalidRequest.because(format!(
            "{path:?} is a directory. Inspect a file, or list it with glob."
        ))),
        Err(error) if assists => Err(assist::with_nearest_paths(error, &[path], allowed, control)),
        resolved => resolved,
    }
}

fn match_subject(snapshot: &Snapshot, index: usize) -> Result<Subject<'_>> {
    let total = snapshot.matches.total;
    let problem = match snapshot.matches.locate(index) {
        Some((file, Some(line))) => {
            return Ok(Subject {
                path: file.path.clone(),
                real: Ok(&file.real),
                focus: Focus::Line(line.number),
                matched: Some((index, file, line)),
            });
        }
        Some((file, None)) => format!(
            "Match {index} was not kept. Fetch it with {}",
            snapshot.search_in(&[&file.path])
        ),
        None if index <= total => format!("Match {index} was not kept. Narrow the search."),
        None => format!("There is no match {index}: this search has 1 to {total}."),
    };
    Err(Code::InvalidRequest.because(problem))
}
