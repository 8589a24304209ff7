//! The reply of `inspect`: up to five targets that share one budget.

mod follow_up;
mod outline;
mod share;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::{Value, json};

use super::rows::{self, LINE_WIDTH};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, words};
use crate::api::{
    InspectResult, Inspection, InspectionStatus, LineRange, ReturnedRange, Structure,
};
use crate::matches::Line;
use crate::request::Focus;
use crate::source::{Examined, Finding, Source, Subject, SubjectKind, detailed_range};
use crate::text::Charset;
use follow_up::{follow_up, in_encoding};
use outline::{unparsed_lines, write_outline};
use share::{Grant, share};

/// A target's heading and closing lines, apart from its path.
const FRAME_BYTES: usize = 400;
/// Of the targets past the fifth, this many are named.
const MAX_NAMED_WAITING: usize = 20;

pub struct InspectExtras<'a> {
    pub cursor: Option<&'a str>,
    pub remarks: Vec<String>,
    pub caller_notes: &'a [String],
    /// The shell command in which follow-ups are written, if they are not JSON.
    pub command: Option<&'a str>,
    /// The targets past the fifth.
    pub waiting: Vec<Subject<'a>>,
    /// There were names past the fifth.
    pub has_later_names: bool,
    pub charset: Charset,
    /// Whether symbols are named by their whole chain, and outlines give signatures.
    pub is_detailed: bool,
}

pub fn inspect_reply(targets: &[Examined], extras: &InspectExtras) -> InspectResult {
    let notes = [
        extras.remarks.join("\n"),
        caller_notes(extras.caller_notes),
        name_waiting(extras),
    ];
    let own_bytes = |target: &Examined| match &target.finding {
        Finding::Text(text) | Finding::Failure(text) => text.len(),
        Finding::Code { .. } | Finding::Symbols(_) => 0,
    };
    let frames: usize = targets
        .iter()
        .map(|target| FRAME_BYTES + 3 * words::json(&target.subject.path).len() + own_bytes(target))
        .sum();
    let room = MAX_TEXT_BYTES.saturating_sub(notes.iter().map(String::len).sum::<usize>() + frames);
    let outline_room = room / targets.len().max(1);
    let outlines = targets
        .iter()
        .filter(|target| matches!(target.finding, Finding::Symbols(_)))
        .count();
    let grants = share(targets, room - outlines * outline_room);

    let mut printer = Printer {
        text: String::new(),
        printed: BTreeSet::new(),
        extras,
    };
    let print = |(place, (target, grant))| Inspection {
        position: place + 1,
        ..printer.print(target, grant, outline_room)
    };
    let inspections: Vec<_> = targets.iter().zip(grants).enumerate().map(print).collect();
    let is_whole =
        |entry: &Inspection| entry.status == InspectionStatus::Returned && entry.unparsed.is_none();
    InspectResult {
        text: assemble([&notes[0], &notes[1], &printer.text, &notes[2]].map(String::as_str)),
        complete: extras.waiting.is_empty()
            && !extras.has_later_names
            && inspections.iter().all(is_whole),
        inspections,
    }
}

/// The call that inspects the targets which this one had no turn for.
fn name_waiting(extras: &InspectExtras) -> String {
    let (missing, waiting): (Vec<_>, Vec<_>) = extras
        .waiting
        .iter()
        .partition(|subject| matches!(subject.kind, SubjectKind::Missing(..)));
    let mut text = String::new();
    let named = &waiting[..waiting.len().min(MAX_NAMED_WAITING)];
    if !named.is_empty() {
        let call = match extras.cursor {
            Some(cursor) => {
                json!({ "cursor": cursor, "matchIndices": named.iter().filter_map(|subject| Some(subject.matched?.0)).collect::<Vec<_>>() })
            }
            None => {
                let targets: Vec<_> = named.iter().map(|subject| as_target(subject)).collect();
                in_encoding(json!({ "targets": targets }), extras.charset)
            }
        };
        let _ = writeln!(
            text,
            "A call shows five targets. For the next {} of {}: {}",
            named.len(),
            waiting.len(),
            follow_up(&call, extras.command)
        );
    }
    if !missing.is_empty() {
        let _ = write!(
            text,
            "Not found: {}.",
            words::some_of(
                missing
                    .iter()
                    .map(|subject| words::path(&subject.path).into_owned()),
                missing.len()
            )
        );
    }
    text
}

