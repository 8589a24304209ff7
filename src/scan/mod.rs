//! Reading and matching the files that a source selects.
//!
//! A scan runs several patterns over one read of each file, so that trying a repair costs no second walk.

mod background;
mod collector;
mod conditions;
mod file;
mod hits;
mod index;
mod reader;
mod refresh;
mod sink;
mod spans;
mod whole;

use std::io;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use crate::cache::{self, BlockFilter, Lookup, Session, Signature};
use crate::control::Control;
use crate::files::{FileEntry, Outcome, Visitor};
use crate::matches::{Matches, Retention};
use crate::pattern::Pattern;
use crate::text::Charset;
pub use background::{RunningCall, set_index_delay, wait_until_indexed};
use collector::Collector;
#[cfg(test)]
pub use index::index;
pub use refresh::Refresh;
pub use whole::read_if_wanted;

/// How long, over all workers, a backtracking pattern other than the first may run before it is dropped.
const FALLBACK_TIME: Duration = Duration::from_millis(500);

pub struct ScanPlan<'a> {
    /// The first is what was asked for. The others are fallbacks, whose failures are their own.
    pub patterns: Vec<PatternSpec<'a>>,
    /// A file's matches count only if each of these matches somewhere in it.
    pub conditions: Vec<&'a Pattern>,
    pub stop_after: Option<usize>,
    pub charset: Charset,
}

/// A pattern to look for. It is dropped once one before it has a match, unless it is `always` wanted.
#[derive(Clone, Copy)]
pub struct PatternSpec<'a> {
    pub pattern: &'a Pattern,
    pub always: bool,
    /// With `None`, its lines are only counted.
    pub retention: Option<Retention>,
}

/// One pattern's progress in a scan.
struct PatternRun<'a> {
    spec: PatternSpec<'a>,
    /// `None` with the cache off.
    filter: Option<BlockFilter>,
    collector: Collector,
    /// For a run that is held to [`FALLBACK_TIME`]: the nanoseconds that it has taken.
    time_taken: Option<AtomicU64>,
}

impl PatternRun<'_> {
    fn time_left(&self) -> Option<Duration> {
        let taken = self.time_taken.as_ref()?.load(Relaxed);
        Some(FALLBACK_TIME.saturating_sub(Duration::from_nanos(taken)))
    }

    fn is_out_of_time(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }
}

pub struct Scan<'a> {
    runs: Vec<PatternRun<'a>>,
    conditions: Vec<PatternRun<'a>>,
    /// The index of the first run that has a match.
    first_with_match: AtomicUsize,
    stop_after: usize,
    charset: Charset,
    began: SystemTime,
    control: &'a Control,
}

impl<'a> Scan<'a> {
    /// `session` must be that of the traversal which the scan is given to.
    pub fn new(plan: &ScanPlan<'a>, session: Option<&Session>, control: &'a Control) -> Self {
        let run = |(index, &spec): (usize, &PatternSpec<'a>)| PatternRun {
            spec,
            filter: session.map(|session| BlockFilter::new(spec.pattern, session.signatures())),
            collector: Collector::new(spec.retention),
            time_taken: (index > 0 && spec.pattern.engine.backtracks()).then(AtomicU64::default),
        };
        let condition = |&pattern: &&'a Pattern| PatternRun {
            spec: PatternSpec {
                pattern,
                always: true,
                retention: None,
            },
            filter: session.map(|session| BlockFilter::of_condition(pattern, session.signatures())),
            collector: Collector::new(None),
            time_taken: None,
        };
        Self {
            conditions: plan.conditions.iter().map(condition).collect(),
            runs: plan.patterns.iter().enumerate().map(run).collect(),
            first_with_match: AtomicUsize::new(usize::MAX),
            stop_after: plan.stop_after.unwrap_or(usize::MAX),
            charset: plan.charset,
            began: SystemTime::now(),
            control,
        }
    }

    /// One result for each pattern. It is empty if the pattern was dropped before the scan's end.
    pub fn finish(self) -> Vec<Matches> {
        let first_with_match = self.first_with_match.into_inner();
        let finish = |(index, run): (usize, PatternRun)| {
            let is_whole = (index <= first_with_match || run.spec.always) && !run.is_out_of_time();
            if is_whole {
                run.collector.finish(self.stop_after)
            } else {
                Matches::default()
            }
        };
        self.runs.into_iter().enumerate().map(finish).collect()
    }

    /// The conditions, and then the runs that still want matches, with their indices.
    #[inline]
    fn active(&self) -> impl Iterator<Item = (usize, &PatternRun<'a>)> + Clone {
        let first_with_match = self.first_with_match.load(Relaxed);
        let runs = self.runs.iter().enumerate().filter(move |(index, run)| {
            (*index <= first_with_match || run.spec.always)
                && run.collector.total() < self.stop_after
        });
        self.conditions().chain(runs)
    }

    #[inline]
    fn filters(&self) -> impl Iterator<Item = &BlockFilter> + Clone {
        self.active().map(|(_, run)| {
            run.filter
                .as_ref()
                .expect("the scan has its traversal's session")
        })
    }
}

impl Visitor for Scan<'_> {
    #[inline]
    fn file(&self, entry: &FileEntry) -> io::Result<Outcome> {
        let Some(cached) = &entry.cached else {
            return self.read_whole(entry);
        };
        let outcome = match cached.lookup(self.filters(), || entry.stamp()) {
            Lookup::Binary => return Ok(Outcome::Binary),
            Lookup::RuledOut => return Ok(Outcome::RuledOut),
            Lookup::Part(part) => self.read_part(entry, cached, part)?,
            Lookup::Whole => self.read_whole(entry)?,
        };
        index::index_later(entry, self.control);
        Ok(outcome)
    }

    #[inline]
    fn rules_out(&self, signatures: &[Signature]) -> bool {
        cache::rules_out(self.filters(), signatures.iter())
    }

    fn reads_text(&self) -> bool {
        true
    }

    #[inline]
    fn has_enough(&self) -> bool {
        self.runs[0].collector.total() >= self.stop_after
    }
}
