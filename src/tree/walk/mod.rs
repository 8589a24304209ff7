//! The parallel walk: decides which files a call covers and hands them to a visitor.

mod entries;
mod replay;

use std::ffi::{OsStr, OsString};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::Scope;

use super::cache::Session;
use super::census::Census;
use super::node::Node;
use super::place::{Found, Place};
use super::platform;
use super::rules::{MARKERS, RuleFiles, Rules, Verdict};
use super::survey::{Above, Survey};
use super::tally::{LeftOutPlaces, Outcome, Tally};
use crate::control::Control;
use crate::error::Code;
use crate::request::{Filter, Root};
use crate::signature::Signature;

const MAX_DEPTH: usize = 2048;
/// A directory with more entries than this is shared among workers.
const BATCH: usize = 128;

pub trait Visitor: Sync {
    fn file(&self, file: &Found) -> io::Result<Outcome>;

    /// Whether a file with these blocks need not be visited.
    fn rules_out(&self, _: &[Signature]) -> bool {
        false
    }

    /// Called before a directory's entries are visited.
    fn directory(&self, _: &Place) {}

    fn has_enough(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ignored {
    Skip,
    /// Visit them, with [`Found::is_ignored`] set.
    Mark,
    /// Read no ignore files at all.
    Disregard,
}

#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub roots: &'a [Root],
    pub filter: &'a Filter,
    /// Visit exactly the files that `filter` turns down.
    pub is_inverted: bool,
    pub hidden: bool,
    pub ignored: Ignored,
}

pub struct Walk<'a> {
    selection: Selection<'a>,
    session: Option<&'a Session>,
    control: &'a Control,
    tally: Mutex<Tally>,
    left_out: Option<Mutex<LeftOutPlaces<'a>>>,
    /// The census that this walk is taking, for as long as it `is_counting`.
    census: Mutex<Option<Census>>,
    is_counting: AtomicBool,
}

/// A directory about to be visited, with what it takes from its parent.
struct Descent<'a> {
    place: Place<'a>,
    node: Option<Arc<Node>>,
    rules: Option<Arc<Rules>>,
    above: Option<Above>,
    is_ignored: bool,
    depth: usize,
}

struct Visit<'a> {
    at: Descent<'a>,
    survey: Survey,
    verdicts: Option<Arc<[Verdict]>>,
    /// Entries that are roots themselves, and so are not reached from here.
    other_roots: Vec<&'a OsStr>,
}

impl<'a> Walk<'a> {
    pub fn new(
        selection: Selection<'a>,
        session: Option<&'a Session>,
        control: &'a Control,
    ) -> Self {
        let (tally, left_out, census, is_counting) = Default::default();
        Self {
            selection,
            session,
            control,
            tally,
            left_out,
            census,
            is_counting,
        }
    }

    pub fn noting_left_out(self) -> Self {
        Self {
            left_out: Some(Mutex::default()),
            ..self
        }
    }

    pub fn run(&self, visitor: &impl Visitor) {
        let start = |root| (Place::new(root, OsString::new()), root.is_directory);
        self.run_from(self.selection.roots.iter().map(start).collect(), visitor);
        self.keep_census(visitor);
    }

