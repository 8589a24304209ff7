//! What a listing or a summary has put on a page, and how much it may.

use super::{rows, words};
use crate::api::{ContextLine, FileCount, Match};
use crate::matches::Line;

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
    pub is_context_cut: bool,
    pub characters: usize,
    pub context_bytes: usize,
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

    /// Where the listing has less context than was asked for.
    pub fn caveats(&self) -> String {
        let mut text = String::new();
        if self.is_context_cut {
            text += "The first match's context was cut to fit 16 KiB.\n";
        }
        if !self.unverified.is_empty() {
            let paths = self
                .unverified
                .iter()
                .map(|path| words::path(&words::shortened(path, 40)).into_owned());
            let paths = words::some_of(paths, self.unverified.len());
            text += &format!(
                "Changed since the search, so shown as found and without context: {paths}. Search again."
            );
        }
        text
    }
}
