//! The reply of `glob`.

use std::cmp::Ordering;

use rayon::slice::ParallelSliceMut;

use super::roll_up::DirCounts;
use super::words::{self, counted};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, spill_rows};
use crate::api::GlobResult;
use crate::files::WalkStats;
use crate::matches::NamedPaths;
use crate::request::GlobRequest;

/// Set aside for the lines around the list.
const FRAME_BYTES: usize = 5000;
const MAX_SPILLED: usize = 200_000;
/// Beside files of the project, more ignored files than this are only counted.
const LISTED_IGNORED: usize = 5;

pub struct ListedFile {
    pub path: String,
    pub modified: i64,
    pub is_ignored: bool,
}

impl ListedFile {
    /// Files that are not ignored come first, and then the newest.
    fn by_claim(&self, other: &Self) -> Ordering {
        (self.is_ignored, other.modified, &self.path).cmp(&(
            other.is_ignored,
            self.modified,
            &other.path,
        ))
    }

    fn by_age(&self, other: &Self) -> Ordering {
        (self.modified, &self.path).cmp(&(other.modified, &other.path))
    }
}

/// What a glob matched. Everything is counted, but only as much is kept as a reply can use.
#[derive(Default)]
pub struct GlobMatches {
    files: Vec<ListedFile>,
    in_project: DirCounts,
    ignored: DirCounts,
    directories: NamedPaths,
    /// Links to directories, which a walk does not follow.
    pub links: NamedPaths,
}

impl GlobMatches {
    pub fn add_file(&mut self, file: ListedFile, request: &GlobRequest) {
        let counts = if file.is_ignored {
            &mut self.ignored
        } else {
            &mut self.in_project
        };
        counts.add(&file.path, 1);
        self.files.push(file);
        if self.files.len() > 2 * files_wanted(request) {
            self.keep_best(files_wanted(request));
        }
    }

    pub fn add_directory(&mut self, path: String) {
        self.directories.add(path + "/");
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.in_project.merge(other.in_project);
        self.ignored.merge(other.ignored);
        self.directories.merge(other.directories);
        self.links.merge(other.links);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.directories.count == 0
    }

    /// Drops all but the `count` files that have the best claim, in no particular order.
    fn keep_best(&mut self, count: usize) {
        if self.files.len() > count {
            self.files
                .select_nth_unstable_by(count, ListedFile::by_claim);
            self.files.truncate(count);
        }
    }
}

fn files_wanted(request: &GlobRequest) -> usize {
    if request.spill {
        request.limit.max(MAX_SPILLED)
    } else {
        request.limit
    }
}

/// `statements` say how the glob or the path was repaired.
pub fn glob_reply(
    mut matches: GlobMatches,
    stats: &WalkStats,
    statements: &[String],
    request: &GlobRequest,
) -> GlobResult {
    let total = matches.in_project.total() + matches.ignored.total();
    matches.keep_best(files_wanted(request));
    if matches.files.len() > request.limit {
        matches
            .files
            .select_nth_unstable_by(request.limit, ListedFile::by_claim);
    }
    let chosen = request.limit.min(total);
    matches.files[..chosen].sort_unstable_by(ListedFile::by_claim);
    let (body, shown) = match total {
        0 => (describe_miss(&matches, stats, request), 0),
        _ => describe_files(&matches, &matches.files[..chosen]),
    };
    matches.files[..chosen].sort_unstable_by(ListedFile::by_age);
    let paths: Vec<_> = matches.files[..chosen]
        .iter()
        .map(|file| file.path.clone())
        .collect();

    let (spill_path, spilled) = if shown < total && request.spill {
        matches.files.par_sort_unstable_by(ListedFile::by_age);
        let rows = matches
            .files
            .iter()
            .take(MAX_SPILLED)
            .map(|file| words::path(&file.path));
        spill_rows(rows, shown, total.min(MAX_SPILLED), total)
    } else {
        (None, String::new())
    };
    let (heading, rows) = body.split_once('\n').unwrap_or((&body, ""));
    let notes = [words::problems(stats), caller_notes(&request.notes)];
    let text = assemble([
        &statements.join("\n"),
        heading,
        &notes[0],
        &notes[1],
        rows,
        &spilled,
    ]);
    GlobResult {
        text,
        complete: paths.len() == total,
        paths,
        total_files: total,
        unread: stats.unread(),
        spill_path,
    }
}

fn describe_miss(matches: &GlobMatches, stats: &WalkStats, request: &GlobRequest) -> String {
    if matches.directories.count > 0 {
        return format!(
            "No files match, but these do.\n{}",
            describe_directories(&matches.directories)
        );
    }
    let mut text = format!("No files match{}.", words::skipped(stats.skipped));
    if !request.assist && request.scope.globs.iter().any(|glob| glob.contains('/')) {
        text += " A glob without / matches a name at any depth.";
    }
    if matches.links.count > 0 {
        let links = matches
            .links
            .first
            .iter()
            .map(|path| words::path(path).into_owned());
        text += &format!(
            " Links to directories were not followed: {}. Name one as path.",
            words::some_of(links, matches.links.count)
        );
    }
    text
}

fn describe_directories(directories: &NamedPaths) -> String {
    let names = directories
        .first
        .iter()
        .map(|path| words::path(path).into_owned());
    format!(
        "Directories: {}",
        words::first_of(names, NamedPaths::MAX_NAMED, directories.count)
    )
}

/// `chosen` is in order of claim. Returns the heading and the rows, and how many files those name.
fn describe_files(matches: &GlobMatches, chosen: &[ListedFile]) -> (String, usize) {
    let (in_project, ignored) = (matches.in_project.total(), matches.ignored.total());
    let lists_ignored =
        in_project == 0 || (ignored <= LISTED_IGNORED && in_project + ignored == chosen.len());
    let mut bytes = FRAME_BYTES;
    let fits = |file: &&ListedFile| {
        bytes += words::path(&file.path).len() + " (ignored)\n".len();
        bytes <= MAX_TEXT_BYTES && (lists_ignored || !file.is_ignored)
    };
    let mut shown: Vec<_> = chosen.iter().take_while(fits).collect();
    shown.sort_unstable_by(|left, right| {
        left.is_ignored
            .cmp(&right.is_ignored)
            .then(left.by_age(right))
    });

    let (listed, all_ignored) = if in_project == 0 {
        (&matches.ignored, ", all ignored")
    } else {
        (&matches.in_project, "")
    };
    let files = counted(in_project + ignored, "file");
    let mut lines = if shown.len() < listed.total() {
        vec![format!(
            "{files}{all_ignored}: {}. The newest {}, oldest first:",
            listed.describe(12),
            shown.len()
        )]
    } else {
        vec![format!("{files}{all_ignored}, oldest first.")]
    };
    for file in &shown {
        let mark = if file.is_ignored && in_project > 0 {
            " (ignored)"
        } else {
            ""
        };
        lines.push(format!("{}{mark}", words::path(&file.path)));
    }
    if ignored > 0 && !lists_ignored {
        lines.push(format!(
            "And {ignored} ignored: {}.",
            matches.ignored.describe(8)
        ));
    }
    // The directories that `**/*` matches are no news beside their files.
    if matches
        .directories
        .first
        .iter()
        .all(|path| !matches.in_project.has_any_under(path))
        && matches.directories.count > 0
    {
        lines.push(describe_directories(&matches.directories));
    }
    (lines.join("\n"), shown.len())
}
