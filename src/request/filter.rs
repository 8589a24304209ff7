//! Narrowing a walk by `glob`, `exclude` and `type`. A filter never brings an ignored file back.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use smallvec::SmallVec;

use super::globs::{Globs, Sources};
use super::{Bounds, Root, types};
use crate::error::{Code, Result};

const MAX_GLOBS: usize = 256;
const MAX_GLOB_BYTES: usize = 2048;

#[derive(Default)]
pub struct Filter {
    include: Globs,
    exclude: Globs,
    types: Globs,
    /// If every include begins with a literal directory, those directories. No other needs a visit.
    reach: Option<Vec<String>>,
}

impl Filter {
    pub fn new(
        globs: &[String],
        excludes: &[String],
        types: &[String],
        roots: &[Root],
        bounds: &Bounds,
    ) -> Result<Self> {
        let all = || globs.iter().chain(excludes).chain(types);
        if all().count() > MAX_GLOBS || all().any(|glob| glob.len() > MAX_GLOB_BYTES) {
            return Err(Code::InvalidPattern
                .because("A call takes up to 256 globs and types, each under 2 KiB. Use fewer."));
        }
        let (mut include, mut exclude) = (Sources::default(), Sources::default());
        for glob in globs {
            match glob.strip_prefix('!') {
                Some(negated) => exclude.add(negated, roots, bounds)?,
                None => include.add(glob, roots, bounds)?,
            }
        }
        for glob in excludes {
            exclude.add(glob.strip_prefix('!').unwrap_or(glob), roots, bounds)?;
        }
        let by_name = types
            .iter()
            .map(|name| types::globs(name))
            .collect::<Result<Vec<_>>>()?
            .concat();
        Ok(Self {
            reach: include.reach(),
            include: include.compile()?,
            exclude: exclude.compile()?,
            types: Sources::of_names(by_name).compile()?,
        })
    }

    /// `path` is from `cwd`.
    pub fn admits_file(&self, path: &str) -> bool {
        let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.within([(directory, PathBuf::new())])
            .admits(name.as_ref(), false)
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
                .map(|(root, relative)| Spelling::new(root, &relative))
                .collect(),
            false => [Spelling::default()].into(),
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
struct Spelling {
    /// The directory's path from `cwd`, then the entry's name.
    path: Vec<u8>,
    directory_len: usize,
    from_root: usize,
}

impl Spelling {
    fn new(root: &str, relative: &Path) -> Self {
        let mut path = root.as_bytes().to_vec();
        path.extend(path.last().filter(|last| **last != b'/').map(|_| b'/'));
        let from_root = path.len();
        for name in relative {
            path.extend_from_slice(name.as_encoded_bytes());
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
    spellings: SmallVec<[Spelling; 1]>,
}

impl DirectoryFilter<'_> {
    #[inline]
    pub fn admits(&mut self, name: &OsStr, is_directory: bool) -> bool {
        self.is_open || self.test(name.as_encoded_bytes(), is_directory)
    }

    /// For a walk that has not stopped at excluded directories.
    pub fn admits_with_ancestors(&mut self, file: &OsStr) -> bool {
        let is_excluded = |Spelling {
                               path,
                               directory_len,
                               from_root,
                           }: &Spelling| {
            let mut ends =
                memchr::memchr_iter(b'/', &path[..*directory_len]).filter(|end| end >= from_root);
            ends.any(|end| self.filter.excludes_directory(&path[..=end], *from_root))
        };
        !self.spellings.iter().all(is_excluded) && self.admits(file, false)
    }

    fn test(&mut self, name: &[u8], is_directory: bool) -> bool {
        for Spelling {
            path,
            directory_len,
            ..
        } in &mut self.spellings
        {
            path.truncate(*directory_len);
            path.extend_from_slice(name);
            path.extend(is_directory.then_some(b'/'));
        }
        let Filter {
            include,
            exclude,
            types,
            reach,
        } = self.filter;
        let admits = |spelling: &Spelling| {
            let Spelling {
                path, from_root, ..
            } = spelling;
            let matches = |globs: &Globs| globs.matches(name, path, *from_root);
            if is_directory {
                !self.filter.excludes_directory(path, *from_root)
                    && reach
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
