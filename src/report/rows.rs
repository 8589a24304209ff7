//! One line of a file, as text and as data.

use std::fmt::Write;

use bstr::ByteSlice;

use super::words;
use crate::api::{Match, Occurrence};
use crate::matches::Line;
use crate::matches::line::Width;
use crate::source::{FileSymbol, ParsedFile};

pub const LINE_WIDTH: Width = Width::Characters(500);

/// The line's text, with `…` where it was cut.
pub fn content(line: &Line) -> String {
    let mark = |is_cut| if is_cut { "…" } else { "" };
    [
        mark(line.start > 0),
        &String::from_utf8_lossy(&line.text),
        mark(line.is_cut_at_end),
    ]
    .concat()
}

/// What follows a line's number and its `:` or `-`.
pub fn change_mark(line: &Line) -> &'static str {
    if line.is_changed { "+" } else { "" }
}

/// `12: text`, with the column of the first occurrence if the line is an excerpt.
pub fn matched(out: &mut String, line: &Line) {
    let _ = write!(out, "{}:", line.number);
    if line.is_excerpt() && line.occurrences > 0 {
        let _ = write!(
            out,
            "{}{}:",
            line.column(),
            if line.is_utf8 { "" } else { "b" }
        );
    }
    let _ = write!(out, "{} {}", change_mark(line), content(line));
}

/// `12- text`
pub fn context(out: &mut String, line: &Line) {
    let _ = write!(
        out,
        "{}-{}{}{}",
        line.number,
        change_mark(line),
        if line.text.is_empty() { "" } else { " " },
        content(line)
    );
}

/// What follows a match: ` in Store.load 5-8`, or ` (5-8)` on the symbol's own first line. There is none
/// if the match before it on the page, at line `previous`, is in the same symbol.
pub fn label(
    file: &ParsedFile,
    line: usize,
    previous: Option<usize>,
    next: Option<usize>,
) -> Option<String> {
    let parsed = file.parsed();
    let symbol = parsed.enclosing_or_inferred(line)?;
    let is_repeat = previous
        .and_then(|previous| parsed.enclosing_or_inferred(previous))
        .is_some_and(|other| std::ptr::eq(other, symbol));
    let name = parsed.qualified_name(symbol);
    let range = words::line_range(symbol.start_line, symbol.end_line);
    let is_spelled_out = |name: &str| {
        file.source
            .line(line)
            .is_some_and(|text| text.contains_str(name))
    };
    // A key or a callback means little without what it is in.
    let needs_chain = (symbol.is_key() && symbol.depth > 0) || parsed.is_local(symbol);
    let names_itself = !needs_chain && symbol.owner.as_deref().is_none_or(is_spelled_out);
    match line == symbol.name_line && names_itself {
        true if symbol.start_line == symbol.end_line => None,
        true if symbol.is_inferred() => Some(format!(" (inferred {range})")),
        true => Some(format!(" ({range})")),
        // A comment above a definition needs no label when the definition is the next match.
        false if is_repeat || next == Some(symbol.name_line) => None,
        false if symbol.is_inferred() => Some(format!(
            " in inferred `{}` {range}",
            words::shortened(&name, 60)
        )),
        false => Some(format!(" in {} {range}", words::shortened(&name, 100))),
    }
}

/// A symbol's heading and all its lines.
pub fn body(defined: &FileSymbol) -> String {
    let mut out = format!(
        "{} {}\n",
        words::path(&defined.path),
        words::symbol(&defined.range())
    );
    for number in defined.lines() {
        context(
            &mut out,
            &Line::plain(
                number,
                defined.file.source.line(number).unwrap_or_default(),
                LINE_WIDTH,
            ),
        );
        out.push('\n');
        out.extend(continuation(defined, number));
    }
    out
}

pub fn to_match(index: usize, path: &str, line: &Line) -> Match {
    Match {
        index,
        path: path.to_owned(),
        line: line.number,
        text: String::from_utf8_lossy(&line.text).into_owned(),
        ranges: line
            .ranges
            .iter()
            .map(|&[start, end]| Occurrence {
                start: start as usize,
                end: end as usize,
            })
            .collect(),
        excerpt_start: line.is_excerpt().then_some(line.start as usize),
        byte_offsets: (!line.is_utf8).then_some(true),
        changed: line.is_changed.then_some(true),
    }
}

/// The row that follows line `number`, if that is where `body` is cut short.
pub fn continuation(body: &FileSymbol, number: usize) -> Option<String> {
    let end = body.symbol.end_line;
    (number == *body.lines().end() && number < end && body.part.is_none())
        .then(|| format!("… continues to line {end}\n"))
}
