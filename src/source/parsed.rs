//! The symbols of a search's files, for a reply that is better with them but must not wait for them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::Source;
use super::outlines::{infer_within, outline_within};
use super::symbols::{self, Outline, Parsed, has_parser};
use crate::control::Control;
use crate::matches::{FileMatches, MAX_SOURCE_BYTES};

/// A file's text, with its symbols.
pub struct ParsedFile {
    pub source: Source,
    outline: Option<Arc<Outline>>,
}

impl ParsedFile {
    /// With `lines`, which are in order, it may have only the symbols around those. A file with no built-in
    /// parser gets its inferred blocks, as Ctags would cost a process for each.
    pub fn within(
        path: &Path,
        source: Source,
        lines: Option<&[usize]>,
        time: Duration,
        control: &Control,
    ) -> Self {
        let deadline = Instant::now() + time;
        let parse = |text: &[u8]| {
            outline_within(
                path,
                text,
                deadline.saturating_duration_since(Instant::now()),
                control,
            )
        };
        let outline = source.text().filter(|_| !is_prose(path)).map(|text| {
            if !has_parser(path) {
                return infer_within(text, time, control);
            }
            let part = lines.and_then(|lines| symbols::focused(path, text, lines));
            // An error may come of the cutting, and what is inferred around one depends on all of the text.
            let is_sound = |outline: &Arc<Outline>| outline.parsed().is_some_and(Parsed::is_sound);
            part.map(|part| parse(&part))
                .filter(is_sound)
                .unwrap_or_else(|| parse(text))
        });
        Self { source, outline }
    }

    /// Empty if the file could not be parsed in time.
    pub fn parsed(&self) -> &Parsed {
        static NOTHING: LazyLock<Parsed> = LazyLock::new(Parsed::default);
        self.if_parsed().unwrap_or(&NOTHING)
    }

    fn if_parsed(&self) -> Option<&Parsed> {
        self.outline.as_ref()?.parsed()
    }
}

#[derive(Clone, Copy)]
pub struct ParseLimits {
    file_bytes: u64,
    file_time: Duration,
    total_time: Duration,
    /// Only the symbols around a file's kept lines are wanted.
    is_focused: bool,
}

impl ParseLimits {
    /// For what a search adds to its matches.
    pub const EXTRA: Self = Self {
        file_bytes: 1 << 20,
        file_time: Duration::from_millis(250),
        total_time: Duration::from_millis(750),
        is_focused: true,
    };
    /// For a call that has asked for a symbol.
    pub const ASKED: Self = Self {
        file_bytes: MAX_SOURCE_BYTES,
        file_time: symbols::TIME_LIMIT,
        total_time: Duration::from_secs(10),
        is_focused: false,
    };
}

/// Reads and parses each file of one search at most once. A file that fails simply has no symbols.
pub struct ParsedFiles<'a> {
    limits: ParseLimits,
    /// Over all threads.
    spent: Mutex<Duration>,
    control: &'a Control,
    /// By the number of the file's first match.
    known: Mutex<HashMap<usize, Option<Arc<ParsedFile>>>>,
}

impl<'a> ParsedFiles<'a> {
    pub fn new(limits: ParseLimits, control: &'a Control) -> Self {
        Self {
            limits,
            spent: Mutex::default(),
            control,
            known: Mutex::default(),
        }
    }

    pub fn get(&self, file: &FileMatches) -> Option<Arc<ParsedFile>> {
        if let Some(known) = self.known.lock().get(&file.first_index) {
            return known.clone();
        }
        let began = Instant::now();
        let parsed = self.parse(file).map(Arc::new);
        *self.spent.lock() += began.elapsed();
        self.known.lock().insert(file.first_index, parsed.clone());
        parsed
    }

    /// Parses these in parallel, ahead of their use.
    pub fn prepare<'f>(&self, files: impl IntoIterator<Item = &'f FileMatches>) {
        let is_new = |file: &&FileMatches| !self.known.lock().contains_key(&file.first_index);
        let files: Vec<_> = files.into_iter().filter(is_new).collect();
        files
            .par_iter()
            .with_max_len(1)
            .for_each(|file| drop(self.get(file)));
    }

    fn parse(&self, file: &FileMatches) -> Option<ParsedFile> {
        let time_left = self.limits.total_time.checked_sub(*self.spent.lock())?;
        let path = file.path.as_ref();
        if is_prose(path) || file.real.metadata().ok()?.len() > self.limits.file_bytes {
            return None;
        }
        let source = Source::of_matches(file, &[], self.control).ok()?;
        let time = time_left.min(self.limits.file_time);
        let lines: Vec<_> = file.lines.iter().map(|line| line.number).collect();
        let lines = self.limits.is_focused.then_some(&*lines);
        Some(ParsedFile::within(path, source, lines, time, self.control))
            .filter(|file| file.if_parsed().is_some())
    }
}

/// An indented paragraph's first line would make a long label that says little.
fn is_prose(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["txt", "rst", "adoc", "log"]
            .iter()
            .any(|prose| extension == *prose)
    }) && !path.ends_with("CMakeLists.txt")
}
