//! What becomes of each entry of a directory: left out, visited or descended into.

use std::ffi::OsStr;
use std::ops::Range;

use super::ignoring::{Judgement, Standing};
use super::{OpenDir, PendingDir, Walk};
use crate::cache::CachedDir;
use crate::files::{FileEntry, Visitor, WalkStats};
use crate::platform::EntryKind;
use crate::scope::{Ignored, Root};
use crate::tree::DirPath;

impl<'a> Walk<'_, 'a> {
    pub(super) fn visit_batch<'s>(
        &'s self,
        tasks: &rayon::Scope<'s>,
        directory: &OpenDir<'a>,
        batch: Range<usize>,
        visitor: &'s impl Visitor,
    ) {
        let OpenDir { at, state, .. } = directory;
        let listing = state.listing();
        let other_roots = self.roots_inside(&at.path);
        let way_from = |root: &'a Root| {
            let to_own_root = at.path.root.real.strip_prefix(&root.real).ok()?;
            Some((root.shown.as_str(), to_own_root.join(&at.path.relative)))
        };
        let mut filter = self
            .scope
            .filter
            .within(self.scope.roots.iter().filter_map(way_from));
        let mut judge = self.judge(directory);
        let is_recording = self.recorder.is_active();
        let mut stats = WalkStats::default();
        let mut visited = Vec::new();
        let mut excluded = Vec::new();

        for index in batch.take_while(|_| !self.traversal.is_over(visitor)) {
            let entry = &listing.entries[index];
            let name = listing.name(entry);
            if other_roots.contains(&name) || self.scope.leaves_out(|| at.path.child(name).real()) {
                continue;
            }
            if entry.kind != EntryKind::File && visitor.wants_other_entries() {
                let judgement = judge.entry(index);
                if !self.excludes(entry.is_hidden, judgement) {
                    let other = FileEntry {
                        is_ignored: self.counts_as_ignored(judgement),
                        ..FileEntry::listed(&at.path, state, index, None)
                    };
                    visitor.other_entry(&other, entry.kind, filter.admits(name, false));
                }
            }
            let is_directory = entry.kind == EntryKind::Directory;
            let is_selected = if self.is_inverted {
                is_directory || !filter.admits_with_ancestors(name)
            } else {
                filter.admits(name, is_directory)
            };
            if !is_selected {
                stats.filtered += 1;
                continue;
            }

            let judgement = judge.entry(index);
            let is_ignored = self.counts_as_ignored(judgement);
            if self.excludes(entry.is_hidden, judgement) {
                let count = if is_ignored {
                    &mut stats.skipped.ignored
                } else {
                    &mut stats.skipped.hidden
                };
                *count += 1;
                self.traversal
                    .note_excluded(&at.path, listing, index, is_ignored);
                if is_recording {
                    excluded.push((index, is_ignored));
                }
                continue;
            }
            match entry.kind {
                EntryKind::Symlink => stats.skipped.symlink += 1,
                EntryKind::Special => stats.skipped.special += 1,
                EntryKind::File => {
                    let file = FileEntry::listed(&at.path, state, index, self.traversal.session);
                    self.traversal
                        .visit(&FileEntry { is_ignored, ..file }, visitor, &mut stats);
                    if is_recording {
                        visited.push(index);
                    }
                }
                EntryKind::Directory => {
                    let below = directory.child(name, judgement.standing);
                    tasks.spawn(move |tasks| self.descend(tasks, below, visitor));
                }
            }
        }
        self.recorder.record(|list| {
            list.add(
                at.path.relative.clone(),
                state,
                &visited,
                excluded,
                stats.skipped,
            )
        });
        self.traversal.add(stats);
    }

    /// As in ripgrep, a rule that brings an entry back with `!` also brings back a hidden one.
    fn excludes(&self, is_hidden: bool, judgement: Judgement) -> bool {
        let is_brought_back = judgement.is_whitelisted && self.applies_rules();
        (judgement.standing == Standing::Ignored && self.visibility.ignored == Ignored::Skip)
            || (is_hidden && self.visibility.skips_hidden && !is_brought_back)
    }

    fn counts_as_ignored(&self, judgement: Judgement) -> bool {
        judgement.standing == Standing::Ignored && self.applies_rules()
    }

    /// The directory's entries that are roots themselves. Each is walked from there, not from here.
    fn roots_inside(&self, directory: &DirPath) -> Vec<&'a OsStr> {
        if self.scope.roots.len() == 1 {
            return Vec::new();
        }
        let real = directory.real();
        let inside = self
            .scope
            .roots
            .iter()
            .filter(|root| root.real.parent() == Some(&real));
        inside.filter_map(|root| root.real.file_name()).collect()
    }
}

impl<'a> OpenDir<'a> {
    fn child(&self, name: &OsStr, standing: Standing) -> PendingDir<'a> {
        let cached = self
            .at
            .cached
            .as_ref()
            .and_then(|cached| cached.child(name));
        PendingDir {
            path: self.at.path.child(name),
            cached: match standing {
                Standing::Ignored => cached.map(CachedDir::unwatched),
                Standing::Included | Standing::TrackedOnly => cached,
            },
            rules: self.at.rules.clone(),
            parent: Some(self.state.as_parent()),
            standing,
            depth: self.at.depth + 1,
        }
    }
}
