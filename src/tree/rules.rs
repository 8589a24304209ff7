//! Which ignore files govern a directory, and in what order. The `ignore` crate does the matching.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{platform, text};

/// The names whose presence in a directory changes its rules.
const MARKERS: [&str; 5] = [".rgignore", ".ignore", ".gitignore", ".git", ".jj"];
/// Sources of rules, strongest first: the three files, `info/exclude` and the global file.
const SOURCES: usize = 5;
const FIRST_GIT_SOURCE: usize = 2;
const MAX_FILE_BYTES: u64 = 4 << 20;

/// Which of [`MARKERS`] a directory holds.
#[derive(Clone, Copy, Default)]
pub struct Markers([bool; MARKERS.len()]);

impl Markers {
    /// For a directory that has not been listed.
    pub const ALL: Self = Self([true; MARKERS.len()]);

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
    texts: [Vec<u8>; SOURCES],
    is_repository: bool,
    pub digest: u64,
    /// Some of the rules live where a watch on this directory would not see them change.
    pub escape_watch: bool,
    pub problems: Vec<(PathBuf, io::Error)>,
}

impl RuleFiles {
    pub fn read(directory: &Path, Markers(present): Markers) -> Self {
        let mut files = Self::default();
        for source in (0..=FIRST_GIT_SOURCE).filter(|&source| present[source]) {
            files.load(source, directory.join(MARKERS[source]));
        }
        files.is_repository = (FIRST_GIT_SOURCE + 1..MARKERS.len())
            .any(|marker| present[marker] && directory.join(MARKERS[marker]).exists());
        if files.is_repository {
            files.escape_watch = true;
            files.load(
                FIRST_GIT_SOURCE + 1,
                common_git_directory(directory).join("info/exclude"),
            );
            if let Some(global) = gitconfig_excludes_path() {
                files.load(FIRST_GIT_SOURCE + 2, global);
            }
        }
        let seed = u64::from(files.is_repository);
        files.digest = files
            .texts
            .iter()
            .fold(seed, |digest, text| xxh3_64_with_seed(text, digest));
        files
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.texts.iter().map(Vec::capacity).sum::<usize>()
    }

    fn load(&mut self, source: usize, path: PathBuf) {
        match read_small_file(&path) {
            Ok((text, is_linked)) => {
                self.texts[source] = text;
                self.escape_watch |= is_linked;
            }
            Err(error) => {
                self.escape_watch = true;
                if !matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) {
                    self.problems.push((path, error));
                }
            }
        }
    }
}

/// Returns the decoded text, and whether the file can be written under another name.
fn read_small_file(path: &Path) -> io::Result<(Vec<u8>, bool)> {
    let is_link = path.symlink_metadata()?.is_symlink();
    let file =
        platform::open_file(path).or_else(|_| platform::open_file(&dunce::canonicalize(path)?))?;
    let stamp = platform::stamp(&file)?;
    if stamp.size > MAX_FILE_BYTES {
        return Err(io::Error::other("an ignore file over 4 MiB is not applied"));
    }
    let mut bytes = Vec::with_capacity(stamp.size as usize);
    if stamp.is_file {
        file.take(stamp.size).read_to_end(&mut bytes)?;
    }
    Ok((
        text::decode(&bytes)?.into_owned(),
        is_link || stamp.has_other_links,
    ))
}

/// In a worktree or a submodule, `.git` is a file that points at the real directory.
fn common_git_directory(repository: &Path) -> PathBuf {
    let follow = |base: &Path, file: &str, prefix: &str| {
        let (pointer, _) = read_small_file(&base.join(file)).ok()?;
        Some(
            base.join(
                pointer
                    .strip_prefix(prefix.as_bytes())?
                    .trim()
                    .to_path()
                    .ok()?,
            ),
        )
    };
    match follow(repository, ".git", "gitdir:") {
        Some(own) => follow(&own, "commondir", "").unwrap_or(own),
        None => repository.join(".git"),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Unmentioned,
    Ignored,
    Whitelisted,
}

/// One directory's rules on top of its ancestors'. Compiled on first use: a warm search, which finds
/// its verdicts remembered under the same `digest`, compiles nothing.
pub struct Rules {
    parent: Option<Arc<Rules>>,
    files: Arc<RuleFiles>,
    /// Where paths relative to this directory start, in a real path.
    base: usize,
    pub digest: u64,
    compiled: [OnceLock<Result<Gitignore, ignore::Error>>; SOURCES],
}

impl Rules {
    pub fn push(
        parent: Option<Arc<Self>>,
        directory: &Path,
        files: Arc<RuleFiles>,
    ) -> Option<Arc<Self>> {
        if !files.is_repository && files.texts.iter().all(Vec::is_empty) {
            return parent;
        }
        let base = directory.as_os_str().len() + usize::from(directory.parent().is_some());
        let above = parent.as_ref().map_or(0, |parent| parent.digest);
        let digest = xxh3_64_with_seed(
            [files.digest, base as u64]
                .map(u64::to_le_bytes)
                .as_flattened(),
            above,
        );
        Some(Arc::new(Self {
            parent,
            files,
            base,
            digest,
            compiled: Default::default(),
        }))
    }

    /// The matchers in force, strongest first. As in ripgrep, any `.ignore` beats any `.gitignore`,
    /// and then the nearer file wins. Git's rules stop at the repository's root.
    pub fn matcher(&self) -> io::Result<RuleMatcher<'_>> {
        let mut matchers = Vec::new();
        for source in 0..SOURCES {
            for level in std::iter::successors(Some(self), |level| level.parent.as_deref()) {
                let text = &level.files.texts[source];
                if !text.is_empty() {
                    let compiled = level.compiled[source]
                        .get_or_init(|| compile(text))
                        .as_ref();
                    let unusable =
                        |error| io::Error::other(format!("its ignore rules are unusable: {error}"));
                    matchers.push((compiled.map_err(unusable)?, level.base));
                }
                if level.files.is_repository && source >= FIRST_GIT_SOURCE {
                    break;
                }
            }
        }
        Ok(RuleMatcher(matchers))
    }
}

fn compile(text: &[u8]) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    for line in String::from_utf8_lossy(text).lines() {
        // Git passes over a malformed line too.
        let _ = builder.add_line(None, line);
    }
    builder.build()
}

pub struct RuleMatcher<'a>(Vec<(&'a Gitignore, usize)>);

impl RuleMatcher<'_> {
    pub fn verdict(&self, real: &Path, is_directory: bool) -> Verdict {
        for (matcher, base) in &self.0 {
            // SAFETY: `base` follows a separator, and encoded bytes may be split beside ASCII.
            let relative = unsafe {
                OsStr::from_encoded_bytes_unchecked(&real.as_os_str().as_encoded_bytes()[*base..])
            };
            match matcher.matched(relative, is_directory) {
                ignore::Match::None => {}
                ignore::Match::Ignore(_) => return Verdict::Ignored,
                ignore::Match::Whitelist(_) => return Verdict::Whitelisted,
            }
        }
        Verdict::Unmentioned
    }
}
