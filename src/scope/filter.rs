//! Narrowing a walk by `glob`, `exclude` and `type`. A filter never brings an ignored file back.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use smallvec::SmallVec;

use super::globs::{Globs, GlobsBuilder};
use super::unicode::composed_bytes;
use super::{AllowedRoots, Root, ScopeSpec, types};
use crate::error::{Code, Result};

const MAX_GLOBS: usize = 256;
const MAX_GLOB_BYTES: usize = 2048;

#[derive(Default)]
pub struct Filter {
    include: Globs,
    exclude: Globs,
    types: Globs,
    /// If every include begins with a literal directory, those directories. No other needs a visit.
    prefixes: Option<Vec<String>>,
}

impl Filter {
    pub fn new(spec: &ScopeSpec, roots: &[Root], allowed: &AllowedRoots) -> Result<Self> {
        let ScopeSpec {
            globs,
            excludes,
            types,
            ..
        } = spec;
        let all = || globs.iter().chain(excludes).chain(types);
        if all().count() > MAX_GLOBS || all().any(|glob| glob.len() > MAX_GLOB_BYTES) {
            return Err(Code::InvalidPattern
                .because("A call takes up to 256 globs and types, each under 2 KiB. Use fewer."));
        }
        let (mut include, mut exclude) = (GlobsBuilder::default(), GlobsBuilder::default());
        for glob in globs {
            match glob.strip_prefix('!') {
                Some(negated) => exclude.add(negated, roots, allowed)?,
                None => include.add(glob, roots, allowed)?,
            }
        }
        for glob in excludes {
            exclude.add(glob.strip_prefix('!').unwrap_or(glob), roots, allowed)?;
        }
        let by_name = types
            .iter()
            .map(|name| types::globs(name))
            .collect::<Result<Vec<_>>>()?
            .concat();
        Ok(Self {
            prefixes: include.prefixes().filter(|_| !spec.globs_ignore_case),
            include: include.compile(spec.globs_ignore_case)?,
            exclude: exclude.compile(false)?,
            types: GlobsBuilder::of_names(by_name).compile(false)?,
        })
    }

    /// `path` is from `cwd`.
    pub fn admits_file(&self, path: &str) -> bool {
        let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.within([(directory, PathBuf::new())])
            .admits(name.as_ref(), false)
    }

    /// Whether a walk of `roots` would select the file at `real`, which lies under one of them.
    pub fn admits_under(&self, roots: &[Root], real: &Path) -> bool {
        let ways = roots.iter().filter_map(|root| {
            match real.strip_prefix(&root.real).ok()?.parent() {
                Some(directory) => Some((root.shown.as_str(), directory.to_owned())),
                // The root is the file itself.
                None => Some((
                    root.shown
                        .rsplit_once('/')
                        .map_or("", |(directory, _)| directory),
                    PathBuf::new(),
                )),
            }
        });
        self.within(ways)
            .admits_with_ancestors(real.file_name().unwrap_or_default())
    }

    /// The filter for the entries of one directory. It is given once for each root that it lies under:
    /// as that root's spelling, and the way from there.
    pub fn within<'r>(
        &self,
        ways: impl IntoIterator<Item = (&'r str, PathBuf)>,
    ) -> DirectoryFilter<'_> {
        let spellings = match self.include.needs_path() || !self.exclude.is_empty() {
            true => ways
                .into_iter()
                .map(|(root, relative)| DirSpelling::new(root, &relative))
                .collect(),
            false => [DirSpelling::default()].into(),
        };
        DirectoryFilter {
            filter: self,
            is_open: self.is_open(),
            spellings,
        }
    }

    pub fn is_open(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty() && self.types.is_empty()
    }

    /// `path` ends in a slash, which lets `dist/**` stop the walk at `dist`.
    fn excludes_directory(&self, path: &[u8], from_root: usize) -> bool {
        let bare = &path[..path.len() - 1];
        let name = bare.rsplit(|&byte| byte == b'/').next().unwrap_or(bare);
        [bare, path]
            .into_iter()
            .any(|path| self.exclude.matches(name, path, from_root))
    }
}

#[derive(Default)]
struct DirSpelling {
    /// The directory's path from `cwd`, then the entry's name.
    path: Vec<u8>,
    directory_len: usize,
    from_root: usize,
}

impl DirSpelling {
    fn new(root: &str, relative: &Path) -> Self {
        let mut path = composed_bytes(root.as_bytes()).into_owned();
        if !root.is_empty() && !root.ends_with('/') {
            path.push(b'/');
        }
        let from_root = path.len();
        for name in relative {
            path.extend_from_slice(&composed_bytes(name.as_encoded_bytes()));
            path.push(b'/');
        }
        Self {
            directory_len: path.len(),
            path,
            from_root,
        }
    }

    fn leads_to(&self, goal: &str) -> bool {
        let mut paths = [&self.path[..], &self.path[self.from_root..]].into_iter();
        paths.any(|path| path.starts_with(goal.as_bytes()) || goal.as_bytes().starts_with(path))
    }
}

pub struct DirectoryFilter<'a> {
    filter: &'a Filter,
    is_open: bool,
    spellings: SmallVec<[DirSpelling; 1]>,
}

impl DirectoryFilter<'_> {
    #[inline]
    pub fn admits(&mut self, name: &OsStr, is_directory: bool) -> bool {
        self.is_open || self.test(&composed_bytes(name.as_encoded_bytes()), is_directory)
    }

    /// For a walk that has not stopped at excluded directories.
    pub fn admits_with_ancestors(&mut self, file: &OsStr) -> bool {
        let is_excluded = |DirSpelling {
                               path,
                               directory_len,
                               from_root,
                           }: &DirSpelling| {
            let mut ends =
                memchr::memchr_iter(b'/', &path[..*directory_len]).filter(|end| end >= from_root);
            ends.any(|end| self.filter.excludes_directory(&path[..=end], *from_root))
        };
        !self.spellings.iter().all(is_excluded) && self.admits(file, false)
    }

    fn test(&mut self, name: &[u8], is_directory: bool) -> bool {
        for DirSpelling {
            path,
            directory_len,
            ..
        } in &mut self.spellings
        {
            path.truncate(*directory_len);
            path.extend_from_slice(name);
            if is_directory {
                path.push(b'/');
            }
        }
        let Filter {
            include,
            exclude,
            types,
            prefixes,
        } = self.filter;
        let admits = |spelling: &DirSpelling| {
            let DirSpelling {
                path, from_root, ..
            } = spelling;
            let matches = |globs: &Globs| globs.matches(name, path, *from_root);
            if is_directory {
                !self.filter.excludes_directory(path, *from_root)
                    && prefixes
                        .as_ref()
                        .is_none_or(|goals| goals.iter().any(|goal| spelling.leads_to(goal)))
            } else {
                (types.is_empty() || matches(types))
                    && (include.is_empty() || matches(include))
                    && !matches(exclude)
            }
        };
        // As if each root were searched on its own.
        self.spellings.iter().any(admits)
    }
}
