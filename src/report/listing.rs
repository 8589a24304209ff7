//! Listing matches under their files, with context, for as long as they fit.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::listed::{Allowance, Listed};
use super::rows::{self, LINE_WIDTH};
use super::words;
use crate::api::{ContextLine, FileCount};
use crate::control::Control;
use crate::matches::{FileMatches, Line};
use crate::request::{Context, View};
use crate::source::{FileSymbol, ParsedFile, ParsedFiles, ReadOptions, Source};
use crate::text::utf16_len;

/// Bounds the context that a raw page, which has no other budget, can gather.
const MAX_RAW_CONTEXT_BYTES: usize = 64 << 20;
/// How many files are parsed together, ahead of their turn on the page.
const PARSED_AHEAD: usize = 4;

pub struct Lister<'a> {
    pub view: View,
    pub allowance: Allowance,
    pub labels: Option<&'a ParsedFiles<'a>>,
    /// Symbols that are shown whole, around their matches.
    pub bodies: &'a [&'a FileSymbol],
    pub control: &'a Control,
}

/// One file's turn on a page.
struct Section<'a> {
    file: &'a FileMatches,
    parsed: Option<Arc<ParsedFile>>,
    /// Read for context, unless the file has been parsed.
    read: Option<Source>,
    last_match: Option<usize>,
    printed: Option<RangeInclusive<usize>>,
}

impl Section<'_> {
    fn source(&self) -> Option<&Source> {
        self.parsed
            .as_ref()
            .map(|parsed| &parsed.source)
            .or(self.read.as_ref())
    }
}

