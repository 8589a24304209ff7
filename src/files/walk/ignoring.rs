//! How a walk applies ignore rules: gathering them on its way down, and asking git's index about
//! the entries that git's rules would leave out.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{OpenDir, PendingDir, Walk};
use crate::cache::{self, FileList};
use crate::git::{IndexFile, TrackedPaths};
use crate::scope::{Ignored, is_version_control};
use crate::tree::{DirPath, Markers, RuleFiles, Rules, Verdict, Waiver};

/// Files that are there only so that git keeps their directory.
const PLACEHOLDERS: [&str; 3] = [".gitignore", ".gitkeep", ".keep"];

/// What the rules and the index make of an entry, and so of all that is below it.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Included,
    /// Git's rules exclude it, but it is tracked or holds something that is.
    TrackedOnly,
    Ignored,
}

#[derive(Clone, Copy)]
pub struct Judgement {
    pub standing: Standing,
    /// A rule with `!` matches it.
    pub is_whitelisted: bool,
}

/// The indexes that a walk has needed. Each is read once, by the first worker to ask.
#[derive(Default)]
pub struct Indexes(Mutex<HashMap<IndexFile, Arc<OnceLock<Arc<TrackedPaths>>>>>);

impl Indexes {
    pub fn add_to(&self, list: &mut FileList) {
        for (index, tracked) in &*self.0.lock() {
            if let Some(tracked) = tracked.get() {
                list.add_index(index.clone(), tracked);
            }
        }
    }
}

impl<'a> Walk<'_, 'a> {
    /// A walk that disregards the rules still reads them under a watch, to leave ignored directories
    /// unwatched.
    fn reads_rules(&self) -> bool {
        let session = self.traversal.session;
        self.applies_rules() || session.is_some_and(|session| session.is_watching())
    }

    pub(super) fn applies_rules(&self) -> bool {
        self.visibility.ignored != Ignored::Disregard
    }

    /// Gives a directory that a walk starts at the rules of all that are above it.
    pub(super) fn inherit_rules(&self, at: &mut PendingDir<'a>) {
        if !self.reads_rules() {
            return;
        }
        let (real, root) = (at.path.real(), &at.path.root.real);
        let way: Vec<_> = real.ancestors().collect();
        for (child, ancestor) in way.iter().zip(&way[1..]).rev() {
            let files = RuleFiles::read(ancestor, Markers::probe(ancestor));
            self.push_rules(at, ancestor, Arc::new(files));
            // The rest is for a walk that starts below its root. It meets any error again, and reports it.
            let Some(rules) = at.rules.as_mut().filter(|_| ancestor.starts_with(root)) else {
                continue;
            };
            if ancestor == root
                && let Ok(waivers) = cache::root_waivers(rules, root, self.traversal.session)
            {
                *rules = Waiver::apply_all(&waivers.of_root, rules.clone());
            }
            let verdict = rules.matcher().map(|matcher| matcher.verdict(child, true));
            if verdict.is_ok_and(Verdict::is_ignored) {
                at.standing = Standing::TrackedOnly;
            }
        }
    }

    /// Adds the directory's own rules to those from above, and works out its verdicts.
    pub(super) fn read_rules(&self, directory: &mut OpenDir<'a>) -> io::Result<()> {
        let OpenDir { at, state, .. } = directory;
        if !self.reads_rules() || at.standing == Standing::Ignored {
            return Ok(());
        }
        if let Some(files) = state.rule_files(&at.path, at.cached.as_ref()) {
            let real = at.path.real();
            if files.escape_watch {
                let markers = state.listing().markers;
                self.recorder
                    .record(|list| list.add_unwatched_rules(real.clone(), markers, &files));
            }
            self.push_rules(at, &real, files);
        }
        match self.find_verdicts(directory) {
            Err(_) if !self.applies_rules() => Ok(()),
            outcome => outcome,
        }
    }

    fn push_rules(&self, at: &mut PendingDir<'a>, directory: &Path, mut files: Arc<RuleFiles>) {
        for (path, error) in &files.problems {
            self.report_unread(path, error, &at.path);
        }
        if let Some(own) = &files.repository {
            let outer = at.rules.as_ref().and_then(|rules| rules.repository());
            // A stray `.git`, such as that of a copied submodule, does not stop a real repository's rules.
            if !own.has_head && outer.is_some_and(|(outer, _)| outer.has_head) {
                files = Arc::new(files.without_repository());
            } else {
                at.standing = Standing::Included;
            }
        }
        at.rules = Rules::push(at.rules.take(), directory, files);
    }

    fn find_verdicts(&self, directory: &mut OpenDir<'a>) -> io::Result<()> {
        let Some(rules) = directory.at.rules.take() else {
            return Ok(());
        };
        let path = &directory.at.path;
        if !path.relative.is_empty() {
            return directory.set_rules(rules);
        }
        let waivers = cache::root_waivers(&rules, &path.root.real, self.traversal.session)?;
        let rules = Waiver::apply_all(&waivers.of_root, rules);
        directory.set_rules(rules.clone())?;
        if !waivers.of_contents.is_empty() && self.has_nothing_left(directory) {
            directory.set_rules(Waiver::apply_all(&waivers.of_contents, rules))?;
        }
        Ok(())
    }

    fn has_nothing_left(&self, directory: &OpenDir<'a>) -> bool {
        let mut judge = self.judge(directory);
        let mut names = directory.state.listing().names().enumerate();
        names.all(|(index, name)| {
            PLACEHOLDERS.iter().any(|placeholder| name == *placeholder)
                || judge.entry(index).standing == Standing::Ignored
        })
    }

    pub(super) fn judge<'j>(&'j self, directory: &'j OpenDir<'a>) -> EntryJudge<'j, 'a> {
        EntryJudge {
            walk: self,
            directory,
            lookup: None,
        }
    }

    fn tracked_paths(&self, index: &IndexFile, directory: &DirPath) -> Arc<TrackedPaths> {
        let place = self
            .indexes
            .0
            .lock()
            .entry(index.clone())
            .or_default()
            .clone();
        let read = || {
            cache::tracked_paths(index, self.traversal.session).unwrap_or_else(|error| {
                self.report_unread(&index.path, &error, directory);
                Arc::default()
            })
        };
        place.get_or_init(read).clone()
    }

    fn report_unread(&self, path: &Path, error: &io::Error, directory: &DirPath) {
        self.recorder.abandon();
        if !self.applies_rules() {
            return;
        }
        let is_searched = |inside: &Path| !inside.iter().any(is_version_control);
        let shown = match path.strip_prefix(&directory.root.real) {
            // The walk reports this one when it comes to search it.
            Ok(inside)
                if error.kind() == io::ErrorKind::PermissionDenied && is_searched(inside) =>
            {
                return;
            }
            Ok(inside) => directory.root.show(&inside.to_string_lossy()),
            Err(_) => "an outer ignore file".to_owned(),
        };
        self.traversal.fail(error, shown);
    }
}

