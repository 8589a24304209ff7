//! How matches are put on a page.

use super::numbers::clamped;
use crate::matches::MAX_KEPT_LINES;

const MAX_CONTEXT: usize = 20;

/// A cursor hands it on to the next page.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub context: usize,
    pub limit: Option<usize>,
    pub max_limit: usize,
    pub raw: bool,
    pub concise: bool,
}

/// The parts of a view that a call has set.
#[derive(Clone, Copy)]
pub struct ViewChange {
    context: Option<usize>,
    limit: Option<usize>,
    raw: Option<bool>,
}

impl ViewChange {
    pub fn new(context: Option<f64>, limit: Option<f64>, raw: Option<bool>) -> Self {
        Self {
            context: context.map(|lines| clamped(lines, 0, MAX_CONTEXT)),
            limit: limit.map(|limit| clamped(limit, 1, MAX_KEPT_LINES)),
            raw,
        }
    }
}

impl View {
    pub fn new(max_limit: usize, concise: bool) -> Self {
        Self {
            context: 0,
            limit: None,
            max_limit,
            raw: false,
            concise,
        }
    }

    pub fn with(self, change: ViewChange) -> Self {
        Self {
            context: change.context.unwrap_or(self.context),
            limit: change.limit.or(self.limit),
            raw: change.raw.unwrap_or(self.raw),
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
