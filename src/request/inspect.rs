use super::numbers::whole;
use super::{allowed_roots, charset, is_set};
use crate::api::{InspectOptions, Target};
use crate::error::{Code, Result};
use crate::scope::AllowedRoots;
use crate::text::Charset;

const MAX_TARGETS: usize = 5;
const FORMS: &str = r#"inspect takes one of {"path":"a.ts","line":12}, {"path":"a.ts"}, {"targets":[{"path":"a.ts","line":12}]}, {"cursor":"…","matchIndex":1} or {"cursor":"…","matchIndices":[1,2]}."#;

pub struct InspectRequest {
    pub targets: Targets,
    pub charset: Charset,
    pub assist: bool,
    pub notes: Vec<String>,
}

pub enum Targets {
    /// `is_batch` tells `{targets}` from `{path}`, where a missing file fails the call.
    Paths {
        allowed: AllowedRoots,
        places: Vec<(String, Focus)>,
        is_batch: bool,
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
    Outline,
}

impl Focus {
    fn new(line: f64, end_line: Option<f64>) -> Result<Self> {
        let line = whole("line", line, 1)?;
        Ok(match end_line {
            Some(last) => Self::Lines(line, whole("endLine", last, line)?),
            None => Self::Line(line),
        })
    }

    pub fn line(self) -> Option<usize> {
        match self {
            Self::Line(line) | Self::Lines(line, _) => Some(line),
            Self::Outline => None,
        }
    }
}

impl InspectRequest {
    pub fn new(options: InspectOptions) -> Result<Self> {
        let InspectOptions {
            path,
            line,
            targets,
            cursor,
            match_index,
            match_indices,
            ..
        } = options;
        let in_files = |places, is_batch| -> Result<Targets> {
            let allowed =
                allowed_roots(options.cwd, options.extra_roots, options.extra_roots_hint)?;
            Ok(Targets::Paths {
                allowed,
                places,
                is_batch,
            })
        };
        let targets = match (path, line, targets, cursor, match_index, match_indices) {
            (Some(path), None, None, None, None, None) => {
                in_files(vec![(path, Focus::Outline)], false)?
            }
            (Some(path), Some(line), None, None, None, None) => {
                in_files(vec![(path, Focus::new(line, None)?)], false)?
            }
            (None, None, Some(targets), None, None, None) => {
                let place =
                    |target: Target| Ok((target.path, Focus::new(target.line, target.end_line)?));
                in_files(batch("targets", targets, place)?, true)?
            }
            (None, None, None, Some(cursor), Some(index), None) => Targets::Matches {
                cursor,
                indices: vec![match_number(index)?],
            },
            (None, None, None, Some(cursor), None, Some(indices)) => Targets::Matches {
                cursor,
                indices: batch("matchIndices", indices, match_number)?,
            },
            _ => return Err(Code::InvalidRequest.because(FORMS)),
        };
        Ok(Self {
            targets,
            charset: charset(options.encoding)?,
            assist: is_set(options.assist),
            notes: options.notes.unwrap_or_default(),
        })
    }
}

fn match_number(index: f64) -> Result<usize> {
    whole("matchIndex", index, 1)
}

fn batch<T, U>(name: &str, entries: Vec<T>, check: impl Fn(T) -> Result<U>) -> Result<Vec<U>> {
    match entries.len() {
        1..=MAX_TARGETS => entries.into_iter().map(check).collect(),
        count => Err(Code::InvalidRequest.because(format!(
            "{name} takes 1 to {MAX_TARGETS} entries a call, not {count}."
        ))),
    }
}
