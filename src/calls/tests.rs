//! Each test here fails if one of the cache's fast paths is not taken. None could be seen in a result.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use tempfile::TempDir;

use crate::api::CacheMode;
use crate::cache::freshness::{is_settled, set_settle_time};
use crate::cache::{
    Backlog, BlockFilter, Cache, CachePolicy, DirState, Lookup, Session, tracked_paths,
};
use crate::control::Control;
use crate::files::{FileSource, Traversal, WalkStats, visit_scope};
use crate::git::Repository;
use crate::pattern::{Flags, Pattern};
use crate::platform;
use crate::scan::{self, PatternSpec, Scan, ScanPlan};
use crate::scope::{AllowedRoots, Scope, ScopeSpec};
use crate::text::Charset;
use crate::tree::{DirPath, RuleFiles, Rules};

const HAY_LINES: usize = 50_000;

/// A small tree, and a cache of its own that has indexed all of it.
struct WarmTree {
    scope: Scope,
    cache: Arc<Cache>,
    mode: CacheMode,
    directory: TempDir,
}

impl WarmTree {
    fn new(mode: CacheMode) -> Self {
        // The system's temporary directory may be in memory, where nothing is cached.
        let directory =
            TempDir::new_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
        let root = directory.path();
        let long = "some hay\n".repeat(HAY_LINES) + "needle\n";
        fs::create_dir_all(root.join(".git")).unwrap();
        fs::create_dir_all(root.join("sub")).unwrap();
        let files = [
            ("sub/.gitignore", "*.log\n"),
            ("sub/a.log", ""),
            ("hay", "hay\n"),
            ("binary", "\0"),
            ("long", &long),
        ];
        set_settle_time(20);
        for (name, text) in files {
            fs::write(root.join(name), text).unwrap();
        }
        for (name, _) in files {
            wait_until_settled(&root.join(name));
        }
        let allowed = AllowedRoots::new(root.to_str(), [], None).unwrap();
        let scope = Scope::new(&ScopeSpec::default(), &allowed).unwrap();
        let tree = Self {
            scope,
            cache: Arc::default(),
            mode,
            directory,
        };
        tree.search("absent");
        Backlog::of(tree.cache.clone()).work_through(|| false, |file| scan::index(file, || false));
        // With a watch, this one leaves a list.
        tree.search("absent");
        tree
    }

    fn session(&self) -> Session {
        self.cache
            .session(CachePolicy {
                mode: self.mode,
                max_bytes: 1 << 30,
                prepared: None,
            })
            .unwrap()
    }

    fn search(&self, pattern: &str) -> (FileSource, WalkStats) {
        let (session, control) = (self.session(), Control::default());
        let pattern = Pattern::compile(pattern, Flags::default()).unwrap();
        let spec = PatternSpec {
            pattern: &pattern,
            always: false,
            retention: None,
        };
        let scan = Scan::new(
            &ScanPlan {
                patterns: vec![spec],
                conditions: Vec::new(),
                stop_after: None,
                charset: Charset::default(),
            },
            Some(&session),
            &control,
        );
        let traversal = Traversal::new(Some(&session), &control);
        (
            visit_scope(&self.scope, &traversal, &scan),
            traversal.finish().0,
        )
    }

    /// What a search for "needle" would read of a file in the root, and whether that takes a stamp.
    fn lookup(&self, name: &str) -> (Lookup, bool) {
        let session = self.session();
        let root = DirPath::of_root(&self.scope.roots[0]);
        let state = DirState::load(&root, session.directory(&root.real()).as_ref(), None).unwrap();
        let index = state
            .listing()
            .names()
            .position(|listed| listed == name)
            .unwrap();
        let filter = BlockFilter::new(
            &Pattern::compile("needle", Flags::default()).unwrap(),
            session.signatures(),
        );
        let mut is_stamped = false;
        let lookup = state
            .file(index, &session)
            .unwrap()
            .lookup([&filter].into_iter(), || {
                is_stamped = true;
                root.open()?.stamp_of(name.as_ref())
            });
        (lookup, is_stamped)
    }

