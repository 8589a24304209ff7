//! The reply of `inspect`: up to five targets that share one budget.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::{Value, json};

use super::rows::{self, LINE_WIDTH};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, words};
use crate::api::{InspectResult, Inspection, InspectionStatus, ReturnedRange, Structure};
use crate::matches::Line;
use crate::request::Focus;
use crate::source::symbols::Symbol;
use crate::source::{Examined, Finding, Source, Subject};

/// With less room than this a target is deferred, as a few lines of it would not save the call.
const MIN_WINDOW_BYTES: usize = 2500;
const MAX_SIGNATURE_LINES: usize = 8;
/// A target's heading and closing lines, apart from its path.
const FRAME_BYTES: usize = 330;

/// The lines that a target gets.
#[derive(Clone)]
struct Grant {
    signature: Option<RangeInclusive<usize>>,
    window: RangeInclusive<usize>,
}

pub fn inspect_reply(
    targets: &[Examined],
    cursor: Option<&str>,
    notes: &[String],
) -> InspectResult {
    let notes = caller_notes(notes);
    let frames: usize = targets
        .iter()
        .map(|target| FRAME_BYTES + 3 * words::json(&target.subject.path).len())
        .sum();
    let room = MAX_TEXT_BYTES.saturating_sub(notes.len() + frames);
    let grants = share(targets, room);

    let mut printer = Printer {
        text: String::new(),
        printed: BTreeSet::new(),
        cursor,
    };
    let print = |(place, (target, grant))| Inspection {
        position: place + 1,
        ..printer.print(target, grant, room)
    };
    let inspections: Vec<_> = targets.iter().zip(grants).enumerate().map(print).collect();
    let complete = inspections
        .iter()
        .all(|entry| entry.status == InspectionStatus::Returned);
    InspectResult {
        text: assemble([notes.as_str(), &printer.text]),
        complete,
        inspections,
    }
}

fn line_of(subject: &Subject, source: &Source, number: usize) -> Line {
    let kept = subject.matched.and_then(|(_, file, _)| {
        file.lines
            .binary_search_by_key(&number, |line| line.number)
            .ok()
            .map(|place| &file.lines[place])
    });
    kept.map_or_else(
        || Line::plain(number, source.line(number).unwrap_or_default(), LINE_WIDTH),
        |kept| kept.clipped(LINE_WIDTH),
    )
}

fn row(subject: &Subject, line: &Line) -> String {
    let mut row = String::new();
    match subject.focus {
        Focus::Line(target) if target == line.number => rows::matched(&mut row, line),
        _ => rows::context(&mut row, line),
    }
    row + "\n"
}

/// Whole targets first, the shortest first; then what is left is split among the others.
fn share(targets: &[Examined], mut room: usize) -> Vec<Option<Grant>> {
    let code = |place: usize| match &targets[place].finding {
        Finding::Code {
            source,
            lines,
            symbol,
        } => Some((place, source, lines, symbol)),
        _ => None,
    };
    let mut claimed = BTreeSet::new();
    let cost = |claimed: &BTreeSet<_>, place: usize, source: &Source, number| {
        let subject = &targets[place].subject;
        if claimed.contains(&(&subject.real, number)) {
            0
        } else {
            row(subject, &line_of(subject, source, number)).len()
        }
    };
    let mut grants = vec![None; targets.len()];
    let mut by_length: Vec<_> = (0..targets.len()).filter_map(code).collect();
    by_length.sort_by_key(|(_, _, lines, _)| lines.end().saturating_sub(*lines.start()));
    for &(place, source, lines, _) in &by_length {
        let left = lines.clone().try_fold(room, |left, number| {
            left.checked_sub(cost(&claimed, place, source, number))
        });
        if let Some(left) = left {
            claimed.extend(
                lines
                    .clone()
                    .map(|number| (&targets[place].subject.real, number)),
            );
            room = left;
            grants[place] = Some(Grant {
                signature: None,
                window: lines.clone(),
            });
        }
    }
    let too_long: Vec<_> = (0..targets.len())
        .filter(|&place| grants[place].is_none())
        .filter_map(code)
        .collect();
    // However little room there is, a reply shows some code.
    let at_least = if too_long.len() == targets.len() {
        1
    } else {
        0
    };
    let served = too_long.len().min(room / MIN_WINDOW_BYTES).max(at_least);
    for &(place, source, lines, symbol) in &too_long[..served] {
        let line = targets[place].subject.focus.line().unwrap_or(1);
        grants[place] = Some(cut(lines, line, symbol.as_ref(), room / served, |number| {
            cost(&claimed, place, source, number)
        }));
    }
    grants
}

