//! One line of a file, as text and as data.

use std::fmt::Write;

use crate::api::{Match, Occurrence};
use crate::matches::Line;
use crate::matches::line::Width;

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
    let _ = write!(out, " {}", content(line));
}

/// `12- text`
pub fn context(out: &mut String, line: &Line) {
    let _ = write!(
        out,
        "{}-{}{}",
        line.number,
        if line.text.is_empty() { "" } else { " " },
        content(line)
    );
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
    }
}
