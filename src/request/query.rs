//! A search's options, checked and with their defaults.

use super::numbers::{clamped, whole, whole_or};
use super::{Bounds, Filter, Root};
use crate::api::{CacheMode, SearchOptions, Strings};
use crate::error::{Code, Result};
use crate::pattern::{Case, Flags};
use crate::tree::{Ignored, Selection, Session};

pub const MAX_KEPT_LINES: usize = 50_000;
const MAX_KEPT_BYTES: usize = 128 << 20;
const MAX_CONTEXT: usize = 20;
const MAX_PATHS: usize = 256;

pub struct Query {
    pub flags: Flags,
    pub roots: Vec<Root>,
    pub filter: Filter,
    pub hidden: bool,
    pub ignored: Ignored,
    pub view: View,
    pub token_budget: usize,
    pub stop_after: Option<usize>,
    pub retention: Retention,
    pub caching: Caching,
}

/// How matches are put on a page. A cursor hands it on to the next page.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub context: usize,
    pub limit: Option<usize>,
    pub max_limit: usize,
    pub raw: bool,
    pub concise: bool,
}

/// How much of the matching lines a search keeps.
#[derive(Clone, Copy)]
pub struct Retention {
    pub max_bytes: usize,
    pub max_line_bytes: usize,
    raw: bool,
}

#[derive(Clone, Copy)]
pub struct Caching {
    mode: CacheMode,
    max_bytes: usize,
}

impl Query {
    pub fn new(options: &SearchOptions, bounds: &Bounds) -> Result<Self> {
        if options.pattern.is_empty() {
            return Err(
                Code::InvalidRequest.because("pattern is empty. To list files by name, use glob.")
            );
        }
        let is_set = |flag: Option<bool>| flag == Some(true);
        let case = match (options.ignore_case, options.smart_case) {
            (Some(true), _) => Case::Ignored,
            (Some(false), _) | (None, Some(false)) => Case::Sensitive,
            (None, _) => Case::Smart,
        };
        let roots = resolve_roots(&listed_paths(&options.path, &options.paths), bounds)?;
        let [globs, excludes, types] =
            [&options.glob, &options.exclude, &options.file_type].map(Strings::list);
        let max_limit = whole_or("maxLimit", options.max_limit, 1, 100)?.min(MAX_KEPT_LINES);
        let view = View {
            context: 0,
            limit: None,
            max_limit,
            raw: false,
            concise: is_set(options.concise),
        };
        Ok(Self {
            flags: Flags {
                literal: is_set(options.literal),
                word: is_set(options.word),
                multiline: is_set(options.multiline),
                case,
            },
            filter: Filter::new(&globs, &excludes, &types, &roots, bounds)?,
            roots,
            hidden: options.hidden.unwrap_or(true),
            ignored: if is_set(options.no_ignore) {
                Ignored::Disregard
            } else {
                Ignored::Skip
            },
            view: view.with(options.context, options.limit, options.raw),
            token_budget: whole_or("tokenBudget", options.token_budget, 1, 2000)?,
            stop_after: options
                .stop_after
                .map(|count| whole("stopAfter", count, 1))
                .transpose()?,
            retention: Retention {
                max_bytes: whole_or("maxKeptBytes", options.max_kept_bytes, 1, 20 << 20)?
                    .min(MAX_KEPT_BYTES),
                max_line_bytes: whole_or("maxLineBytes", options.max_line_bytes, 1, 2000)?
                    .clamp(4, 1 << 20),
                raw: is_set(options.raw),
            },
            caching: Caching::new(options.cache, options.cache_max_bytes)?,
        })
    }

    pub fn selection(&self) -> Selection<'_> {
        Selection {
            roots: &self.roots,
            filter: &self.filter,
            is_inverted: false,
            hidden: self.hidden,
            ignored: self.ignored,
        }
    }
}

pub fn listed_paths(path: &Option<String>, paths: &Option<Vec<String>>) -> Vec<String> {
    path.iter().chain(paths.iter().flatten()).cloned().collect()
}

pub fn resolve_roots(paths: &[String], bounds: &Bounds) -> Result<Vec<Root>> {
    if paths.len() > MAX_PATHS {
        return Err(Code::InvalidRequest
            .because("A search takes up to 256 paths. Name their directory, with a glob."));
    }
    let mut roots = Vec::new();
    for path in paths
        .iter()
        .map(String::as_str)
        .chain(paths.is_empty().then_some("."))
    {
        let root = bounds.resolve(path)?;
        if !roots.iter().any(|known: &Root| known.real == root.real) {
            roots.push(root);
        }
    }
    Ok(roots)
}

impl View {
    pub fn with(self, context: Option<f64>, limit: Option<f64>, raw: Option<bool>) -> Self {
        Self {
            context: context.map_or(self.context, |lines| clamped(lines, 0, MAX_CONTEXT)),
            limit: limit
                .map(|limit| clamped(limit, 1, MAX_KEPT_LINES))
                .or(self.limit),
            raw: raw.unwrap_or(self.raw),
            ..self
        }
    }

    pub fn page_size(&self) -> usize {
        let ceiling = if self.raw {
            MAX_KEPT_LINES
        } else {
            self.max_limit
        };
        self.limit.unwrap_or(ceiling).min(ceiling)
    }
}

impl Retention {
    /// A longer line is kept as an excerpt of `max_line_bytes`.
    pub fn whole_line_bytes(&self) -> usize {
        if self.raw {
            self.max_bytes
        } else {
            self.max_line_bytes
        }
    }
}

impl Caching {
    pub fn new(mode: Option<CacheMode>, max_bytes: Option<f64>) -> Result<Self> {
        Ok(Self {
            mode: mode.unwrap_or_default(),
            max_bytes: whole_or("cacheMaxBytes", max_bytes, 0, 256 << 20)?,
        })
    }

    pub fn begin(self) -> Option<Session> {
        Session::begin(self.mode, self.max_bytes)
    }
}
