//! Where a repository keeps its files, and the settings that decide what it ignores.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::config::{Config, user_file};
use super::{IndexFile, Problems, Spelling};
use crate::platform::SmallFile;

#[derive(Clone, Hash)]
pub struct Repository {
    /// Without a `HEAD`, git takes the directory for an ordinary one.
    pub has_head: bool,
    pub index: IndexFile,
    /// `info/exclude`.
    pub own_excludes: PathBuf,
    /// `core.excludesFile`, or its default.
    pub user_excludes: Option<PathBuf>,
}

pub(super) struct GitDirs {
    /// Holds the index and `HEAD`.
    pub own: PathBuf,
    /// Holds what linked worktrees share. Elsewhere it is the same as `own`.
    pub common: PathBuf,
}

impl Repository {
    /// The repository whose working tree begins at `top`.
    pub fn open(top: &Path, problems: &mut Problems) -> Self {
        let directories = GitDirs::of(top);
        let config = Config::read(&directories, problems);
        let user_excludes = match config.path("core", "excludesfile") {
            Some(path) => path.map(|path| top.join(path)),
            None => user_file("ignore"),
        };
        Self {
            has_head: directories.has_head(),
            index: IndexFile {
                path: directories.own.join("index"),
                hash_bytes: config.hash_bytes,
                spelling: Spelling {
                    ignores_case: config.is_on("core", "ignorecase"),
                    precomposes: cfg!(target_os = "macos")
                        && config.is_on("core", "precomposeunicode"),
                },
            },
            own_excludes: directories.common.join("info/exclude"),
            user_excludes,
        }
    }
}

impl GitDirs {
    /// In a linked worktree or a submodule, `.git` is a file that points at the real directory.
    pub fn of(top: &Path) -> Self {
        let dot_git = top.join(".git");
        let pointed_at = dot_git.is_file().then(|| follow(top, ".git", "gitdir:"));
        match pointed_at.flatten() {
            Some(own) => Self {
                common: follow(&own, "commondir", "").unwrap_or_else(|| own.clone()),
                own,
            },
            None => Self {
                common: dot_git.clone(),
                own: dot_git,
            },
        }
    }

    pub fn has_head(&self) -> bool {
        self.own.join("HEAD").symlink_metadata().is_ok()
    }

    /// `None` if `HEAD` is detached.
    pub fn branch(&self) -> Option<Vec<u8>> {
        let head = SmallFile::read(&self.own.join("HEAD")).ok()??;
        let target = head.text.strip_prefix(b"ref:")?.trim();
        Some(target.strip_prefix(b"refs/heads/")?.to_vec())
    }
}

/// The path that `file` in `directory` holds after `prefix`.
fn follow(directory: &Path, file: &str, prefix: &str) -> Option<PathBuf> {
    let pointer = SmallFile::read(&directory.join(file)).ok()??;
    let target = pointer.text.strip_prefix(prefix.as_bytes())?.trim();
    Some(directory.join(target.to_path().ok()?))
}
