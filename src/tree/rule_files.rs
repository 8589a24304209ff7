//! Reading the ignore files of one directory.

use std::ffi::OsStr;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use xxhash_rust::xxh3::Xxh3Default;

use crate::git::{Problems, Repository};
use crate::platform::SmallFile;

/// The names whose presence in a directory changes its rules.
const MARKERS: [&str; 5] = [".rgignore", ".ignore", ".gitignore", ".git", ".jj"];
/// Sources of rules, strongest first: the three files, `info/exclude` and the user's file.
pub(super) const SOURCES: usize = 5;
pub(super) const FIRST_GIT_SOURCE: usize = 2;

/// Which of [`MARKERS`] a directory holds.
#[derive(Clone, Copy, Default)]
pub struct Markers([bool; MARKERS.len()]);

impl Markers {
    /// For a directory that has not been listed.
    pub fn probe(directory: &Path) -> Self {
        let mut path = directory.join(MARKERS[0]);
        Self(MARKERS.map(|marker| {
            path.set_file_name(marker);
            path.symlink_metadata().is_ok()
        }))
    }

    pub(super) fn note(&mut self, name: &OsStr) {
        if let Some(index) = MARKERS.iter().position(|marker| name == *marker) {
            self.0[index] = true;
        }
    }

    pub fn is_empty(self) -> bool {
        !self.0.contains(&true)
    }
}

/// A directory's own rules, as text. They are compared by content, so no stamp can be stale.
#[derive(Default)]
pub struct RuleFiles {
    pub(super) texts: [Vec<u8>; SOURCES],
    /// The one whose working tree begins here.
    pub repository: Option<Repository>,
    pub digest: u64,
    /// Some of the rules live where a watch on this directory would not see them change.
    pub escape_watch: bool,
    pub problems: Problems,
}

impl RuleFiles {
    pub fn read(directory: &Path, Markers(present): Markers) -> Self {
        let mut files = Self::default();
        for source in (0..=FIRST_GIT_SOURCE).filter(|&source| present[source]) {
            files.load(source, directory.join(MARKERS[source]));
        }
        let is_repository = (FIRST_GIT_SOURCE + 1..MARKERS.len())
            .any(|marker| present[marker] && directory.join(MARKERS[marker]).exists());
        if is_repository {
            let repository = Repository::open(directory, &mut files.problems);
            files.escape_watch = true;
            files.load(FIRST_GIT_SOURCE + 1, repository.own_excludes.clone());
            if let Some(path) = &repository.user_excludes {
                files.load(FIRST_GIT_SOURCE + 2, path.clone());
            }
            files.repository = Some(repository);
        }
        files.with_digest()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.texts.iter().map(Vec::capacity).sum::<usize>()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.repository.is_none() && self.texts.iter().all(Vec::is_empty)
    }

    /// A copy in which `source` lacks every line that reads `rule`.
    pub(super) fn without(&self, source: usize, rule: &[u8]) -> Self {
        let mut texts = self.texts.clone();
        let lines = self.texts[source].lines_with_terminator();
        texts[source] = bstr::concat(lines.filter(|line| line.trim_end() != rule.trim_end()));
        let files = Self {
            texts,
            repository: self.repository.clone(),
            ..Self::default()
        };
        files.with_digest()
    }

    /// A copy that is of an ordinary directory.
    pub fn without_repository(&self) -> Self {
        let mut files = Self::default();
        files.texts[..=FIRST_GIT_SOURCE].clone_from_slice(&self.texts[..=FIRST_GIT_SOURCE]);
        files.with_digest()
    }

    fn with_digest(mut self) -> Self {
        if !self.is_empty() {
            let mut hasher = Xxh3Default::new();
            (&self.texts, &self.repository).hash(&mut hasher);
            self.digest = hasher.finish();
        }
        self
    }

    fn load(&mut self, source: usize, path: PathBuf) {
        match SmallFile::read(&path) {
            Ok(Some(file)) => {
                self.texts[source] = file.text;
                self.escape_watch |= file.has_other_names;
            }
            // It may be a link to a file that does not exist yet.
            Ok(None) => self.escape_watch = true,
            Err(error) => {
                self.escape_watch = true;
                self.problems.push((path, error));
            }
        }
    }
}
