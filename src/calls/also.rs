//! The further passes of a search with `also` that has found nothing.

use std::time::Duration;

use super::files::visit_scope;
use crate::assist::{self, Conditions, Interpretations};
use crate::cache::Session;
use crate::control::Control;
use crate::files::Traversal;
use crate::matches::Matches;
use crate::request::SearchRequest;
use crate::scan::{PatternSpec, Scan, ScanPlan};
use crate::scope::Scope;

const COUNTING_TIME: Duration = Duration::from_millis(500);

/// Looks for one pattern at a time, under no conditions.
pub struct SinglePasses<'a> {
    pub request: &'a SearchRequest,
    pub scope: &'a Scope,
    pub session: Option<&'a Session>,
    pub control: &'a Control,
}

impl SinglePasses<'_> {
    /// Returns whether any of the conditions is now read differently.
    pub fn repair(&self, conditions: &mut Conditions) -> bool {
        conditions.repair(|readings| self.scan(readings, Some(1), self.control))
    }

    /// Says in how many files the pattern alone occurs.
    pub fn count(&self, patterns: &Interpretations) -> Option<String> {
        let control = self.control.for_extra_work(COUNTING_TIME);
        let found = self.scan(patterns.counted_only(), None, &control);
        assist::without_conditions(&found, control.has_stopped_work())
    }

    fn scan(
        &self,
        patterns: Vec<PatternSpec>,
        stop_after: Option<usize>,
        control: &Control,
    ) -> Vec<Matches> {
        let plan = ScanPlan {
            patterns,
            conditions: Vec::new(),
            stop_after,
            charset: self.request.charset,
        };
        let scan = Scan::new(&plan, self.session, control);
        visit_scope(self.scope, &Traversal::new(self.session, control), &scan);
        scan.finish()
    }
}
