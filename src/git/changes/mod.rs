//! How working trees differ from a commit. Git itself is asked, so that line endings, attributes,
//! sparse checkouts and every format of its stores mean what they mean to it.

mod base;
mod output;
mod program;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::repository::GitDirs;
use crate::api::ChangeStatus;
use crate::control::Control;
use crate::error::{Code, Result};
pub use base::{HEAD, check_revision};
use output::{RelativeChanges, WorkingFiles};
use program::Git;

const MAX_CHANGES: usize = 200_000;
/// Git's exit status for an unknown option.
const BAD_USAGE: i32 = 129;
const MAX_OLD_TEXT_BYTES: u64 = 32 << 20;

/// Lines that were replaced, counted from 1. Either range may be empty.
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub struct Change {
    pub status: ChangeStatus,
    /// The real path that a renamed file had.
    pub from: Option<PathBuf>,
    /// In order. An untracked or binary file has none.
    pub hunks: Vec<Hunk>,
    pub is_submodule: bool,
    old_object: Option<String>,
    /// Of the working tree that it is in.
    top: Option<Arc<Path>>,
}

#[derive(Default)]
pub struct Changes {
    /// As the call named it.
    pub revision: String,
    /// By real path.
    pub files: BTreeMap<PathBuf, Change>,
    /// The commit that each repository of the call's paths was compared with, unless that was `HEAD`.
    pub bases: Vec<String>,
    /// Working trees whose comparison was coarser than it should be, each with how.
    pub caveats: Vec<(PathBuf, &'static str)>,
}

impl Change {
    fn new(status: ChangeStatus) -> Self {
        Self {
            status,
            from: None,
            hunks: Vec::new(),
            is_submodule: false,
            old_object: None,
            top: None,
        }
    }

    /// The lines of the working file that the base does not have, in order.
    pub fn new_lines(&self) -> Vec<Range<usize>> {
        if self.status == ChangeStatus::Untracked {
            return Vec::from([const { 1..usize::MAX }]);
        }
        self.hunks.iter().map(|hunk| hunk.new.clone()).collect()
    }
}

impl Changes {
    /// The changes at or under `paths`, which are real, since the merge base with `revision`.
    pub fn since(revision: &str, paths: &[&Path], control: &Control) -> Result<Self> {
        let mut by_top = BTreeMap::<&Path, Vec<&Path>>::new();
        for path in paths {
            let top = path.ancestors().find(|top| is_top(top)).ok_or_else(|| {
                Code::InvalidRequest.because(format!(
                    "changed needs a git repository, and {path:?} is in none. Drop it, or name a path in one."
                ))
            })?;
            by_top.entry(top).or_default().push(path);
        }
        let mut changes = Self {
            revision: revision.to_owned(),
            ..Self::default()
        };
        for (top, paths) in by_top {
            let git = Git::new(top, control)?;
            // `HEAD` is its own merge base. If it is no commit, the longer way says why.
            if revision == HEAD
                && let Ok(found) = compare(&git, Some(HEAD), &paths)
            {
                changes.add(found)?;
                continue;
            }
            // The keys are asked for now only so that two runs of git overlap.
            let (base, _) = rayon::join(|| base::merge_base(&git, revision), || git.filter_keys());
            let base = base?;
            changes.add(compare(&git, base.as_deref(), &paths)?)?;
            changes.bases.extend(base);
        }
        Ok(changes)
    }

    fn add(&mut self, mut other: Self) -> Result<()> {
        self.files.append(&mut other.files);
        self.caveats.append(&mut other.caveats);
        if self.files.len() > MAX_CHANGES {
            return Err(Code::Failed.because(format!("Could not get the changes: {}.", too_many())));
        }
        Ok(())
    }

