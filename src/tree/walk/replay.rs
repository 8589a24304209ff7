//! Taking a census during a walk, and going through it in place of a later one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Ignored, Visit, Visitor, Walk};
use crate::tree::census::{Batch, Census, Terms, UnwatchedRules};
use crate::tree::place::{Found, Place};
use crate::tree::rules::RuleFiles;
use crate::tree::survey::Survey;
use crate::tree::tally::{Outcome, Reason, Tally};

/// Enough that no worker is left with a long task while the others idle.
const TASKS_FOR_THREAD: usize = 32;

impl<'a> Walk<'a> {
    /// Returns true if a census of this root has served for the walk. If not, one may now be under way.
    pub(super) fn try_census(&self, root: &Visit<'a>, visitor: &impl Visitor) -> bool {
        let selection = &self.selection;
        let is_plain = selection.roots.len() == 1
            && root.at.place.relative.is_empty()
            && selection.filter.is_open()
            && !selection.is_inverted
            && selection.ignored != Ignored::Mark;
        let Some((session, quiet)) = self.session.zip(root.survey.quiet).filter(|_| is_plain)
        else {
            return false;
        };
        let terms = Terms {
            quiet,
            rules: root.at.rules.as_ref().map(|rules| rules.digest),
            hidden: selection.hidden,
            reads_ignore_files: selection.ignored == Ignored::Skip,
        };
        let holds = |census: &Arc<Census>| {
            census
                .unwatched_rules
                .par_iter()
                .all(UnwatchedRules::are_unchanged)
        };
        let Some(census) = session.census(terms).filter(holds) else {
            // While files keep changing, a census would be out of date before it was used.
            self.is_counting.store(session.is_calm(), Relaxed);
            *self.census.lock() = session.is_calm().then(|| Census::new(terms, session.tick));
            return false;
        };
        if census.charge.is_none() {
            return false;
        }
        let is_behind = AtomicBool::new(false);
        let task = 1 + census.batches.len() / (TASKS_FOR_THREAD * rayon::current_num_threads());
        census
            .batches
            .par_chunks(task)
            .with_max_len(1)
            .for_each(|batches| {
                let mut tally = Tally::default();
                for batch in batches.iter().take_while(|_| !self.is_over(visitor)) {
                    self.replay(
                        &census,
                        batch,
                        &root.at.place,
                        visitor,
                        &mut tally,
                        &is_behind,
                    );
                }
                self.add(tally);
            });
        self.add(census.tally.clone());
        if is_behind.into_inner() {
            session.drop_census(terms);
        }
        true
    }

    fn replay(
        &self,
        census: &Census,
        batch: &Batch,
        root: &Place<'a>,
        visitor: &impl Visitor,
        tally: &mut Tally,
        is_behind: &AtomicBool,
    ) {
        let mut place = None;
        let make_place = || Place::new(root.root, batch.relative.clone());
        for file in &census.files[batch.files.clone()] {
            let signatures = census.signatures_of(file);
            if signatures.is_some_and(|signatures| visitor.rules_out(signatures)) {
                tally.record(Outcome::RuledOut);
            } else if !self.is_over(visitor) {
                let (place, ruled_out) = (place.get_or_insert_with(make_place), tally.ruled_out);
                self.offer(
                    &Found::listed(place, &batch.survey, file.entry as usize, false),
                    visitor,
                    tally,
                );
                // It has been signed since the census was taken.
                if signatures.is_none() && tally.ruled_out > ruled_out {
                    is_behind.store(true, Relaxed);
                }
            }
        }
        for &(entry, reason) in batch.left_out.iter().filter(|_| self.left_out.is_some()) {
            self.note_left_out(
                place.get_or_insert_with(make_place),
                &batch.survey,
                entry,
                reason,
            );
        }
    }

    pub(super) fn count(
        &self,
        visit: &Visit,
        offered: &[usize],
        left_out: Vec<(usize, Reason)>,
        tally: &Tally,
    ) {
        let batch = Batch {
            relative: visit.at.place.relative.clone(),
            survey: visit.survey.clone(),
            files: 0..0,
            left_out,
        };
        if let Some(census) = &mut *self.census.lock() {
            census.add(batch, offered, tally);
        }
    }

    pub(super) fn count_unwatched_rules(&self, place: &Place, survey: &Survey, files: &RuleFiles) {
        if let Some(census) = &mut *self.census.lock() {
            let (directory, markers) = (place.real(), survey.listing.markers);
            census.unwatched_rules.push(UnwatchedRules {
                directory,
                markers,
                digest: files.digest,
            });
        }
    }

    /// For a walk that has met something which the watch cannot vouch for.
    pub(super) fn abandon_census(&self) {
        self.is_counting.store(false, Relaxed);
    }

    pub(super) fn keep_census(&self, visitor: &impl Visitor) {
        let is_whole = self.is_counting.swap(false, Relaxed);
        let Some((mut census, session)) = self.census.lock().take().zip(self.session) else {
            return;
        };
        if self.is_over(visitor) {
            return;
        }
        if is_whole {
            census.files.shrink_to_fit();
            census.signatures.shrink_to_fit();
            census.charge = session.budget().charge(census.bytes());
        }
        if census.charge.is_none() {
            census = Census::new(census.terms, census.tick);
        }
        session.keep_census(Arc::new(census));
    }
}
