//! Listing matches under their files, with context, for as long as they fit.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::RangeInclusive;

use super::rows::{self, LINE_WIDTH};
use super::words;
use crate::api::{ContextLine, FileCount, Match};
use crate::control::Control;
use crate::matches::{FileMatches, Line};
use crate::request::View;
use crate::source::symbols::Symbol;
use crate::source::{ReadOptions, Source};
use crate::text::utf16_len;

/// AllowedRoots the context that a raw page, which has no other budget, can gather.
const MAX_RAW_CONTEXT_BYTES: usize = 64 << 20;

/// The symbol around a match, which is shown in place of context or else just named.
#[derive(Clone)]
pub struct Surrounding {
    pub index: usize,
    pub symbol: Symbol,
    pub is_shown: bool,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    pub matches: usize,
    pub bytes: usize,
    pub characters: usize,
}

#[derive(Default)]
pub struct Listed {
    pub text: String,
    pub files: Vec<FileCount>,
    pub matches: Vec<Match>,
    pub context: Vec<ContextLine>,
    pub ranges_omitted: usize,
    pub matches_truncated: usize,
    /// Files whose context could not be given.
    pub unverified: Vec<String>,
    /// Whether the text is within the allowance, which the first match may exceed.
    pub fits: bool,
    characters: usize,
    context_bytes: usize,
}

impl Listed {
    pub fn add_match(&mut self, index: usize, path: &str, line: &Line) {
        let omitted = line.occurrences as usize - line.ranges.len();
        self.ranges_omitted += omitted;
        if omitted > 0 {
            self.matches_truncated += 1;
        }
        self.matches.push(rows::to_match(index, path, line));
    }
}

pub struct Lister<'a> {
    pub view: View,
    pub allowance: Allowance,
    pub surroundings: &'a [Surrounding],
    pub control: &'a Control,
}

/// One file's turn on a page.
struct Section<'a> {
    file: &'a FileMatches,
    source: Option<Source>,
    last_printed: Option<usize>,
}

impl Lister<'_> {
    /// Lists the kept matches of `files`, after the first `skip`.
    pub fn list<'f>(
        &self,
        files: impl IntoIterator<Item = &'f FileMatches>,
        mut skip: usize,
    ) -> Listed {
        let mut listed = Listed {
            fits: true,
            ..Listed::default()
        };
        for file in files {
            let from = skip.min(file.kept);
            skip -= from;
            let to = file
                .kept
                .min(from + self.allowance.matches - listed.matches.len());
            if from < to && !self.list_file(file, from..to, &mut listed) {
                break;
            }
        }
        listed
    }

    /// Returns false once the page is full.
    fn list_file(
        &self,
        file: &FileMatches,
        places: std::ops::Range<usize>,
        listed: &mut Listed,
    ) -> bool {
        let wanted: Vec<_> = places
            .clone()
            .map(|place| self.around(file, place, self.view.context))
            .filter(|lines| lines.start() < lines.end())
            .collect();
        let options = ReadOptions {
            searched: Some(file),
            wanted: &wanted,
            whole_lines: self.view.raw,
            ..ReadOptions::default()
        };
        let source =
            (!wanted.is_empty()).then(|| Source::read(&file.real, options, self.control).ok());
        let is_unverified = matches!(source, Some(None));
        let mut section = Section {
            file,
            source: source.flatten(),
            last_printed: None,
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

    fn surrounding(&self, file: &FileMatches, place: usize) -> Option<&Surrounding> {
        self.surroundings
            .iter()
            .find(|surrounding| surrounding.index == file.first_index + place)
    }

    /// The lines to show for a match. They stop short of the next matches, which show themselves.
    fn around(&self, file: &FileMatches, place: usize, context: usize) -> RangeInclusive<usize> {
        let line = file.lines[place].number;
        let (first, last) = match self
            .surrounding(file, place)
            .filter(|surrounding| surrounding.is_shown)
        {
            Some(Surrounding { symbol, .. }) => (symbol.doc_line, symbol.end_line),
            None => (line.saturating_sub(context), line + context),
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
        let line = match self.view.raw {
            true => Cow::Borrowed(&file.lines[place]),
            false => Cow::Owned(file.lines[place].clipped(LINE_WIDTH)),
        };
        // A page is never empty: its first match gives up context until it fits.
        let mut context = self.view.context;
        let (piece, lines) = loop {
            let lines = self.unprinted(section, place, context);
            let piece = if self.view.raw {
                String::new()
            } else {
                self.render(section, place, &line, lines.clone())
            };
            let fits = listed.text.len() + piece.len() <= self.allowance.bytes
                && listed.characters + utf16_len(piece.as_bytes()) <= self.allowance.characters
                && listed.context_bytes <= MAX_RAW_CONTEXT_BYTES;
            listed.fits &= fits;
            match (fits, listed.matches.is_empty(), context) {
                (true, ..) | (false, true, 0) => break (piece, lines),
                (false, true, _) => context /= 2,
                (false, false, _) => return false,
            }
        };
        listed.text.push_str(&piece);
        listed.characters += utf16_len(piece.as_bytes());
        listed.add_match(file.first_index + place, &file.path, &line);
        section.last_printed = Some(*lines.end());
        if let Some(source) = section.source.as_ref().filter(|_| self.view.raw) {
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

    fn unprinted(&self, section: &Section, place: usize, context: usize) -> RangeInclusive<usize> {
        let line = section.file.lines[place].number;
        let Some(source) = &section.source else {
            return line..=line;
        };
        let (first, last) = self.around(section.file, place, context).into_inner();
        first.max(section.last_printed.unwrap_or(0) + 1)..=last.min(source.last_line()).max(line)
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
        match section.last_printed {
            None if !concise => _ = writeln!(out, "{path}"),
            Some(last) if section.source.is_some() && *lines.start() > last + 1 => {
                out.push_str("--\n")
            }
            _ => {}
        }
        for number in lines {
            if number != line.number {
                let text = section
                    .source
                    .as_ref()
                    .and_then(|source| source.line(number))
                    .unwrap_or_default();
                if concise {
                    let _ = write!(out, "{path}-");
                }
                rows::context(&mut out, &Line::plain(number, text, LINE_WIDTH));
            } else if concise {
                let _ = write!(
                    out,
                    "{path}:{number}:{}: {}",
                    line.column(),
                    rows::content(line)
                );
            } else {
                rows::matched(&mut out, line);
                let _ = write!(out, " {{#{}}}", section.file.first_index + place);
                if let Some(Surrounding {
                    symbol,
                    is_shown: false,
                    ..
                }) = self.surrounding(section.file, place)
                {
                    let _ = write!(out, " in {}", words::symbol(&symbol.into()));
                }
            }
            out.push('\n');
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
            surroundings: &[],
            control: &control,
        }
        .list(&files, skip)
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
