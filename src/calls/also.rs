//! The further passes of a search with `also` that has found nothing.

use std::time::Duration;

use crate::assist::{self, Conditions, Interpretations};
use crate::cache::Session;
use crate::control::Control;
use crate::files::{Traversal, visit_scope};
use crate::matches::Matches;
use crate::request::SearchRequest;
use crate::scan::{PatternSpec, Scan, ScanPlan};
use crate::scope::Scope;

const REPAIR_TIME: Duration = Duration::from_secs(3);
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
        let control = self.control.for_extra_work(REPAIR_TIME);
        conditions.repair(|readings| {
            let found = self.scan(readings, Some(1), &control);
            // A scan that was cut short may have missed the pattern as it was written.
            if control.has_stopped_work() {
                Vec::new()
            } else {
                found
            }
        })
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
