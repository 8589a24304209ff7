//! A directory as a short tree: counts for its parts, and the files to start from.

use std::collections::{BTreeSet, HashMap};

use super::roll_up::DirCounts;
use super::words::{self, counted};
use crate::files::WalkStats;
use crate::word_list::is_in_any_case;

const ROWS: usize = 25;
/// A directory with no more files than this has them all named.
const ALL_NAMED: usize = 60;
const NAMED_AT_TOP: usize = 30;
const NAMED_BELOW: usize = 3;
const MAX_KEPT_FILES: usize = 2000;
const MAX_EXTENSIONS: usize = 500;
/// What says what a directory is, how it is built, or where its code begins.
const KEY_NAMES: &str = "package.json cargo.toml go.mod pyproject.toml setup.py pom.xml build.gradle build.gradle.kts makefile cmakelists.txt meson.build gemfile composer.json package.swift mix.exs pubspec.yaml dockerfile __init__.py __main__.py mod.rs lib.rs doc.go";
const KEY_STEMS: &str = "readme agents claude architecture contributing main index app cli";

/// Paths are from the directory.
#[derive(Default)]
pub struct DirectoryView {
    counts: DirCounts,
    extensions: HashMap<String, usize>,
    /// Those with the best claim to be named.
    files: BTreeSet<NamedFile>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NamedFile {
    is_minor: bool,
    depth: usize,
    is_not_key: bool,
    is_hidden: bool,
    path: String,
}

impl DirectoryView {
    pub fn add(&mut self, path: &str) {
        self.counts.add(path, 1);
        let name = path.rsplit('/').next().unwrap_or(path);
        if let Some((_, extension)) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()) {
            self.count_extension(extension, 1);
        }
        let depth = path.matches('/').count();
        let is_minor = depth > 0 && !is_key(name);
        if !is_minor || self.files.len() <= ALL_NAMED {
            self.keep(NamedFile {
                is_minor,
                depth,
                is_not_key: !is_key(name),
                is_hidden: name.starts_with('.'),
                path: path.to_owned(),
            });
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.counts.merge(other.counts);
        for (extension, count) in other.extensions {
            self.count_extension(&extension, count);
        }
        for file in other.files {
            self.keep(file);
        }
        self
    }

    fn count_extension(&mut self, extension: &str, count: usize) {
        if let Some(known) = self.extensions.get_mut(extension) {
            *known += count;
        } else if self.extensions.len() < MAX_EXTENSIONS {
            self.extensions.insert(extension.to_owned(), count);
        }
    }

    fn keep(&mut self, file: NamedFile) {
        self.files.insert(file);
        if self.files.len() > MAX_KEPT_FILES {
            self.files.pop_last();
        }
    }

    pub fn describe(&self, stats: &WalkStats) -> String {
        let mut extensions: Vec<_> = self.extensions.iter().collect();
        extensions.sort_by_key(|&(extension, count)| (std::cmp::Reverse(count), extension));
        let commonest = extensions
            .iter()
            .take(4)
            .map(|(extension, count)| format!(", {count} .{}", words::path(extension)));
        let total = self.counts.total();
        let mut lines = vec![
            format!(
                "{}{}{}",
                counted(total, "file"),
                commonest.collect::<String>(),
                words::skipped(stats.skipped)
            ),
            words::problems(stats),
        ];

        let names_all = total <= ALL_NAMED;
        let mut rows = self.counts.rows(if names_all {
            ALL_NAMED * ALL_NAMED
        } else {
            ROWS
        });
        let more = rows.len().saturating_sub(ALL_NAMED);
        if more > 0 {
            rows.sort_by_key(|row| (!row.path.is_empty(), std::cmp::Reverse(row.count)));
            rows.truncate(ALL_NAMED);
            rows.sort_by_key(|row| row.path);
        }
        for row in &rows {
            let inside = self
                .files
                .iter()
                .filter(|file| names_all || !file.is_minor)
                .filter_map(|file| file.path.strip_prefix(row.path));
            let names = inside
                .filter(|name| !name.contains('/'))
                .map(|name| words::path(name).into_owned());
            let names = match row.path {
                _ if names_all => names.collect::<Vec<_>>().join(", "),
                "" => words::first_of(names, NAMED_AT_TOP, row.count),
                _ => {
                    let mut key: Vec<_> = names.take(NAMED_BELOW).collect();
                    if (1..row.count).contains(&key.len()) {
                        key.push("…".to_owned());
                    }
                    key.join(", ")
                }
            };
            let path = words::path(if row.path.is_empty() { "./" } else { row.path });
            lines.push(
                format!("{path} ({}) {names}", row.count)
                    .trim_end()
                    .to_owned(),
            );
        }
        if more > 0 {
            lines.push(format!("And {more} smaller directories."));
        }
        super::assemble(lines.iter().map(String::as_str))
    }
}

fn is_key(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);

    is_in_any_case(KEY_NAMES, name)
        || (is_in_any_case(KEY_STEMS, stem) && name.matches('.').count() <= 1)
}
