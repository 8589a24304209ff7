//! A file's lines, read again and checked against the revision that a search saw.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::RangeInclusive;
use std::path::Path;

use crate::control::Control;
use crate::error::describe;
use crate::matches::{FileMatches, MAX_SOURCE_BYTES};
use crate::notebook::{self, MAX_NOTEBOOK_BYTES, Notebook};
use crate::platform;
use crate::text::{self, Charset};

/// Of a large file's lines, more than a page would show is not held.
const MAX_LINE_BYTES: u64 = 4096;
const MAX_WHOLE_LINES_BYTES: u64 = 128 << 20;

pub enum Source {
    Whole {
        text: Vec<u8>,
        line_ends: Vec<usize>,
        /// For a notebook, whose `text` is its cells as they were typed: the JSON that stores them.
        stored: Option<Vec<u8>>,
    },
    /// Just the wanted lines of a file over 5 MiB, and how many lines were passed to find them.
    Large {
        lines: BTreeMap<usize, Vec<u8>>,
        passed: usize,
    },
}

#[derive(Clone)]
pub enum Unavailable {
    Changed,
    Unreadable(String),
}

impl From<io::Error> for Unavailable {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(describe(&error))
    }
}

/// What is wanted of a file.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// The file must still be as this search read it, and is decoded in the same way.
    pub searched: Option<&'a FileMatches>,
    pub charset: Charset,
    /// The lines to hold, should the file be a large one.
    pub wanted: &'a [RangeInclusive<usize>],
    /// Hold all of each, however long.
    pub whole_lines: bool,
}

impl Source {
    /// Reads a file that a search has found matches in.
    pub fn of_matches(
        file: &FileMatches,
        wanted: &[RangeInclusive<usize>],
        control: &Control,
    ) -> Result<Self, Unavailable> {
        Self::read(
            &file.real,
            ReadOptions {
                searched: Some(file),
                wanted,
                ..ReadOptions::default()
            },
            control,
        )
    }

    pub fn read(real: &Path, options: ReadOptions, control: &Control) -> Result<Self, Unavailable> {
        let searched = options.searched;
        let charset = searched.map_or(options.charset, |searched| searched.revision.charset);
        let file = platform::open_file(real)?;
        let stamp = platform::stamp(&file)?;
        if !stamp.is_file {
            return Err(Unavailable::Unreadable("not a regular file".to_owned()));
        }
        let revision = searched.map(|searched| searched.revision);
        if revision.is_some_and(|revision| !revision.has_stamp(&stamp)) {
            return Err(Unavailable::Changed);
        }
        let is_notebook = notebook::applies(real.as_os_str(), charset);
        let max_bytes = if is_notebook {
            MAX_NOTEBOOK_BYTES
        } else {
            MAX_SOURCE_BYTES
        };
        let source = if stamp.size > max_bytes {
            Self::pick_lines(&file, ReadOptions { charset, ..options }, control)?
        } else {
            let mut bytes = Vec::with_capacity(stamp.size as usize + 1);
            (&file).take(max_bytes).read_to_end(&mut bytes)?;
            if revision.is_some_and(|revision| !revision.has_bytes(&bytes)) {
                return Err(Unavailable::Changed);
            }
            let text = charset.decode(&bytes).into_owned();
            match is_notebook.then(|| Notebook::parse(&text)).flatten() {
                Some(notebook) => Self::index(notebook.typed(), Some(text)),
                None => Self::index(text, None),
            }
        };
        let is_unchanged = platform::stamp(&file)? == stamp
            && searched.is_none_or(|searched| source.agrees_with(searched));
        if is_unchanged {
            Ok(source)
        } else {
            Err(Unavailable::Changed)
        }
    }

