//! A set of globs in which `?` and a class stand for one character. In `globset` they stand for one byte.

use std::sync::OnceLock;

use globset::{Candidate, GlobBuilder, GlobSet, GlobSetBuilder};
use regex_automata::meta::Regex;

use crate::error::{Code, Error, Result};

#[derive(Default)]
pub struct UnicodeGlobSet {
    by_bytes: GlobSet,
    /// `globset`'s own regexes, which are compiled for characters once a name outside ASCII is met.
    regexes: Vec<String>,
    by_characters: OnceLock<Option<Regex>>,
}

impl UnicodeGlobSet {
    pub fn new(globs: &[String], ignores_case: bool) -> Result<Self> {
        let mut set = GlobSetBuilder::new();
        let mut regexes = Vec::new();
        for source in globs {
            let mut builder = GlobBuilder::new(source);
            builder
                .literal_separator(true)
                .empty_alternates(true)
                .case_insensitive(ignores_case);
            let glob = builder.build().map_err(invalid)?;
            regexes.push(glob.regex().to_owned());
            set.add(glob);
        }
        Ok(Self {
            by_bytes: set.build().map_err(invalid)?,
            regexes,
            by_characters: OnceLock::new(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.regexes.is_empty()
    }

    #[inline]
    pub fn is_match(&self, path: &[u8]) -> bool {
        if self.is_empty() {
            return false;
        }
        if !path.is_ascii()
            && let Ok(text) = str::from_utf8(path)
            && let Some(regex) = self
                .by_characters
                .get_or_init(|| self.compile_for_characters())
        {
            return regex.is_match(text);
        }
        self.by_bytes
            .is_match_candidate(&Candidate::from_bytes(path))
    }

    fn compile_for_characters(&self) -> Option<Regex> {
        let sources: Option<Vec<_>> = self
            .regexes
            .iter()
            .map(|regex| for_characters(regex))
            .collect();
        Regex::new_many(&sources?).ok()
    }
}

/// Turns Unicode on, and the `\xC3\xA9` that `globset` writes back into `é`.
fn for_characters(regex: &str) -> Option<String> {
    let mut rest = regex.strip_prefix("(?-u)")?.as_bytes();
    let mut source = b"(?s)".to_vec();
    while !rest.is_empty() {
        let taken = match rest {
            [b'\\', b'x', ..] => {
                source.push(u8::from_str_radix(str::from_utf8(rest.get(2..4)?).ok()?, 16).ok()?);
                4
            }
            [b'\\', escaped, ..] => {
                source.extend([b'\\', *escaped]);
                2
            }
            _ => {
                source.push(rest[0]);
                1
            }
        };
        rest = &rest[taken..];
    }
    String::from_utf8(source).ok()
}

fn invalid(error: globset::Error) -> Error {
    let glob = error
        .glob()
        .map(|glob| format!(" {glob:?}"))
        .unwrap_or_default();
    let cause: String = error.kind().to_string().chars().take(200).collect();
    Code::InvalidPattern.because(format!(
        "Invalid glob{glob}: {cause}. Use a form such as \"src/**/*.{{ts,js}}\"."
    ))
}
