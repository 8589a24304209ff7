use super::listed_paths;
use super::view::ViewChange;
use crate::api::{CursorOptions, Mode, Strings};
use crate::error::{Code, Result};
use crate::scope::ScopeSpec;

const MAX_PATHS: usize = 20;

pub struct CursorRequest {
    pub cursor: String,
    pub pattern: Option<String>,
    /// Which of the search's files to list.
    pub scope: ScopeSpec,
    pub wants_summary: bool,
    pub view: ViewChange,
    pub notes: Vec<String>,
}

impl CursorRequest {
    pub fn new(options: CursorOptions) -> Result<Self> {
        let paths = listed_paths(options.path, options.paths);
        if paths.len() > MAX_PATHS {
            return Err(Code::InvalidRequest.because(format!(
                "A cursor takes up to {MAX_PATHS} paths, not {}. Name their directory.",
                paths.len()
            )));
        }
        Ok(Self {
            cursor: options.cursor,
            pattern: options.pattern,
            scope: ScopeSpec {
                paths,
                globs: Strings::list(options.glob),
                excludes: Strings::list(options.exclude),
                types: Strings::list(options.file_type),
                ..ScopeSpec::default()
            },
            wants_summary: options.mode == Some(Mode::Summary),
            view: ViewChange::new(
                [options.context, options.before, options.after],
                options.limit,
                options.raw,
            ),
            notes: options.notes.unwrap_or_default(),
        })
    }
}
