//! Narrowing a walk by `glob`, `exclude` and `type`. A filter never brings an ignored file back.

use std::ffi::OsStr;

use globset::{Candidate, GlobBuilder, GlobSet, GlobSetBuilder};

use super::{Bounds, Root, types};
use crate::error::{Code, Error, Result};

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

#[derive(Default)]
struct Globs {
    by_name: GlobSet,
    by_path: GlobSet,
}

#[derive(Default)]
struct Sources {
    by_name: Vec<String>,
    by_path: Vec<String>,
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
        let by_name = types.iter().map(|name| types::globs(name)).collect::<Result<Vec<_>>>()?.concat();
        Ok(Self {
            reach: include.reach(),
            include: include.compile()?,
            exclude: exclude.compile()?,
            types: Sources { by_name, by_path: Vec::new() }.compile()?,
        })
    }

    pub fn admits_file(&self, path: &str) -> bool {
        let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.within(directory, OsStr::new("")).admits(name.as_ref(), false)
    }

    /// The filter for the entries of one directory, at `relative` under the root spelled `root`.
    pub fn within(&self, root: &str, relative: &OsStr) -> DirectoryFilter<'_> {
        let mut path = Vec::new();
        let mut from_root = 0;
        if !self.include.by_path.is_empty() || !self.exclude.is_empty() {
            for part in [root.as_bytes(), relative.as_encoded_bytes()] {
                from_root = path.len();
                path.extend_from_slice(part);
                path.extend(part.last().filter(|last| **last != b'/').map(|_| b'/'));
            }
        }
        let is_open = self.include.is_empty() && self.exclude.is_empty() && self.types.is_empty();
        DirectoryFilter { filter: self, is_open, directory_len: path.len(), path, from_root }
    }
}

impl Sources {
    fn add(&mut self, glob: &str, roots: &[Root], bounds: &Bounds) -> Result<()> {
        if glob.is_empty() {
            return Err(
                Code::InvalidPattern.because("A glob is empty. Leave it out, or use one such as \"*.ts\".")
            );
        }
        let glob = &glob.replace(std::path::MAIN_SEPARATOR, "/");
        let anchored = bounds
            .strip_cwd(glob)
            .or_else(|| glob.strip_prefix("./"))
            .map(|rest| rest.trim_start_matches("./"));
        let path = anchored.unwrap_or(glob);
        let is_real = || bounds.exists(path) || roots.iter().any(|root| bounds.exists(&root.show(path)));
        let text =
            if path.contains(['[', '{']) && is_real() { globset::escape(path) } else { path.to_owned() };
        let has_directory = anchored.is_some() || text.trim_end_matches('/').contains('/');
        let text = match text.strip_suffix('/') {
            Some(directory) if has_directory => format!("{directory}/**"),
            Some(name) => format!("**/{name}/**"),
            None if has_directory => text,
            None => {
                self.by_name.push(text);
                return Ok(());
            }
        };
        // `/src/*` is anchored, as in an ignore file, or else it is an absolute path in an extra root.
        self.by_path.extend(text.strip_prefix('/').map(str::to_owned));
        self.by_path.push(text);
        Ok(())
    }

    fn reach(&self) -> Option<Vec<String>> {
        let literal_directory = |glob: &String| {
            let literal = &glob[..glob.find(['*', '?', '[', '{', '\\']).unwrap_or(glob.len())];
            Some(literal[..=literal.rfind('/')?].to_owned())
        };
        (self.by_name.is_empty() && !self.by_path.is_empty())
            .then(|| self.by_path.iter().map(literal_directory).collect())?
    }

    fn compile(self) -> Result<Globs> {
        let compile = |globs: Vec<String>| {
            let mut set = GlobSetBuilder::new();
            for glob in globs {
                set.add(GlobBuilder::new(&glob).literal_separator(true).empty_alternates(true).build()?);
            }
            set.build()
        };
        Ok(Globs {
            by_name: compile(self.by_name).map_err(invalid)?,
            by_path: compile(self.by_path).map_err(invalid)?,
        })
    }
}

fn invalid(error: globset::Error) -> Error {
    let glob = error.glob().map(|glob| format!(" {glob:?}")).unwrap_or_default();
    let cause: String = error.kind().to_string().chars().take(200).collect();
    Code::InvalidPattern
        .because(format!("Invalid glob{glob}: {cause}. Use a form such as \"src/**/*.{{ts,js}}\"."))
}

impl Globs {
    fn is_empty(&self) -> bool {
        self.by_name.is_empty() && self.by_path.is_empty()
    }

    /// A path glob may match from `cwd` or from the root.
    fn matches(&self, name: &[u8], path: &[u8], from_root: usize) -> bool {
        let is_in = |set: &GlobSet, text: &[u8]| {
            !set.is_empty() && set.is_match_candidate(&Candidate::from_bytes(text))
        };
        is_in(&self.by_name, name)
            || is_in(&self.by_path, path)
            || (from_root > 0 && is_in(&self.by_path, &path[from_root..]))
    }
}

pub struct DirectoryFilter<'a> {
    filter: &'a Filter,
    is_open: bool,
    /// The directory's path from `cwd`, then the entry's name.
    path: Vec<u8>,
    directory_len: usize,
    from_root: usize,
}

impl DirectoryFilter<'_> {
    #[inline]
    pub fn admits(&mut self, name: &OsStr, is_directory: bool) -> bool {
        self.is_open || self.test(name.as_encoded_bytes(), is_directory)
    }

    /// For a walk that has not stopped at excluded directories.
    pub fn admits_with_ancestors(&mut self, file: &OsStr) -> bool {
        let directory = &self.path[..self.directory_len];
        let mut ends = memchr::memchr_iter(b'/', directory).filter(|&end| end >= self.from_root);
        !ends.any(|end| self.excludes_directory(&directory[..=end])) && self.admits(file, false)
    }

    fn test(&mut self, name: &[u8], is_directory: bool) -> bool {
        let Filter { include, exclude, types, reach } = self.filter;
        self.path.truncate(self.directory_len);
        self.path.extend_from_slice(name);
        if is_directory {
            self.path.push(b'/');
            let leads_to = |goal: &String| {
                let mut spellings = [&self.path[..], &self.path[self.from_root..]].into_iter();
                spellings.any(|path| path.starts_with(goal.as_bytes()) || goal.as_bytes().starts_with(path))
            };
            return !self.excludes_directory(&self.path)
                && reach.as_ref().is_none_or(|goals| goals.iter().any(leads_to));
        }
        let matches = |globs: &Globs| globs.matches(name, &self.path, self.from_root);
        (types.is_empty() || matches(types)) && (include.is_empty() || matches(include)) && !matches(exclude)
    }

    /// `path` ends in a slash, which lets `dist/**` stop the walk at `dist`.
    fn excludes_directory(&self, path: &[u8]) -> bool {
        let bare = &path[..path.len() - 1];
        let name = bare.rsplit(|&byte| byte == b'/').next().unwrap_or(bare);
        [bare, path].into_iter().any(|path| self.filter.exclude.matches(name, path, self.from_root))
    }
}
