use super::listed_paths;
use super::view::ViewChange;
use crate::api::{CursorOptions, Mode};
use crate::error::{Code, Result};

const MAX_PATHS: usize = 20;

pub struct CursorRequest {
    pub cursor: String,
    pub pattern: Option<String>,
    pub paths: Vec<String>,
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
            paths,
            wants_summary: options.mode == Some(Mode::Summary),
            view: ViewChange::new(options.context, options.limit, options.raw),
            notes: options.notes.unwrap_or_default(),
        })
    }
}
