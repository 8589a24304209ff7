//! Jupyter notebooks, read as they were typed and not as the JSON that stores them.
//!
//! Each line of a cell stays on the line of the file that stores it, so line numbers hold for any
//! other reader.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::ops::Range;

use bstr::ByteSlice;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::text::{self, Charset};

/// The most that is held of a notebook. A larger one is read as it is stored.
pub const MAX_NOTEBOOK_BYTES: u64 = 128 << 20;
/// Stands for a line break inside a string, where the file has none.
const INNER_BREAK: &str = " ⏎ ";

/// Whether a file is read as a notebook. A call that names an encoding gets the JSON.
pub fn applies(name: &OsStr, charset: Charset) -> bool {
    let name = name.as_encoded_bytes();
    let extension = name.last_chunk::<6>();
    extension.is_some_and(|extension| extension.eq_ignore_ascii_case(b".ipynb"))
        && charset == Charset::default()
}

#[derive(Deserialize)]
struct StoredNotebook<'a> {
    #[serde(borrow)]
    cells: Vec<StoredCell<'a>>,
    metadata: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct StoredCell<'a> {
    cell_type: &'a str,
    /// A string, or a list of strings.
    source: &'a RawValue,
}

pub struct Notebook<'a> {
    json: &'a [u8],
    stored: StoredNotebook<'a>,
}

pub struct Cell<'a> {
    pub kind: &'a str,
    /// Each line as it was typed, with the number of the file's line that stores it.
    pub lines: Vec<(usize, String)>,
}

impl<'a> Notebook<'a> {
    /// Returns `None` for anything but a valid notebook of format 4.
    pub fn parse(json: &'a [u8]) -> Option<Self> {
        let stored = serde_json::from_slice(json).ok()?;
        Some(Self { json, stored })
    }

    /// A notebook that names no language is taken to be Python.
    pub fn is_python(&self) -> bool {
        let metadata = self.stored.metadata.map_or("", RawValue::get);
        let metadata: serde_json::Value = serde_json::from_str(metadata).unwrap_or_default();
        let language = metadata["language_info"]["name"].as_str();
        language
            .or(metadata["kernelspec"]["language"].as_str())
            .is_none_or(|name| name == "python")
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'a>> {
        let mut number = 1;
        let mut counted_to = 0;
        self.stored.cells.iter().map(move |cell| {
            let mut lines: Vec<(usize, String)> = Vec::new();
            for string in strings(self.json, self.source_of(cell)) {
                number += text::count_newlines(&self.json[counted_to..string.start]);
                counted_to = string.start;
                let typed = decoded(&self.json[string]);
                lines.extend(
                    typed
                        .lines()
                        .map(|line| (number, line.to_str_lossy().into())),
                );
            }
            Cell {
                kind: cell.cell_type,
                lines,
            }
        })
    }

    /// The text of the cells. The file's other lines are empty.
    pub fn typed(&self) -> Vec<u8> {
        let mut typed = Vec::new();
        let mut last = None;
        for (number, line) in self.cells().flat_map(|cell| cell.lines) {
            if last == Some(number) {
                typed.extend_from_slice(INNER_BREAK.as_bytes());
            }
            typed.resize(typed.len() + number - last.unwrap_or(1), b'\n');
            typed.extend_from_slice(line.as_bytes());
            last = Some(number);
        }
        let lines_left = self.json.lines().count() + 1 - last.unwrap_or(1);
        typed.resize(typed.len() + lines_left, b'\n');
        typed
    }

    /// What `typed` leaves out, without its escapes and images: outputs and metadata.
    pub fn rest(&self) -> Vec<u8> {
        let mut rest = Vec::new();
        let mut sources = self
            .stored
            .cells
            .iter()
            .map(|cell| self.source_of(cell))
            .peekable();
        let mut at = 0;
        let mut is_image = false;
        for string in strings(self.json, 0..self.json.len()) {
            while sources
                .next_if(|source| source.end <= string.start)
                .is_some()
            {}
            let is_source = sources
                .peek()
                .is_some_and(|source| source.start <= string.start);
            let before = &self.json[at..string.start];
            let is_key = self.json[string.end..].trim_ascii_start().starts_with(b":");
            at = string.end;
            if is_key {
                is_image = self.json[string.clone()].starts_with(b"\"image/");
            } else if is_source || is_image {
                rest.extend_from_slice(before);
                continue;
            }
            let content = decoded(&self.json[string]);
            if is_key || !before.contains(&b'\n') {
                rest.extend([before, b"\"", &content, b"\""].concat());
            } else {
                // A line of output starts a line, as it did when it was printed.
                rest.extend([before.trim_end_with(|last| last != '\n'), &content].concat());
            }
        }
        rest.extend_from_slice(&self.json[at..]);
        rest
    }

    fn source_of(&self, cell: &StoredCell) -> Range<usize> {
        let source = cell.source.get();
        let start = source.as_ptr().addr() - self.json.as_ptr().addr();
        start..start + source.len()
    }
}

/// Where the strings are in a part of valid JSON, with their quotes.
fn strings(json: &[u8], part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut at = part.start;
    std::iter::from_fn(move || {
        let start = at + json[at..part.end].find_byte(b'"')?;
        let mut values = serde_json::Deserializer::from_slice(&json[start..]).into_iter();
        let _: serde::de::IgnoredAny = values.next()?.ok()?;
        at = start + values.byte_offset();
        Some(start..at)
    })
}

/// A string that is not Unicode, as with half a surrogate pair, keeps its escapes.
fn decoded(string: &[u8]) -> Cow<'_, [u8]> {
    let content = &string[1..string.len() - 1];
    if !content.contains(&b'\\') {
        return content.into();
    }
    serde_json::from_slice::<String>(string).map_or(content.into(), |text| text.into_bytes().into())
}