impl Lister<'_> {
    /// Lists the kept matches of `files`, after the first `skip`.
    pub fn list(&self, files: &[&FileMatches], mut skip: usize) -> Listed {
        let mut listed = Listed {
            fits: true,
            ..Listed::default()
        };
        for (place, file) in files.iter().enumerate() {
            let from = skip.min(file.kept);
            skip -= from;
            let to = file
                .kept
                .min(from + self.allowance.matches - listed.matches.len());
            if from == to {
                continue;
            }
            if let Some(labels) = self
                .labels
                .filter(|_| listed.files.len().is_multiple_of(PARSED_AHEAD))
            {
                labels.prepare(files[place..].iter().copied().take(PARSED_AHEAD));
            }
            if !self.list_file(file, from..to, &mut listed) {
                break;
            }
        }
        listed
    }

    /// Returns false once the page is full.
    fn list_file(&self, file: &FileMatches, places: Range<usize>, listed: &mut Listed) -> bool {
        let around = places
            .clone()
            .map(|place| self.around(file, place, self.view.context));
        let wanted: Vec<_> = around.filter(|lines| lines.start() < lines.end()).collect();
        let parsed = self.labels.and_then(|labels| labels.get(file));
        let options = ReadOptions {
            searched: Some(file),
            wanted: &wanted,
            whole_lines: self.view.raw,
            ..ReadOptions::default()
        };
        let needs_reading = parsed.is_none() && !wanted.is_empty();
        let read = needs_reading
            .then(|| Source::read(&file.real, options, self.control).ok())
            .flatten();
        let is_unverified = needs_reading && read.is_none();

        let mut section = Section {
            file,
            parsed,
            read,
            last_match: None,
            printed: None,
        };
        let before = listed.matches.len();
        let has_room = places
            .into_iter()
            .all(|place| self.add(&mut section, place, listed));
        if listed.matches.len() > before {
            listed.files.push(FileCount {
                path: file.path.clone(),
                count: file.count,
            });
            if is_unverified {
                listed.unverified.push(file.path.clone());
            }
        }
        has_room && !self.control.has_failed()
    }

    /// The lines to show for a match. They stop short of the next matches, which show themselves.
    fn around(&self, file: &FileMatches, place: usize, context: Context) -> RangeInclusive<usize> {
        let line = file.lines[place].number;
        let bodies = self
            .bodies
            .iter()
            .filter(|body| body.real == file.real)
            .map(|body| body.lines());
        let (first, last) = match bodies
            .filter(|lines| lines.contains(&line))
            .max_by_key(|lines| lines.clone().count())
        {
            Some(lines) => lines.into_inner(),
            None => (line.saturating_sub(context.before), line + context.after),
        };
        let after_previous = place
            .checked_sub(1)
            .map_or(1, |previous| file.lines[previous].number + 1);
        let before_next = file
            .lines
            .get(place + 1)
            .map_or(usize::MAX, |next| next.number - 1);
        first.max(after_previous)..=last.min(before_next)
    }

    fn add(&self, section: &mut Section, place: usize, listed: &mut Listed) -> bool {
        let file = section.file;
        let line = if self.view.raw {
            Cow::Borrowed(&file.lines[place])
        } else {
            Cow::Owned(file.lines[place].clipped(LINE_WIDTH))
        };
        // A page is never empty. Its first match may pass the budget, and gives up context only at the byte limit.
        let mut context = self.view.context;
        let (piece, lines) = loop {
            let lines = self.unprinted(section, place, context);
            let piece = if self.view.raw {
                String::new()
            } else {
                self.render(section, place, &line, lines.clone())
            };
            let is_within_bytes = listed.text.len() + piece.len() <= self.allowance.bytes;
            let fits = is_within_bytes
                && listed.characters + utf16_len(piece.as_bytes()) <= self.allowance.characters
                && listed.context_bytes <= MAX_RAW_CONTEXT_BYTES;
            listed.fits &= fits;
            if !fits && !listed.matches.is_empty() {
                return false;
            }
            if is_within_bytes || context.is_none() {
                break (piece, lines);
            }
            context = context.shortened();
            listed.is_context_cut = true;
        };
        listed.text.push_str(&piece);
        listed.characters += utf16_len(piece.as_bytes());
        listed.add_match(file.first_index + place, &file.path, &line);
        section.printed = Some(lines.clone());
        section.last_match = Some(line.number);
        if let Some(source) = section.source().filter(|_| self.view.raw) {
            for number in lines.filter(|&number| number != line.number) {
                let text =
                    String::from_utf8_lossy(source.line(number).unwrap_or_default()).into_owned();
                listed.context_bytes += size_of::<ContextLine>() + file.path.len() + text.len();
                listed.context.push(ContextLine {
                    path: file.path.clone(),
                    line: number,
                    text,
                });
            }
        }
        true
    }

    fn unprinted(
        &self,
        section: &Section,
        place: usize,
        context: Context,
    ) -> RangeInclusive<usize> {
        let line = section.file.lines[place].number;
        let Some(source) = section.source() else {
            return line..=line;
        };
        let (first, last) = self.around(section.file, place, context).into_inner();
        let printed_to = section.printed.as_ref().map_or(0, |lines| *lines.end());
        first.max(printed_to + 1)..=last.min(source.last_line()).max(line)
    }

    fn render(
        &self,
        section: &Section,
        place: usize,
        line: &Line,
        lines: RangeInclusive<usize>,
    ) -> String {
        let (path, concise) = (words::path(&section.file.path), self.view.concise);
        let mut out = String::new();
        let is_block = |lines: &RangeInclusive<usize>| {
            lines.start() < lines.end()
                || (!self.view.context.is_none() && section.source().is_some())
        };
        match &section.printed {
            None if !concise => _ = writeln!(out, "{path}"),
            Some(last)
                if *lines.start() > last.end() + 1 && (is_block(last) || is_block(&lines)) =>
            {
                out.push_str("--\n")
            }
            _ => {}
        }
        for number in lines {
            if number != line.number {
                let text = section
                    .source()
                    .and_then(|source| source.line(number))
                    .unwrap_or_default();
                if concise {
                    let _ = write!(out, "{path}-");
                }
                let mut context = Line::plain(number, text, LINE_WIDTH);
                context.is_changed = section.file.has_changed(number);
                rows::context(&mut out, &context);
            } else if concise {
                let _ = write!(
                    out,
                    "{path}:{number}:{}:{} {}",
                    line.column(),
                    rows::change_mark(line),
                    rows::content(line)
                );
            } else {
                let next = section.file.lines.get(place + 1).map(|next| next.number);
                rows::matched(&mut out, line);
                out += &self.view.match_number(section.file.first_index + place);
                out.extend(
                    section
                        .parsed
                        .as_ref()
                        .and_then(|parsed| rows::label(parsed, number, section.last_match, next)),
                );
            }
            out.push('\n');
            let bodies = self
                .bodies
                .iter()
                .filter(|body| body.real == section.file.real);
            out.extend(bodies.filter_map(|body| rows::continuation(body, number)));
        }
        out
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNLIMITED: Allowance = Allowance {
        matches: usize::MAX / 2,
        bytes: usize::MAX / 2,
        characters: usize::MAX / 2,
    };

    /// Matches 1 to 3 are in `a`, `b` has kept neither 4 nor 5, and 6 and 7 are in `c`.
    fn page(allowance: Allowance, skip: usize) -> Listed {
        let files = [
            FileMatches {
                first_index: 1,
                ..FileMatches::example("a", 3)
            },
            FileMatches {
                first_index: 4,
                kept: 0,
                ..FileMatches::example("b", 2)
            },
            FileMatches {
                first_index: 6,
                ..FileMatches::example("c", 2)
            },
        ];
        let control = Control::default();
        Lister {
            view: View::new(100, false),
            allowance,
            labels: None,
            bodies: &[],
            control: &control,
        }
        .list(&files.each_ref(), skip)
    }

    fn all_pages(allowance: Allowance) -> Vec<Vec<usize>> {
        let mut pages: Vec<Vec<usize>> = Vec::new();
        loop {
            let listed = page(allowance, pages.iter().map(Vec::len).sum());
            if listed.matches.is_empty() {
                return pages;
            }
            pages.push(listed.matches.iter().map(|found| found.index).collect());
        }
    }

    #[test]
    fn pages_give_each_kept_match_once() {
        assert_eq!(
            all_pages(Allowance {
                matches: 2,
                ..UNLIMITED
            }),
            [vec![1, 2], vec![3, 6], vec![7]]
        );
        for bytes in 0..80 {
            assert_eq!(
                all_pages(Allowance { bytes, ..UNLIMITED }).concat(),
                [1, 2, 3, 6, 7]
            );
        }
    }

    #[test]
    fn only_the_first_match_may_exceed_the_allowance() {
        for characters in 0..80 {
            let listed = page(
                Allowance {
                    characters,
                    ..UNLIMITED
                },
                0,
            );
            assert!(listed.text.len() <= characters || (listed.matches.len() == 1 && !listed.fits));
            assert_eq!(listed.fits, listed.matches.len() == 5);
        }
    }
}
