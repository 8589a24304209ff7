//! Which ignore files govern a directory, and in what order. `.ignore` and `.rgignore` are read as
//! ripgrep reads them, by the `ignore` crate, and the others as git does.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::rule_files::{FIRST_GIT_SOURCE, RuleFiles, SOURCES};
use crate::git::{IgnorePatterns, Repository, Spelling};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Unmentioned,
    /// By `.ignore` or `.rgignore`, which speak of tracked files too.
    Ignored,
    /// By one of git's rules.
    IgnoredUnlessTracked,
    Whitelisted,
}

impl Verdict {
    pub fn is_ignored(self) -> bool {
        matches!(self, Self::Ignored | Self::IgnoredUnlessTracked)
    }
}

/// One directory's rules on top of its ancestors'. Compiled on first use: a warm search, which finds
/// its verdicts remembered under the same `digest`, compiles nothing.
pub struct Rules {
    parent: Option<Arc<Rules>>,
    pub(super) files: Arc<RuleFiles>,
    /// Where paths relative to this directory start, in a real path.
    pub(super) base: usize,
    pub digest: u64,
    compiled: [OnceLock<Result<CompiledRules, ignore::Error>>; SOURCES],
}

enum CompiledRules {
    Ripgrep(Box<Gitignore>),
    Git(IgnorePatterns),
}

impl Rules {
    pub fn push(
        parent: Option<Arc<Self>>,
        directory: &Path,
        files: Arc<RuleFiles>,
    ) -> Option<Arc<Self>> {
        if files.is_empty() {
            return parent;
        }
        Some(Self::new(parent, base_of(directory), files))
    }

    pub(super) fn new(parent: Option<Arc<Self>>, base: usize, files: Arc<RuleFiles>) -> Arc<Self> {
        let above = parent.as_ref().map_or(0, |parent| parent.digest);
        let own = [files.digest, base as u64].map(u64::to_le_bytes);
        Arc::new(Self {
            parent,
            files,
            base,
            digest: xxh3_64_with_seed(own.as_flattened(), above),
            compiled: Default::default(),
        })
    }

    /// These rules, and then those of each directory above.
    pub(super) fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |level| level.parent.as_deref())
    }

    /// The nearest repository, and where its paths start in a real path.
    pub fn repository(&self) -> Option<(&Repository, usize)> {
        self.levels()
            .find_map(|level| Some((level.files.repository.as_ref()?, level.base)))
    }

    /// The matchers in force, strongest first. As in ripgrep, any `.ignore` beats any `.gitignore`,
    /// and then the nearer file wins. Git's rules stop at the repository's root.
    pub fn matcher(&self) -> io::Result<RuleMatcher<'_>> {
        let unusable = |error| io::Error::other(format!("its ignore rules are unusable: {error}"));
        let mut files = Vec::new();
        for source in 0..SOURCES {
            for level in self.levels() {
                let text = &level.files.texts[source];
                if !text.is_empty() {
                    let compiled = level.compiled[source].get_or_init(|| compile(text, source));
                    files.push((compiled.as_ref().map_err(unusable)?, level, source));
                }
                if level.files.repository.is_some() && source >= FIRST_GIT_SOURCE {
                    break;
                }
            }
        }
        let spelling = self
            .repository()
            .map(|(repository, _)| repository.index.spelling);
        Ok(RuleMatcher {
            files,
            spelling: spelling.unwrap_or_default(),
        })
    }
}

/// Where the names of a directory's entries start in their real paths.
pub(super) fn base_of(directory: &Path) -> usize {
    directory.as_os_str().len() + usize::from(directory.parent().is_some())
}

fn compile(text: &[u8], source: usize) -> Result<CompiledRules, ignore::Error> {
    if source >= FIRST_GIT_SOURCE {
        return Ok(CompiledRules::Git(IgnorePatterns::parse(text)));
    }
    let mut builder = GitignoreBuilder::new(".");
    for line in String::from_utf8_lossy(text).lines() {
        // ripgrep passes over a malformed line too.
        let _ = builder.add_line(None, line);
    }
    Ok(CompiledRules::Ripgrep(Box::new(builder.build()?)))
}

pub struct RuleMatcher<'a> {
    /// Each with its directory's rules, and which of their sources it is.
    files: Vec<(&'a CompiledRules, &'a Rules, usize)>,
    spelling: Spelling,
}

/// The rule that decides for an entry.
pub(super) struct Decision<'a> {
    pub verdict: Verdict,
    pub level: &'a Rules,
    pub source: usize,
    line: RuleLine<'a>,
}

enum RuleLine<'a> {
    Text(&'a str),
    Number(usize),
}

impl Decision<'_> {
    pub fn rule(&self) -> &[u8] {
        match self.line {
            RuleLine::Text(text) => text.as_bytes(),
            RuleLine::Number(number) => {
                let mut lines = self.level.files.texts[self.source].lines();
                lines.nth(number - 1).unwrap_or_default()
            }
        }
    }
}

impl<'a> RuleMatcher<'a> {
    pub fn verdict(&self, real: &Path, is_directory: bool) -> Verdict {
        self.decide(real, is_directory)
            .map_or(Verdict::Unmentioned, |decision| decision.verdict)
    }

    pub(super) fn decide(&self, real: &Path, is_directory: bool) -> Option<Decision<'a>> {
        self.files.iter().find_map(|&(compiled, level, source)| {
            let relative = &real.as_os_str().as_encoded_bytes()[level.base..];
            let (is_negated, if_not, line) = match compiled {
                CompiledRules::Ripgrep(globs) => {
                    // SAFETY: `base` follows a separator, and encoded bytes may be split beside ASCII.
                    let relative = unsafe { OsStr::from_encoded_bytes_unchecked(relative) };
                    let glob = *globs.matched(relative, is_directory).inner()?;
                    let line = RuleLine::Text(glob.original());
                    (glob.is_whitelist(), Verdict::Ignored, line)
                }
                CompiledRules::Git(patterns) => {
                    let found = patterns.last_match(relative, is_directory, self.spelling)?;
                    let line = RuleLine::Number(found.number);
                    (found.is_negated(), Verdict::IgnoredUnlessTracked, line)
                }
            };
            Some(Decision {
                verdict: if is_negated {
                    Verdict::Whitelisted
                } else {
                    if_not
                },
                level,
                source,
                line,
            })
        })
    }
}
