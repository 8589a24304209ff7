//! Counts by directory, told in a few directories that together cover all of them.

use std::collections::BTreeMap;

use super::words;

/// Past this many directories, a new one is counted under its top-level directory.
const MAX_DIRECTORIES: usize = 50_000;

#[derive(Default)]
pub struct DirCounts {
    /// What lies directly in each directory. A path ends in a slash, except that `cwd`'s is empty.
    direct: BTreeMap<String, usize>,
    total: usize,
}

/// A directory and its count. Unless `is_whole`, the count leaves out subdirectories that have their own row.
#[derive(Debug, PartialEq)]
pub struct DirRow<'a> {
    pub path: &'a str,
    pub count: usize,
    is_whole: bool,
}

impl DirCounts {
    pub fn add(&mut self, file: &str, count: usize) {
        let mut directory = file.rfind('/').map_or("", |slash| &file[..=slash]);
        self.total += count;
        if let Some(known) = self.direct.get_mut(directory) {
            *known += count;
            return;
        }
        if self.direct.len() >= MAX_DIRECTORIES {
            directory = directory.split_inclusive('/').next().unwrap_or_default();
        }
        *self.direct.entry(directory.to_owned()).or_default() += count;
    }

    pub fn merge(&mut self, other: Self) {
        for (directory, count) in other.direct {
            self.add(&directory, count);
        }
    }

    pub fn total(&self) -> usize {
        self.total
    }

    pub fn has_any_under(&self, directory: &str) -> bool {
        self.under(directory).next().is_some()
    }

    /// `src/ (40), docs/ (3)`, the largest first.
    pub fn describe(&self, max_rows: usize) -> String {
        let mut rows = self.rows(max_rows);
        rows.sort_by_key(|row| std::cmp::Reverse(row.count));
        let shown = rows.iter().map(|row| {
            format!(
                "{} ({})",
                words::path(if row.path.is_empty() { "./" } else { row.path }),
                row.count
            )
        });
        words::first_of(shown, max_rows, rows.len())
    }

    /// Splits the largest directory into its parts for as long as there are rows to spare. The first
    /// split is always made, so there may be more than `max_rows`. They come in path order.
    pub fn rows(&self, max_rows: usize) -> Vec<DirRow<'_>> {
        let mut rows = self.split(self.deepest_holding_all(""));
        loop {
            let whole = rows
                .iter()
                .enumerate()
                .filter(|(_, row)| row.is_whole && row.count * max_rows > self.total);
            let splits = whole.map(|(place, row)| (row.count, place, self.split(row.path)));
            let fitting = splits.filter(|(_, _, parts)| {
                parts.len() > 1 && rows.len() + parts.len() - 1 <= max_rows
            });
            match fitting.max_by_key(|&(count, ..)| count) {
                Some((_, place, parts)) => drop(rows.splice(place..=place, parts)),
                None => return rows,
            }
        }
    }

    fn under<'a>(&'a self, directory: &str) -> impl Iterator<Item = (&'a str, usize)> {
        let later = self.direct.range::<str, _>((
            std::ops::Bound::Included(directory),
            std::ops::Bound::Unbounded,
        ));
        later
            .map(|(path, &count)| (path.as_str(), count))
            .take_while(move |(path, _)| path.starts_with(directory))
    }

    fn deepest_holding_all<'a>(&'a self, directory: &'a str) -> &'a str {
        let mut paths = self.under(directory).map(|(path, _)| path);
        let Some(first) = paths.next() else {
            return directory;
        };
        let last = paths.last().unwrap_or(first);
        let shared = first
            .bytes()
            .zip(last.bytes())
            .take_while(|(left, right)| left == right)
            .count();
        memchr::memrchr(b'/', &first.as_bytes()[..shared]).map_or("", |slash| &first[..=slash])
    }

    /// One row for what lies directly in `directory`, and one for each of its subdirectories.
    fn split<'a>(&'a self, directory: &str) -> Vec<DirRow<'a>> {
        let mut rows: Vec<DirRow> = Vec::new();
        for (path, count) in self.under(directory) {
            let child_end = path[directory.len()..]
                .find('/')
                .map(|slash| directory.len() + slash + 1);
            let part = &path[..child_end.unwrap_or(path.len())];
            match rows.last_mut() {
                Some(last) if last.path == part => last.count += count,
                _ => rows.push(DirRow {
                    path: part,
                    count,
                    is_whole: child_end.is_some(),
                }),
            }
        }
        for row in rows.iter_mut().filter(|row| row.is_whole) {
            row.path = self.deepest_holding_all(row.path);
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_directory_is_split_while_there_are_rows() {
        let mut counts = DirCounts::default();
        for (file, count) in [
            ("a.txt", 1),
            ("src/a/x", 50),
            ("src/b/y", 30),
            ("src/z", 2),
            ("docs/deep/er/x", 3),
        ] {
            counts.add(file, count);
        }
        assert_eq!(counts.describe(3), "src/ (82), docs/deep/er/ (3), ./ (1)");
        assert_eq!(
            counts.describe(5),
            "src/a/ (50), src/b/ (30), docs/deep/er/ (3), src/ (2), ./ (1)"
        );
        assert_eq!(
            counts.describe(2),
            "src/ (82), docs/deep/er/ (3) and 1 more"
        );
    }
}