impl OpenDir<'_> {
    fn set_rules(&mut self, rules: Arc<Rules>) -> io::Result<()> {
        self.verdicts = Some(self.state.verdicts(&rules, &self.at.path)?);
        self.at.rules = Some(rules);
        Ok(())
    }
}

/// Decides for the entries of one directory. It needs the index only once git's rules exclude one.
pub struct EntryJudge<'j, 'a> {
    walk: &'j Walk<'j, 'a>,
    directory: &'j OpenDir<'a>,
    lookup: Option<IndexLookup>,
}

struct IndexLookup {
    tracked: Arc<TrackedPaths>,
    /// The directory's path from the top of its repository, then an entry's name.
    path: Vec<u8>,
    directory_len: usize,
}

impl EntryJudge<'_, '_> {
    #[inline]
    pub fn entry(&mut self, index: usize) -> Judgement {
        let OpenDir { at, verdicts, .. } = self.directory;
        let verdict = verdicts
            .as_ref()
            .map_or(Verdict::Unmentioned, |verdicts| verdicts[index]);
        let standing = match (verdict, at.standing) {
            (Verdict::Unmentioned | Verdict::Whitelisted, Standing::Included) => Standing::Included,
            (Verdict::Ignored, _) | (_, Standing::Ignored) => Standing::Ignored,
            _ if self.is_tracked(index) => Standing::TrackedOnly,
            _ => Standing::Ignored,
        };
        Judgement {
            standing,
            is_whitelisted: verdict == Verdict::Whitelisted,
        }
    }

    fn is_tracked(&mut self, index: usize) -> bool {
        let OpenDir { at, state, .. } = self.directory;
        let Some((repository, top)) = at.rules.as_ref().and_then(|rules| rules.repository()) else {
            return false;
        };
        let lookup = self.lookup.get_or_insert_with(|| {
            let real = at.path.real().join("");
            let path = real.as_os_str().as_encoded_bytes()[top..].to_vec();
            IndexLookup {
                tracked: self.walk.tracked_paths(&repository.index, &at.path),
                directory_len: path.len(),
                path,
            }
        });
        let listing = state.listing();
        let name = listing.name(&listing.entries[index]);
        lookup.path.truncate(lookup.directory_len);
        lookup.path.extend_from_slice(name.as_encoded_bytes());
        lookup.tracked.contains(&lookup.path)
    }
}