    /// Without its ending. Lines count from 1.
    pub fn line(&self, number: usize) -> Option<&[u8]> {
        let line = match self {
            Self::Whole {
                text, line_ends, ..
            } => {
                let end = *line_ends.get(number.checked_sub(1)?)?;
                &text[number
                    .checked_sub(2)
                    .map_or(0, |previous| line_ends[previous])..end]
            }
            Self::Large { lines, .. } => lines.get(&number)?,
        };
        Some(text::without_ending(line))
    }

    /// For a large file, as far as it was read.
    pub fn last_line(&self) -> usize {
        match self {
            Self::Whole { line_ends, .. } => line_ends.len(),
            Self::Large { passed, .. } => *passed,
        }
    }

    /// What a search sees, which for a notebook is its cells as they were typed. `None` for a large file.
    pub fn searched_text(&self) -> Option<&[u8]> {
        match self {
            Self::Whole { text, .. } => Some(text),
            Self::Large { .. } => None,
        }
    }

    /// What a parser reads. For a notebook, that is not the text of its lines.
    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Self::Whole { text, stored, .. } => Some(stored.as_ref().unwrap_or(text)),
            Self::Large { .. } => None,
        }
    }

    fn index(text: Vec<u8>, stored: Option<Vec<u8>>) -> Self {
        let mut line_ends: Vec<_> = memchr::memchr_iter(b'\n', &text)
            .map(|newline| newline + 1)
            .collect();
        if text.last().is_some_and(|&last| last != b'\n') {
            line_ends.push(text.len());
        }
        Self::Whole {
            text,
            line_ends,
            stored,
        }
    }

    fn pick_lines(file: &File, options: ReadOptions, control: &Control) -> io::Result<Self> {
        let mut numbers: Vec<_> = options
            .wanted
            .iter()
            .cloned()
            .flatten()
            .filter(|&number| number > 0)
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        let mut reader = BufReader::with_capacity(256 << 10, options.charset.decoder(file));
        let mut room = MAX_WHOLE_LINES_BYTES;
        let (mut lines, mut newlines) = (BTreeMap::new(), 0);
        for number in numbers {
            newlines += skip_lines(&mut reader, number - 1 - newlines, control)?;
            let mut line = Vec::new();
            let limit = if options.whole_lines {
                room
            } else {
                MAX_LINE_BYTES
            };
            if newlines < number - 1
                || reader.by_ref().take(limit).read_until(b'\n', &mut line)? == 0
            {
                break;
            }
            room = room.saturating_sub(line.len() as u64);
            if options.whole_lines && room == 0 {
                return Err(io::Error::other("its lines of context are over 128 MiB"));
            }
            if line.ends_with(b"\n") {
                newlines += 1;
            }
            lines.insert(number, line);
        }
        let passed = lines
            .keys()
            .last()
            .map_or(newlines, |&last| last.max(newlines));
        Ok(Self::Large { lines, passed })
    }

    /// Catches the writes that move no stamp, such as those through a memory map.
    fn agrees_with(&self, searched: &FileMatches) -> bool {
        let mut comparable = searched
            .lines
            .iter()
            .filter(|kept| !kept.is_excerpt() && (kept.text.len() as u64) < MAX_LINE_BYTES - 2);
        comparable.all(|kept| {
            self.line(kept.number)
                .map_or(self.text().is_none(), |line| *line == *kept.text)
        })
    }
}

/// Returns how many newlines it passed, which is fewer than `count` at the end of the file.
fn skip_lines(reader: &mut impl BufRead, count: usize, control: &Control) -> io::Result<usize> {
    let mut passed = 0;
    while passed < count && !control.has_failed() {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            break;
        }
        let (newlines, remaining) = (text::count_newlines(chunk), count - passed);
        let last = (newlines >= remaining)
            .then(|| memchr::memchr_iter(b'\n', chunk).nth(remaining - 1))
            .flatten();
        let consumed = last.map_or(chunk.len(), |newline| newline + 1);
        reader.consume(consumed);
        passed += newlines.min(remaining);
    }
    Ok(passed)
}
