use super::checked_scope::CheckedScope;
use super::definitions::subjects_of;
use super::directory::describe_directory;
use crate::api::{InspectOptions, InspectResult, Structure};
use crate::assist::{self, Frame, NameFinder, SymbolName};
use crate::cache::Session;
use crate::control::Control;
use crate::error::{Code, Result};
use crate::report::{self, InspectExtras, words};
use crate::request::{Focus, InspectRequest, MAX_TARGETS, Targets};
use crate::scope::{AllowedRoots, ScopeSpec};
use crate::snapshot::{Cursor, Snapshot};
use crate::source::{ParseLimits, Subject, SubjectKind, examine};

/// A pasted stack trace may have any number of frames, and each that is not found costs a walk.
const MAX_FRAMES: usize = 40;

pub fn inspect(options: InspectOptions, control: &Control) -> Result<InspectResult> {
    let request = InspectRequest::new(options)?;
    let mut inspector = Inspector {
        request: &request,
        remarks: Vec::new(),
        frames: Vec::new(),
        has_later_names: false,
        control,
    };
    let snapshot;
    let (mut subjects, cursor) = match &request.targets {
        Targets::Paths {
            allowed,
            places,
            is_batch,
        } => (inspector.places(places, *is_batch, allowed)?, None),
        Targets::Names { allowed, names, .. }
            if request.assist && names.iter().all(|name| assist::is_place(name)) =>
        {
            let places: Vec<_> = names
                .iter()
                .map(|name| (name.clone(), Focus::Outline))
                .collect();
            (inspector.places(&places, places.len() > 1, allowed)?, None)
        }
        Targets::Names {
            allowed,
            scope,
            names,
        } => (inspector.names(names, scope, allowed)?, None),
        Targets::Matches { cursor, indices } => {
            snapshot = Cursor::open(cursor)?.0;
            (
                inspector.matches(indices, &snapshot)?,
                Some(cursor.as_str()),
            )
        }
    };
    let waiting = subjects.split_off(subjects.len().min(MAX_TARGETS));
    let examined = examine(subjects, request.charset, control)?;
    let outdated = inspector
        .frames
        .iter()
        .filter_map(|frame| frame.if_outdated(&examined));
    inspector.remarks.extend(outdated);
    let extras = InspectExtras {
        cursor,
        remarks: inspector.remarks,
        caller_notes: &request.notes,
        command: request.command.as_deref(),
        waiting,
        has_later_names: inspector.has_later_names,
        charset: request.charset,
        is_detailed: request.is_detailed(),
    };
    Ok(report::inspect_reply(&examined, &extras))
}

struct Inspector<'a> {
    request: &'a InspectRequest,
    remarks: Vec<String>,
    /// The stack frames among the targets that name their function.
    frames: Vec<Frame>,
    has_later_names: bool,
    control: &'a Control,
}