    /// Loads `sub` as a walk would, and hands `inspect` its path, state and rules.
    fn in_sub<T>(&self, inspect: impl FnOnce(&DirPath, DirState, Arc<RuleFiles>) -> T) -> T {
        let session = self.session();
        let root = DirPath::of_root(&self.scope.roots[0]);
        let cached_root = session.directory(&root.real()).unwrap();
        let parent = DirState::load(&root, Some(&cached_root), None)
            .unwrap()
            .as_parent();
        let (path, cached) = (
            root.child("sub".as_ref()),
            cached_root.child("sub".as_ref()),
        );
        let state = DirState::load(&path, cached.as_ref(), Some(parent)).unwrap();
        let rule_files = state.rule_files(&path, cached.as_ref()).unwrap();
        inspect(&path, state, rule_files)
    }
}

fn wait_until_settled(path: &Path) {
    let file = File::open(path).unwrap();
    file.sync_all().unwrap();
    while !is_settled(&platform::stamp(&file).unwrap(), SystemTime::now()) {
        std::thread::yield_now();
    }
}

#[test]
fn files_are_ruled_out_by_signature_and_stamp() {
    let tree = WarmTree::new(CacheMode::Verify);
    assert!(matches!(tree.lookup("hay"), (Lookup::RuledOut, true)));
    assert!(matches!(tree.lookup("binary"), (Lookup::Binary, true)));
    let (source, stats) = tree.search("needle");
    assert_eq!(
        (source, stats.searched, stats.ruled_out),
        (FileSource::Walk, 3, 2)
    );
}

#[test]
fn only_the_blocks_that_may_match_are_read() {
    let (Lookup::Part(part), false) = WarmTree::new(CacheMode::Verify).lookup("long") else {
        panic!("the file would be read whole, or stamped twice")
    };
    let [(_, lines_before)] = part.candidates[..] else {
        panic!("{:?}", part.candidates)
    };
    assert!(lines_before > HAY_LINES * 9 / 10 && part.unindexed.is_none());
}

#[test]
fn a_listing_and_its_verdicts_are_reused() {
    let tree = WarmTree::new(CacheMode::Verify);
    let load = || {
        tree.in_sub(|path, state, files| {
            let rules = Rules::push(None, &path.real(), files).unwrap();
            (state.verdicts(&rules, path).unwrap(), state)
        })
    };
    let (first, second) = (load(), load());
    assert!(std::ptr::eq(first.1.listing(), second.1.listing()));
    assert!(Arc::ptr_eq(&first.0, &second.0));
}

#[test]
fn an_index_is_read_again_only_when_its_stamp_moves() {
    let tree = WarmTree::new(CacheMode::Verify);
    let index = Repository::open(&tree.scope.roots[0].real, &mut Vec::new()).index;
    let write = || {
        // A header that counts no entries, and a checksum.
        fs::write(&index.path, [&b"DIRC\0\0\0\x02"[..], &[0; 24]].concat()).unwrap();
        wait_until_settled(&index.path);
    };
    let read = || tracked_paths(&index, Some(&tree.session())).unwrap();
    write();
    let first = read();
    assert!(Arc::ptr_eq(&first, &read()));
    write();
    assert!(!Arc::ptr_eq(&first, &read()));
}

#[cfg(target_os = "linux")]
mod watched {
    use super::*;

    #[test]
    fn a_file_needs_no_stamp_until_its_directory_has_an_event() {
        let tree = WarmTree::new(CacheMode::Watch);
        assert!(matches!(tree.lookup("hay"), (Lookup::RuledOut, false)));
        fs::write(tree.directory.path().join("new"), "").unwrap();
        assert!(matches!(tree.lookup("hay"), (Lookup::RuledOut, true)));
    }

    #[test]
    fn a_directory_is_not_opened_and_its_rules_are_not_read() {
        let tree = WarmTree::new(CacheMode::Watch);
        let load = || tree.in_sub(|path, _, files| (path.is_open(), files));
        let (first, second) = (load(), load());
        assert!(!first.0 && Arc::ptr_eq(&first.1, &second.1));
    }

    #[test]
    fn a_still_tree_is_searched_through_its_list_until_an_event() {
        let tree = WarmTree::new(CacheMode::Watch);
        let (source, stats) = tree.search("needle");
        assert_eq!(
            (source, stats.ruled_out, stats.skipped.ignored),
            (FileSource::CachedList, 2, 1)
        );
        fs::write(tree.directory.path().join("sub/new"), "").unwrap();
        let sources = [(); 3].map(|()| tree.search("needle").0);
        assert_eq!(
            sources,
            [FileSource::Walk, FileSource::Walk, FileSource::CachedList]
        );
    }
}