    fn insert(&mut self, top: &Arc<Path>, path: &Path, mut change: Change) {
        change.from = change.from.map(|from| top.join(from));
        change.top = Some(top.clone());
        let path = top.join(path);
        // A patch has a file that became a link, or the reverse, as deleted and then added.
        if change.status == ChangeStatus::Added && self.files.contains_key(&path) {
            change.status = ChangeStatus::Modified;
        }
        self.files.insert(path, change);
    }
}

/// What each file held in the base, where that is known and not too large.
pub fn old_texts(changes: &[&Change], control: &Control) -> Result<Vec<Option<Vec<u8>>>> {
    let mut texts = vec![None; changes.len()];
    let mut by_top = BTreeMap::<&Path, (Vec<usize>, String)>::new();
    for (place, change) in changes.iter().enumerate() {
        if let (Some(top), Some(object)) = (&change.top, &change.old_object) {
            let (places, objects) = by_top.entry(top).or_default();
            places.push(place);
            objects.extend([object, "\n"]);
        }
    }
    let room = MAX_OLD_TEXT_BYTES / by_top.len().max(1) as u64;
    for (top, (places, objects)) in by_top {
        let git = Git::new(top, control)?;
        let mut command = git.command();
        command.args(["cat-file", "--batch"]);
        let blobs = git.run(&mut command, objects.as_bytes(), |out| {
            output::blobs(out, room)
        })?;
        for (place, blob) in places.into_iter().zip(blobs.unwrap_or_default()) {
            texts[place] = blob;
        }
    }
    Ok(texts)
}

/// One working tree against `base`, or against nothing, with the repositories inside it.
fn compare(git: &Git, base: Option<&str>, paths: &[&Path]) -> Result<Changes> {
    let top: Arc<Path> = git.top.into();
    let inside = paths.iter().filter_map(|path| path.strip_prefix(&top).ok());
    let pathspecs: Vec<_> = inside.map(|path| Path::new(".").join(path)).collect();
    let mut changes = Changes::default();
    let (tracked, working) = rayon::join(
        || base.map(|base| tracked_changes(git, base, &pathspecs, &mut changes)),
        || working_files(git, &pathspecs, base.is_none()),
    );
    let working = working?;
    for (path, change) in tracked.transpose()?.unwrap_or_default() {
        changes.insert(&top, &path, change);
    }
    for path in &working.untracked {
        changes.insert(&top, path, Change::new(ChangeStatus::Untracked));
    }

    let submodules = working.submodules.iter().map(|path| {
        let path = top.join(path);
        let base = match changes.files.get(&path) {
            Some(change) if change.old_object.is_some() => change.old_object.clone(),
            Some(change) if change.status != ChangeStatus::Renamed => None,
            // It is at the commit that the base records.
            _ => Some(HEAD.to_owned()),
        };
        (path, base)
    });
    let new_repositories = working.new_repositories.iter();
    let nested: Vec<_> = submodules
        .chain(new_repositories.map(|path| (top.join(path), None)))
        .filter(|(path, _)| {
            is_top(path) && crate::platform::canonicalize(path).is_ok_and(|real| real == *path)
        })
        .filter(|(path, _)| *path != *top)
        .collect();
    let nested: Vec<_> = nested
        .par_iter()
        .map(|(path, base)| compare_nested(path, base.as_deref(), git.control))
        .collect();
    for inner in nested {
        changes.add(inner?)?;
    }
    Ok(changes)
}

fn compare_nested(top: &Path, base: Option<&str>, control: &Control) -> Result<Changes> {
    let git = Git::new(top, control)?;
    compare(&git, base, &[top]).or_else(|_| {
        let mut changes = compare(&git, None, &[top])?;
        let caveat =
            "could not be compared with its earlier commit, so all its files count as changed";
        changes.caveats.push((top.to_owned(), caveat));
        Ok(changes)
    })
}

/// `diff-index`, unlike `diff`, never refreshes the index. It is kept out of submodules, where
/// it would run `git status` under their own configuration.
fn tracked_changes(
    git: &Git,
    base: &str,
    pathspecs: &[PathBuf],
    changes: &mut Changes,
) -> Result<RelativeChanges> {
    let command = |options: &str| -> Result<_> {
        let mut command = git.command_without_filters()?;
        command
            .args([
                "diff-index",
                "--no-ext-diff",
                "--no-textconv",
                "--ignore-submodules=dirty",
            ])
            .args(options.split(' '))
            .args([base, "--"])
            .args(pathspecs);
        Ok(command)
    };
    let with_lines = "--patch --unified=0 --text --find-renames --no-prefix --full-index";
    if let Ok(found) = git.run(&mut command(with_lines)?, b"", output::patch)? {
        return Ok(found);
    }
    // A partial clone may lack the old texts, and they are not to be fetched.
    let names_only = "--name-status --no-renames -z";
    let found = git.run(&mut command(names_only)?, b"", output::statuses)??;
    let caveat = "lacks some earlier texts, so changed lines are unknown and a file that was only touched may count";
    changes.caveats.push((git.top.to_owned(), caveat));
    Ok(found)
}

fn working_files(git: &Git, pathspecs: &[PathBuf], is_all_new: bool) -> Result<WorkingFiles> {
    let list = |options: &[&str]| {
        let mut command = git.command();
        command
            .args([
                "ls-files",
                "-z",
                "-t",
                "--stage",
                "--others",
                "--exclude-standard",
            ])
            .args(options)
            .arg("--")
            .args(pathspecs);
        git.run(&mut command, b"", |out| {
            output::working_files(out, is_all_new)
        })
    };
    // This leaves a sparse index as it is, but git before 2.35 does not know the option.
    match list(&["--sparse"])? {
        Err(refusal) if refusal.status == Some(BAD_USAGE) => Ok(list(&[])??),
        listed => Ok(listed?),
    }
}

fn is_top(directory: &Path) -> bool {
    GitDirs::of(directory).has_head()
}

fn too_many() -> io::Error {
    io::Error::other("there are too many. Name a path, or a nearer revision")
}
