//! How matches are put on a page.

use super::numbers::clamped;
use crate::matches::MAX_KEPT_LINES;

const MAX_CONTEXT: usize = 20;
const MAX_ONE_SIDE: usize = 200;

/// Lines around each match.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Context {
    pub before: usize,
    pub after: usize,
}

impl Context {
    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    /// A quarter less on each side.
    pub fn shortened(self) -> Self {
        Self {
            before: self.before * 3 / 4,
            after: self.after * 3 / 4,
        }
    }
}

/// A cursor hands it on to the next page.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub context: Context,
    pub limit: Option<usize>,
    pub max_limit: usize,
    pub raw: bool,
    pub concise: bool,
    /// Whether the text names cursors and match numbers.
    pub follow_ups: bool,
}

/// The parts of a view that a call has set.
#[derive(Clone, Copy)]
pub struct ViewChange {
    before: Option<usize>,
    after: Option<usize>,
    limit: Option<usize>,
    raw: Option<bool>,
}

impl ViewChange {
    pub fn new(
        [context, before, after]: [Option<f64>; 3],
        limit: Option<f64>,
        raw: Option<bool>,
    ) -> Self {
        let context = context.map(|lines| clamped(lines, 0, MAX_CONTEXT));
        let side = |lines: Option<f64>| {
            lines
                .map(|lines| clamped(lines, 0, MAX_ONE_SIDE))
                .or(context)
        };
        Self {
            before: side(before),
            after: side(after),
            limit: limit.map(|limit| clamped(limit, 1, MAX_KEPT_LINES)),
            raw,
        }
    }
}

impl View {
    pub fn new(max_limit: usize, concise: bool) -> Self {
        Self {
            context: Context::default(),
            limit: None,
            max_limit,
            raw: false,
            concise,
            follow_ups: true,
        }
    }

    pub fn with(self, change: ViewChange) -> Self {
        Self {
            context: Context {
                before: change.before.unwrap_or(self.context.before),
                after: change.after.unwrap_or(self.context.after),
            },
            limit: change.limit.or(self.limit),
            raw: change.raw.unwrap_or(self.raw),
            ..self
        }
    }

    /// What follows a match in the text, by which it can be inspected.
    pub fn match_number(&self, index: usize) -> String {
        if self.follow_ups {
            format!(" {{#{index}}}")
        } else {
            String::new()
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