/// The signature, and a window that grows around `line` for as long as there is room.
fn cut(
    lines: &RangeInclusive<usize>,
    line: usize,
    symbol: Option<&Symbol>,
    room: usize,
    cost: impl Fn(usize) -> usize,
) -> Grant {
    let signature = symbol.map(|symbol| {
        let first = symbol.start_line.max(symbol.name_line.saturating_sub(2));
        first
            ..=symbol
                .signature_end_line
                .min(first + MAX_SIGNATURE_LINES - 1)
    });
    let signature =
        signature.filter(|signature| signature.clone().map(&cost).sum::<usize>() <= room / 2);
    let mut room = room.saturating_sub(
        signature
            .iter()
            .cloned()
            .flatten()
            .chain([line])
            .map(&cost)
            .sum(),
    );
    let mut take = |number| {
        let fits = lines.contains(&number) && cost(number) <= room;
        if fits {
            room -= cost(number);
        }
        fits
    };
    let (mut first, mut last) = (line, line);
    loop {
        let (after, before) = (take(last + 1), take(first - 1));
        if after {
            last += 1;
        }
        if before {
            first -= 1;
        }
        if !after && !before {
            let signature = signature.filter(|signature| *signature.start() < first);
            return Grant {
                signature: signature.map(|lines| *lines.start()..=(first - 1).min(*lines.end())),
                window: first..=last,
            };
        }
    }
}

struct Printer<'a> {
    text: String,
    printed: BTreeSet<(Option<&'a Path>, usize)>,
    cursor: Option<&'a str>,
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
        match &target.finding {
            Finding::Failure(cause) => {
                let _ = writeln!(self.text, " failed: {cause}");
                entry.status = InspectionStatus::Error;
                entry.error = Some(cause.clone());
            }
            Finding::Symbols(outline) => {
                let symbols = outline.parsed().map_or(&[][..], |parsed| &parsed.symbols);
                entry.outline = Some(
                    self.outline(symbols, room)
                        .into_iter()
                        .map(Into::into)
                        .collect(),
                );
            }
            Finding::Code {
                source,
                lines,
                symbol,
            } => {
                entry.symbol = symbol.as_ref().map(Into::into);
                self.text += &entry.symbol.as_ref().map_or_else(
                    || why_no_symbol(target).to_owned(),
                    |symbol| format!(" in {}", words::symbol(symbol)),
                );
                self.text.push('\n');
                match grant {
                    Some(grant) => self.code(subject, source, lines, grant, &mut entry),
                    None => {
                        let call = self.same_call(subject);
                        let _ = writeln!(self.text, "Deferred for lack of room: {call}");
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
            is_repeating = !self
                .printed
                .insert((subject.real.as_ref().ok().copied(), number));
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
        entry.retry = (!rest.is_empty()).then(|| json!({ "targets": rest }));
        if let Some(call) = &entry.retry {
            let _ = writeln!(self.text, "Cut to fit. The rest: {call}");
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
        match (self.cursor.zip(subject.matched), subject.focus) {
            (Some((cursor, (index, ..))), _) => json!({ "cursor": cursor, "matchIndex": index }),
            (None, Focus::Lines(line, last)) => {
                json!({ "targets": [{ "path": subject.path, "line": line, "endLine": last }] })
            }
            (None, focus) => json!({ "path": subject.path, "line": focus.line() }),
        }
    }

    /// Gives up the deepest levels first, and then the end of the file.
    fn outline<'s>(&mut self, symbols: &'s [Symbol], room: usize) -> Vec<&'s Symbol> {
        let row = |symbol: &Symbol| {
            format!(
                "{}{}\n",
                " ".repeat(symbol.depth.min(20)),
                words::symbol(&symbol.into())
            )
        };
        let down_to = |depth| symbols.iter().filter(move |symbol| symbol.depth <= depth);
        let fits = |&depth: &usize| {
            down_to(depth)
                .map(|symbol| row(symbol).len())
                .sum::<usize>()
                <= room
        };
        let depth = [usize::MAX, 2, 1].into_iter().find(fits).unwrap_or(0);
        let mut bytes = 0;
        let shown: Vec<_> = down_to(depth)
            .take_while(|symbol| {
                bytes += row(symbol).len();
                bytes <= room
            })
            .collect();
        let _ = writeln!(self.text, ": {}", words::counted(symbols.len(), "symbol"));
        self.text.extend(shown.iter().map(|symbol| row(symbol)));
        if shown.len() < symbols.len() {
            let _ = writeln!(
                self.text,
                "{} nested or later ones left out. Search this file for a name.",
                symbols.len() - shown.len()
            );
        }
        shown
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
