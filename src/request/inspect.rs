use super::numbers::whole;
use super::{allowed_roots, cache_policy, charset, is_set};
use crate::api::{InspectOptions, Strings, Target};
use crate::cache::CachePolicy;
use crate::error::{Code, Result};
use crate::scope::{AllowedRoots, ScopeSpec};
use crate::text::Charset;

/// How many targets one reply shows.
pub const MAX_TARGETS: usize = 5;
/// With assist a call may have more, and the reply names the rest.
const MAX_NAMED_TARGETS: usize = 100;
const FORMS: &str = r#"inspect takes one of {"path":"a.ts","line":12}, {"path":"a.ts"}, {"symbol":"A.b"}, {"targets":[{"path":"a.ts","line":12}]}, {"cursor":"…","matchIndex":1} or {"cursor":"…","matchIndices":[1,2]}."#;

pub struct InspectRequest {
    pub targets: Targets,
    pub charset: Charset,
    pub cache: CachePolicy,
    pub assist: bool,
    pub notes: Vec<String>,
    pub command: Option<String>,
}

pub enum Targets {
    /// `is_batch` tells `{targets}` from `{path}`, where a missing file fails the call.
    Paths {
        allowed: AllowedRoots,
        places: Vec<(String, Focus)>,
        is_batch: bool,
    },
    Names {
        allowed: AllowedRoots,
        scope: ScopeSpec,
        names: Vec<String>,
    },
    Matches {
        cursor: String,
        indices: Vec<usize>,
    },
}

/// What is wanted of a file.
#[derive(Clone, Copy)]
pub enum Focus {
    /// The symbol around this line.
    Line(usize),
    /// Exactly these lines, both included.
    Lines(usize, usize),
    /// The symbol whose name is on this line.
    Definition(usize),
    Outline,
}

impl Focus {
    fn new(line: Option<f64>, end_line: Option<f64>) -> Result<Self> {
        let Some(line) = line.or(end_line.map(|_| 1.0)) else {
            return Ok(Self::Outline);
        };
        let line = whole("line", line, 1)?;
        Ok(match end_line {
            Some(last) => Self::Lines(line, whole("endLine", last, line)?),
            None => Self::Line(line),
        })
    }

    pub fn line(self) -> Option<usize> {
        match self {
            Self::Line(line) | Self::Definition(line) | Self::Lines(line, _) => Some(line),
            Self::Outline => None,
        }
    }
}

impl InspectRequest {
    pub fn new(options: InspectOptions) -> Result<Self> {
        let InspectOptions {
            symbol,
            path,
            line,
            targets,
            cursor,
            match_index,
            match_indices,
            ..
        } = options;
        let assist = is_set(options.assist);
        let most = if assist {
            MAX_NAMED_TARGETS
        } else {
            MAX_TARGETS
        };
        let allowed = || allowed_roots(options.cwd, options.extra_roots, options.extra_roots_hint);
        let targets = match (
            symbol,
            path,
            line,
            targets,
            cursor,
            match_index,
            match_indices,
        ) {
            (names @ Some(_), path, None, None, None, None, None) => {
                let scope = ScopeSpec {
                    paths: Vec::from_iter(path),
                    ..ScopeSpec::default()
                };
                Targets::Names {
                    allowed: allowed()?,
                    scope,
                    names: batch("symbol", Strings::list(names), MAX_NAMED_TARGETS, Ok)?,
                }
            }
            (None, Some(path), line, None, None, None, None) => Targets::Paths {
                places: vec![(path, Focus::new(line, None)?)],
                allowed: allowed()?,
                is_batch: false,
            },
            (None, None, None, Some(targets), None, None, None) => {
                let place =
                    |target: Target| Ok((target.path, Focus::new(target.line, target.end_line)?));
                Targets::Paths {
                    places: batch("targets", targets, most, place)?,
                    allowed: allowed()?,
                    is_batch: true,
                }
            }
            (None, None, None, None, Some(cursor), Some(index), None) => Targets::Matches {
                cursor,
                indices: vec![match_number(index)?],
            },
            (None, None, None, None, Some(cursor), None, Some(indices)) => Targets::Matches {
                cursor,
                indices: batch("matchIndices", indices, most, match_number)?,
            },
            _ => return Err(Code::InvalidRequest.because(FORMS)),
        };
        let charset = charset(options.encoding)?;
        let cache = cache_policy(
            options.cache,
            options.cache_max_bytes,
            options.prepared,
            charset,
        )?;
        Ok(Self {
            targets,
            charset,
            cache,
            assist,
            notes: options.notes.unwrap_or_default(),
            command: options.command,
        })
    }

    /// Whether symbols are named by their whole chain, and outlines give signatures.
    pub fn is_detailed(&self) -> bool {
        self.assist || matches!(self.targets, Targets::Names { .. })
    }
}

fn match_number(index: f64) -> Result<usize> {
    whole("matchIndex", index, 1)
}

fn batch<T, U>(
    name: &str,
    entries: Vec<T>,
    most: usize,
    check: impl Fn(T) -> Result<U>,
) -> Result<Vec<U>> {
    if entries.is_empty() || entries.len() > most {
        return Err(Code::InvalidRequest.because(format!(
            "{name} takes 1 to {most} entries a call, not {}.",
            entries.len()
        )));
    }
    entries.into_iter().map(check).collect()
}