impl Inspector<'_> {
    fn places(
        &mut self,
        places: &[(String, Focus)],
        is_batch: bool,
        allowed: &AllowedRoots,
    ) -> Result<Vec<Subject<'static>>> {
        let assists = self.request.assist;
        let mut texts = Vec::new();
        for (text, focus) in places {
            let mut frames = if assists && !allowed.exists(text) {
                assist::frames(text)
            } else {
                vec![text.as_str()]
            };
            if frames.len() > MAX_FRAMES {
                // Languages differ on which end has the frame that failed.
                let dropped = frames
                    .drain(MAX_FRAMES / 2..frames.len() - MAX_FRAMES / 2)
                    .count();
                self.remarks.push(format!(
                    "Left out {} from the middle of the trace.",
                    words::counted(dropped, "frame")
                ));
            }
            texts.extend(frames.into_iter().map(|frame| (frame, *focus)));
        }
        let is_trace = texts.len() > places.len();
        let mut subjects = Vec::new();
        let mut errors = Vec::new();
        let written: Vec<_> = texts
            .iter()
            .filter(|_| assists)
            .map(|&(text, _)| text)
            .collect();
        let mut found = assist::find_paths(&written, allowed, self.control).into_iter();
        for &(text, focus) in &texts {
            let (path, focus) = match found.next() {
                Some(found) => self.take(found, focus),
                None => (text.to_owned(), focus),
            };
            let subject = |path, kind| Subject {
                path,
                kind,
                focus,
                matched: None,
            };
            // Looking for the nearest paths takes time, so only the first few failures get them.
            let suggests = assists && errors.len() < if is_trace { 1 } else { MAX_TARGETS };
            match self.resolve(&path, focus, suggests, allowed) {
                Ok((shown, kind)) => {
                    self.frames
                        .extend(Frame::new(text, &shown).filter(|_| assists));
                    subjects.push(subject(shown, kind));
                }
                Err(error) => {
                    let cause =
                        SubjectKind::Missing(Structure::SourceUnavailable, error.message.clone());
                    subjects.push(subject(allowed.spell(&path), cause));
                    errors.push(error);
                }
            }
            self.control.check()?;
        }
        // In a batch, one target's failure need not cost the others.
        let has_other_targets = errors.len() < texts.len() && assists;
        if let Some(error) = errors
            .iter()
            .find(|error| !has_other_targets && (!is_batch || error.code != Code::PathNotFound))
        {
            return Err(error.clone());
        }
        if is_trace && has_other_targets && !errors.is_empty() {
            subjects.retain(|subject| !matches!(subject.kind, SubjectKind::Missing(..)));
            self.remarks.push(format!(
                "Left out {} whose file is not here.",
                words::counted(errors.len(), "frame")
            ));
        }
        Ok(subjects)
    }

    /// A line that the call gave on its own wins over one in the text.
    fn take(&mut self, found: assist::FoundPath, focus: Focus) -> (String, Focus) {
        self.remarks.extend(
            found
                .statement
                .filter(|statement| !self.remarks.contains(statement)),
        );
        let focus = match (focus, found.lines) {
            (Focus::Outline, Some((line, Some(last)))) => Focus::Lines(line, last),
            (Focus::Outline, Some((line, None))) => Focus::Line(line),
            _ => focus,
        };
        (found.path, focus)
    }

    fn resolve(
        &self,
        path: &str,
        focus: Focus,
        suggests: bool,
        allowed: &AllowedRoots,
    ) -> Result<(String, SubjectKind)> {
        let assists = self.request.assist;
        match allowed.resolve(path) {
            Ok(file) if !file.is_directory => Ok((file.shown, SubjectKind::File(file.real))),
            Ok(directory) if assists && focus.line().is_none() => {
                let view = describe_directory(path, allowed, self.request.cache, self.control)?;
                Ok((directory.show(""), SubjectKind::Directory(view)))
            }
            Ok(_) => Err(Code::InvalidRequest.because(format!(
                "{path:?} is a directory. Inspect a file, or list it with glob."
            ))),
            Err(error) if suggests => Err(assist::with_nearest_paths(
                error,
                &[path.to_owned()],
                allowed,
                self.control,
            )),
            Err(error) => Err(error),
        }
    }

    fn names(
        &mut self,
        texts: &[String],
        spec: &ScopeSpec,
        allowed: &AllowedRoots,
    ) -> Result<Vec<Subject<'static>>> {
        let mut names: Vec<_> = texts
            .iter()
            .flat_map(|text| SymbolName::list(text))
            .collect();
        if names.is_empty() {
            return Err(Code::InvalidRequest
                .because("symbol has no name in it. Send one such as \"HashMap.resize\"."));
        }
        let later = names.split_off(names.len().min(MAX_TARGETS));
        self.has_later_names = !later.is_empty();
        if self.has_later_names {
            let later: Vec<_> = later.iter().map(ToString::to_string).collect();
            self.remarks.push(format!(
                "A call takes {MAX_TARGETS} names. Ask again for {}.",
                later.join(", ")
            ));
        }
        let session = Session::begin(self.request.cache);
        let checked = CheckedScope::new(
            spec,
            allowed,
            self.request.assist,
            session.as_ref(),
            self.control,
        )?;
        self.remarks.extend(checked.statements);
        let finder = NameFinder {
            scope: &checked.scope,
            charset: self.request.charset,
            limits: ParseLimits::ASKED,
            session: session.as_ref(),
            control: self.control,
        };

        let mut subjects = Vec::new();
        for name in &names {
            let room = MAX_TARGETS / names.len();
            subjects.extend(subjects_of(name, room, &finder, &mut self.remarks)?);
        }
        Ok(subjects)
    }

    fn matches<'s>(&self, indices: &[usize], snapshot: &'s Snapshot) -> Result<Vec<Subject<'s>>> {
        let subjects: Vec<_> = indices
            .iter()
            .map(|&index| match_subject(snapshot, index))
            .collect();
        if !self.request.assist || subjects.iter().all(Result::is_err) {
            return subjects.into_iter().collect();
        }
        let or_failure = |(subject, index): (Result<Subject<'s>>, &usize)| {
            subject.unwrap_or_else(|error| Subject {
                path: format!("{{#{index}}}"),
                kind: SubjectKind::Missing(Structure::SourceUnavailable, error.message),
                focus: Focus::Outline,
                matched: None,
            })
        };
        Ok(subjects.into_iter().zip(indices).map(or_failure).collect())
    }
}

fn match_subject(snapshot: &Snapshot, index: usize) -> Result<Subject<'_>> {
    let total = snapshot.matches.total;
    let problem = match snapshot.matches.locate(index) {
        Some((file, Some(line))) => {
            return Ok(Subject {
                path: file.path.clone(),
                kind: SubjectKind::File(file.real.clone()),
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
