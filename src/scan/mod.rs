//! Reading and matching the files that a walk finds.
//!
//! A scan runs several patterns over one read of each file, so that trying a repair costs no second walk.

mod collector;
mod file;
mod hits;
mod reader;
mod recall;
mod spans;

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use crate::control::Control;
use crate::pattern::Pattern;
use crate::request::Retention;
use crate::signature::{Sieve, Signature};
use crate::snapshot::Matches;
use crate::tree::{Found, Outcome, Session, Visitor};
use collector::Collector;

/// A pattern to look for. It is dropped once one before it has a match, unless it is `always` wanted.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub pattern: &'a Pattern,
    pub always: bool,
    /// `None` only counts.
    pub retention: Option<Retention>,
}

struct Hunt<'a> {
    sought: Sought<'a>,
    sieve: Option<Sieve<'a>>,
    collector: Collector,
}

pub struct Scan<'a> {
    hunts: Vec<Hunt<'a>>,
    /// The first hunt that has a match.
    leader: AtomicUsize,
    stop_after: usize,
    began: SystemTime,
    session: Option<&'a Session>,
    control: &'a Control,
}

impl<'a> Scan<'a> {
    pub fn new(
        sought: &[Sought<'a>],
        stop_after: Option<usize>,
        session: Option<&'a Session>,
        control: &'a Control,
    ) -> Self {
        let hunt = |&sought: &Sought<'a>| Hunt {
            sought,
            sieve: session.map(|session| session.signatures().sieve(&sought.pattern.plan)),
            collector: Collector::new(sought.retention),
        };
        let stop_after = stop_after.unwrap_or(usize::MAX);
        Self {
            hunts: sought.iter().map(hunt).collect(),
            leader: AtomicUsize::new(usize::MAX),
            stop_after,
            began: SystemTime::now(),
            session,
            control,
        }
    }

    /// One result for each pattern. Those after the first with a match are whole only if `always` wanted.
    pub fn finish(self) -> Vec<Matches> {
        self.hunts
            .into_iter()
            .map(|hunt| hunt.collector.finish(self.stop_after))
            .collect()
    }

    #[inline]
    fn active(&self) -> impl Iterator<Item = (usize, &Hunt<'a>)> {
        let leader = self.leader.load(Relaxed);
        self.hunts.iter().enumerate().filter(move |(rank, hunt)| {
            (*rank <= leader || hunt.sought.always) && hunt.collector.total() < self.stop_after
        })
    }
}

impl Visitor for Scan<'_> {
    #[inline]
    fn file(&self, found: &Found) -> io::Result<Outcome> {
        match self.recall(found) {
            recall::Known::Settled(outcome) => Ok(outcome),
            recall::Known::Partly(part) => self.read_spans(found, part),
            recall::Known::Nothing { signing } => self.read_file(found, signing),
        }
    }

    #[inline]
    fn rules_out(&self, signatures: &[Signature]) -> bool {
        self.active().all(|(_, Hunt { sought, sieve, .. })| {
            sieve.as_ref().is_some_and(|sieve| match signatures {
                [_, _, ..] if sought.pattern.spans_lines => false,
                _ => !signatures
                    .iter()
                    .any(|signature| sieve.may_match(signature)),
            })
        })
    }

    #[inline]
    fn has_enough(&self) -> bool {
        self.hunts[0].collector.total() >= self.stop_after
    }
}