    /// Walks from each place, which is a directory or else a file.
    pub fn run_from(&self, places: Vec<(Place<'a>, bool)>, visitor: &impl Visitor) {
        rayon::scope(|scope| {
            for (place, is_directory) in places {
                scope.spawn(move |scope| match is_directory {
                    true => self.directory(scope, self.first_descent(place), visitor),
                    false => self.lone_file(&place, visitor),
                });
            }
        });
    }

    pub fn finish(self) -> (Tally, LeftOutPlaces<'a>) {
        let tally = self.tally.into_inner();
        self.session
            .inspect(|session| session.count_ruled_out(tally.ruled_out));
        (tally, self.left_out.unwrap_or_default().into_inner())
    }

    fn is_over(&self, visitor: &impl Visitor) -> bool {
        self.control.has_failed() || visitor.has_enough()
    }

    fn lone_file(&self, place: &Place, visitor: &impl Visitor) {
        if self.selection.is_inverted || self.is_over(visitor) {
            return;
        }
        let memory = self
            .session
            .map(|session| session.named_file(&place.real()));
        let file = Found {
            place,
            name: None,
            memory: memory.as_deref(),
            disk: None,
            quiet: None,
            is_ignored: false,
        };
        let mut tally = Tally::default();
        self.offer(&file, visitor, &mut tally);
        self.add(tally);
    }

    fn first_descent(&self, place: Place<'a>) -> Descent<'a> {
        let real = place.real();
        let mut rules = None;
        if self.selection.ignored != Ignored::Disregard {
            for ancestor in real
                .ancestors()
                .skip(1)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
            {
                let files = RuleFiles::read(ancestor, [true; MARKERS.len()]);
                self.report_unread(&files, &place);
                rules = Rules::push(rules, ancestor, Arc::new(files));
            }
        }
        let node = self.session.and_then(|session| session.node(&real));
        Descent {
            place,
            node,
            rules,
            above: None,
            is_ignored: false,
            depth: 0,
        }
    }

    fn directory<'s>(&'s self, scope: &Scope<'s>, mut at: Descent<'a>, visitor: &'s impl Visitor) {
        if self.is_over(visitor) {
            return;
        }
        visitor.directory(&at.place);
        let (survey, verdicts) = match self.survey(&mut at) {
            Ok(surveyed) => surveyed,
            Err(error) => return self.fail(&error, at.place.shown()),
        };
        if survey.quiet.is_none() {
            self.abandon_census();
        }
        let visit = Visit {
            other_roots: self.roots_inside(&at.place),
            at,
            survey,
            verdicts,
        };
        if visit.at.depth == 0 && self.try_census(&visit, visitor) {
            return;
        }
        let entries = visit.survey.listing.entries.len();
        if entries <= BATCH {
            return self.entries(scope, &visit, 0..entries, visitor);
        }
        let visit = Arc::new(visit);
        for start in (0..entries).step_by(BATCH) {
            let visit = visit.clone();
            scope.spawn(move |scope| {
                self.entries(scope, &visit, start..entries.min(start + BATCH), visitor)
            });
        }
    }

    fn survey(&self, at: &mut Descent<'a>) -> io::Result<(Survey, Option<Arc<[Verdict]>>)> {
        if at.depth > MAX_DEPTH {
            return Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                "nested over 2,048 levels deep",
            ));
        }
        let memory = self.session.zip(at.node.as_ref());
        let survey = Survey::take(&at.place, memory, at.above)?;
        if self.selection.ignored == Ignored::Disregard || at.is_ignored {
            return Ok((survey, None));
        }
        if let Some(files) = survey.rule_files(&at.place, memory) {
            self.report_unread(&files, &at.place);
            if files.reach_outside {
                self.count_unwatched_rules(&at.place, &survey, &files);
            }
            at.rules = Rules::push(at.rules.take(), &at.place.real(), files);
        }
        let verdicts = at
            .rules
            .as_ref()
            .map(|rules| survey.listing.verdicts(rules, || at.place.real()))
            .transpose()?;
        Ok((survey, verdicts))
    }

    fn roots_inside(&self, place: &Place) -> Vec<&'a OsStr> {
        if self.selection.roots.len() == 1 {
            return Vec::new();
        }
        let real = place.real();
        let inside = self
            .selection
            .roots
            .iter()
            .filter(|root| root.real.parent() == Some(&real));
        inside.filter_map(|root| root.real.file_name()).collect()
    }

    fn offer(&self, file: &Found, visitor: &impl Visitor, tally: &mut Tally) {
        match visitor.file(file) {
            Err(error) => self.fail(&error, file.shown()),
            Ok(outcome) => tally.record(outcome),
        }
    }

    fn report_unread(&self, files: &RuleFiles, place: &Place) {
        for (path, error) in &files.problems {
            let inside = path
                .strip_prefix(&place.root.real)
                .map(|inside| place.root.show(&inside.to_string_lossy()));
            // An ignore file that the walk passes is reported when it is searched in its turn.
            if inside.is_err() || error.kind() != io::ErrorKind::PermissionDenied {
                self.fail(
                    error,
                    inside.unwrap_or_else(|_| "an outer ignore file".to_owned()),
                );
            }
        }
    }

    fn fail(&self, error: &io::Error, path: String) {
        self.abandon_census();
        if platform::is_out_of_descriptors(error) {
            let message = format!(
                "The process ran out of file descriptors at {path}. Raise `ulimit -n` or retry."
            );
            self.control.fail(Code::Failed.because(message));
        }
        self.tally.lock().record_failure(error, path);
    }

    fn add(&self, tally: Tally) {
        self.control
            .files_searched
            .fetch_add(tally.searched, Relaxed);
        self.tally.lock().add(tally);
    }
}