fn as_target(subject: &Subject) -> Value {
    match subject.focus {
        Focus::Lines(line, last) => json!({ "path": subject.path, "line": line, "endLine": last }),
        Focus::Line(line) | Focus::Definition(line) => {
            json!({ "path": subject.path, "line": line })
        }
        Focus::Outline => json!({ "path": subject.path }),
    }
}

fn line_of(subject: &Subject, source: &Source, number: usize) -> Line {
    let kept = subject
        .matched
        .and_then(|(_, file, _)| file.line_at(number));
    kept.map_or_else(
        || Line::plain(number, source.line(number).unwrap_or_default(), LINE_WIDTH),
        |kept| kept.clipped(LINE_WIDTH),
    )
}

fn row(subject: &Subject, line: &Line) -> String {
    let mut row = String::new();
    match subject.focus {
        Focus::Line(target) | Focus::Definition(target) if target == line.number => {
            rows::matched(&mut row, line)
        }
        _ => rows::context(&mut row, line),
    }
    row + "\n"
}

struct Printer<'a> {
    text: String,
    printed: BTreeSet<(Option<&'a Path>, usize)>,
    extras: &'a InspectExtras<'a>,
}

impl<'a> Printer<'a> {
    fn print(&mut self, target: &'a Examined, grant: Option<Grant>, room: usize) -> Inspection {
        let subject = &target.subject;
        let (line, match_index) = (
            subject.focus.line(),
            subject.matched.map(|(index, ..)| index),
        );
        let mut entry = Inspection {
            structure: target.structure,
            path: subject.path.clone(),
            line,
            match_index,
            ..Inspection::default()
        };
        self.text += &words::path(&subject.path);
        if let Some(line) = line {
            let _ = write!(self.text, ":{line}");
        }
        if let Some(index) = match_index {
            let _ = write!(self.text, " {{#{index}}}");
        }
        let parsed = target.outline.as_ref().and_then(|outline| outline.parsed());
        if let Some(parsed) = parsed.filter(|_| line.is_none()) {
            let ranges = parsed
                .unparsed_lines()
                .into_iter()
                .take(100)
                .map(|lines| LineRange {
                    start_line: *lines.start(),
                    end_line: *lines.end(),
                });
            entry.unparsed = Some(ranges.collect::<Vec<_>>()).filter(|ranges| !ranges.is_empty());
        }
        match &target.finding {
            Finding::Failure(cause) => {
                let _ = writeln!(self.text, " failed: {cause}");
                entry.status = InspectionStatus::Error;
                entry.error = Some(cause.clone());
            }
            Finding::Text(text) => _ = writeln!(self.text, ": {text}"),
            Finding::Symbols(within) => {
                if let Some(parsed) = parsed {
                    entry.symbol = within.as_ref().map(|symbol| detailed_range(parsed, symbol));
                    if let Some(symbol) = &entry.symbol {
                        let _ = write!(
                            self.text,
                            " in {}, outlined for its length",
                            words::symbol(symbol)
                        );
                    }
                    entry.outline = Some(write_outline(
                        &mut self.text,
                        parsed,
                        within.as_ref(),
                        self.extras.is_detailed,
                        room,
                    ));
                }
            }
            Finding::Code {
                source,
                lines,
                symbol,
            } => {
                entry.symbol = symbol.as_ref().map(|symbol| {
                    match parsed.filter(|_| self.extras.is_detailed) {
                        Some(parsed) => detailed_range(parsed, symbol),
                        None => symbol.into(),
                    }
                });
                self.text += &match (
                    &entry.symbol,
                    parsed.and_then(unparsed_lines).filter(|_| line.is_none()),
                ) {
                    (Some(symbol), _) => format!(" in {}", words::symbol(symbol)),
                    (None, Some(lines)) => {
                        format!(" (no symbols: {} did not parse)", lines.to_lowercase())
                    }
                    (None, None) => why_no_symbol(target).to_owned(),
                };
                self.text.push('\n');
                match grant {
                    Some(grant) => self.code(subject, source, lines, grant, &mut entry),
                    None => {
                        let call = self.same_call(subject);
                        let _ = writeln!(
                            self.text,
                            "Deferred for lack of room: {}",
                            follow_up(&call, self.extras.command)
                        );
                        entry.status = InspectionStatus::Deferred;
                        entry.retry = Some(call);
                    }
                }
            }
        }
        entry
    }

