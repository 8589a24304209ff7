//! Works out which lines to report after syntax errors.

use std::ops::RangeInclusive;

use super::lines::LineTable;

type LineSpan = RangeInclusive<usize>;

#[derive(Default)]
pub struct UnparsedLines {
    /// Lines that are reported whatever else is found on them.
    pub certain: Vec<LineSpan>,
    /// Where the errors show. That can be one token, or the whole file, for one missing bracket.
    pub errors: Vec<LineSpan>,
    /// The symbols that have no error in them.
    pub sound: Vec<LineSpan>,
}

impl UnparsedLines {
    /// The ranges to report: in order, apart from each other, and within the file.
    ///
    /// An error often shows some lines away from the symbol that it cost. So each stretch between
    /// two sound symbols is reported whole if it has an error, and the sound symbols are not.
    pub fn finish(self, lines: &LineTable) -> Vec<LineSpan> {
        if self.errors.is_empty() {
            return Vec::new();
        }
        let last_line = lines.last_line();
        let errors = merged(self.errors, last_line);
        let mut stretches = Vec::new();
        let mut start = 1;
        for sound in merged(self.sound, last_line) {
            stretches.push(start..=sound.start() - 1);
            start = sound.end() + 1;
        }
        stretches.push(start..=last_line);

        let mut reported = self.certain;
        for stretch in stretches
            .into_iter()
            .filter(|stretch| overlaps(stretch, &errors))
        {
            reported.extend(without_blank_ends(stretch, lines));
        }
        let mut reported = merged(reported, last_line);
        // An error on a blank line, or on the line of a sound symbol, is still an error.
        let unreported: Vec<_> = errors
            .into_iter()
            .filter(|error| !overlaps(error, &reported))
            .collect();
        reported.extend(unreported);
        merged(reported, last_line)
    }
}

/// Whether `range` shares a line with one of `others`, which are in order and apart.
fn overlaps(range: &LineSpan, others: &[LineSpan]) -> bool {
    let next = others.partition_point(|other| other.end() < range.start());
    others
        .get(next)
        .is_some_and(|other| other.start() <= range.end())
}

fn without_blank_ends(range: LineSpan, lines: &LineTable) -> Option<LineSpan> {
    let mut filled = range.filter(|&line| !lines.trimmed(line).is_empty());
    let first = filled.next()?;
    Some(first..=filled.next_back().unwrap_or(first))
}

/// Sorts ranges, joins those that overlap or touch, and keeps them within the file.
pub fn merged(mut ranges: Vec<LineSpan>, last_line: usize) -> Vec<LineSpan> {
    ranges.sort_by_key(|range| *range.start());
    let mut merged: Vec<LineSpan> = Vec::new();
    for range in ranges {
        let start = last_line.min(*range.start());
        let end = last_line.min(*range.end());
        match merged.last_mut() {
            Some(last) if start <= last.end() + 1 => *last = *last.start()..=end.max(*last.end()),
            _ => merged.push(start..=end),
        }
    }
    merged
}