    fn code(
        &mut self,
        subject: &'a Subject,
        source: &Source,
        lines: &RangeInclusive<usize>,
        grant: Grant,
        entry: &mut Inspection,
    ) {
        let (start_line, end_line) = grant.window.clone().into_inner();
        let mut clipped_lines = Vec::new();
        let mut previous = None;
        let mut is_repeating = false;
        for number in grant.signature.into_iter().flatten().chain(grant.window) {
            let line = line_of(subject, source, number);
            if line.is_excerpt() {
                clipped_lines.push(number);
            }
            if previous
                .replace(number)
                .is_some_and(|previous| previous + 1 < number)
            {
                self.text += "…\n";
            }
            let was_repeating = is_repeating;
            is_repeating = !self.printed.insert((subject.real(), number));
            match (is_repeating, was_repeating) {
                (false, _) => self.text += &row(subject, &line),
                (true, false) => self.text += "(shown above)\n",
                (true, true) => {}
            }
        }
        let last = *lines.end();
        let rest = [(*lines.start(), start_line - 1), (end_line + 1, last)]
            .into_iter()
            .filter(|(first, last)| first <= last);
        let rest: Vec<_> = rest
            .map(|(first, last)| json!({ "path": subject.path, "line": first, "endLine": last }))
            .collect();
        let charset = subject
            .matched
            .map_or(self.extras.charset, |(_, file, _)| file.revision.charset);
        entry.retry = (!rest.is_empty()).then(|| in_encoding(json!({ "targets": rest }), charset));
        if let Some(call) = &entry.retry {
            let _ = writeln!(
                self.text,
                "Cut to fit. The rest: {}",
                follow_up(call, self.extras.command)
            );
        }
        let (omitted_before, omitted_after) = (start_line - lines.start(), last - end_line);
        entry.range = Some(ReturnedRange {
            start_line,
            end_line,
            omitted_before,
            omitted_after,
            clipped_lines,
        });
    }

    fn same_call(&self, subject: &Subject) -> Value {
        match (self.extras.cursor.zip(subject.matched), subject.focus) {
            (Some((cursor, (index, ..))), _) => json!({ "cursor": cursor, "matchIndex": index }),
            (None, Focus::Lines(..)) => in_encoding(
                json!({ "targets": [as_target(subject)] }),
                self.extras.charset,
            ),
            (None, _) => in_encoding(as_target(subject), self.extras.charset),
        }
    }
}

fn why_no_symbol(target: &Examined) -> &'static str {
    match (target.structure, target.subject.focus) {
        (Structure::NoProvider, _) => " (no parser for this kind of file)",
        (Structure::NoEnclosingSymbol, Focus::Outline) => " (no symbols)",
        (Structure::NoEnclosingSymbol, _) => " (in no symbol)",
        (Structure::ParseError, _) => " (no symbol: the code here does not parse)",
        (Structure::FileTooLarge, _) => " (no symbol: the file is over 5 MiB)",
        _ => "",
    }
}
