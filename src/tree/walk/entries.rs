//! What becomes of each entry of a directory: left out, visited or descended into.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use rayon::Scope;

use super::{Descent, Ignored, Visit, Visitor, Walk};
use crate::request::Root;
use crate::tree::place::{Found, Place};
use crate::tree::platform::Kind;
use crate::tree::rules::Verdict;
use crate::tree::survey::Survey;
use crate::tree::tally::{LeftOut, Reason, Tally};

impl<'a> Walk<'a> {
    pub(super) fn entries<'s>(
        &'s self,
        scope: &Scope<'s>,
        visit: &Visit<'a>,
        batch: Range<usize>,
        visitor: &'s impl Visitor,
    ) {
        let Visit { at, survey, .. } = visit;
        let (mut tally, mut offered, mut left_out) = (Tally::default(), Vec::new(), Vec::new());
        let is_counting = self.is_counting.load(Relaxed);
        let way_from = |root: &'a Root| {
            Some((
                root.shown.as_str(),
                at.place
                    .root
                    .real
                    .strip_prefix(&root.real)
                    .ok()?
                    .join(&at.place.relative),
            ))
        };
        let mut filter = self
            .selection
            .filter
            .within(self.selection.roots.iter().filter_map(way_from));
        for index in batch {
            if self.is_over(visitor) {
                break;
            }
            let entry = &survey.listing.entries[index];
            let name = survey.listing.name(entry);
            let is_directory = entry.kind == Kind::Directory;
            if visit.other_roots.contains(&name) {
                continue;
            }
            let is_selected = match self.selection.is_inverted {
                false => filter.admits(name, is_directory),
                true => is_directory || !filter.admits_with_ancestors(name),
            };
            if !is_selected {
                tally.filtered += 1;
                continue;
            }
            let verdict = visit
                .verdicts
                .as_ref()
                .map_or(Verdict::Unmentioned, |verdicts| verdicts[index]);
            if let Some(reason) = self.reason_to_leave_out(entry.is_hidden, verdict, &mut tally) {
                self.note_left_out(&at.place, survey, index, reason);
                left_out.extend(is_counting.then_some((index, reason)));
                continue;
            }
            let is_ignored = at.is_ignored || verdict == Verdict::Ignored;
            match entry.kind {
                Kind::Symlink => tally.skipped.symlink += 1,
                Kind::Special => tally.skipped.special += 1,
                Kind::File => {
                    self.offer(
                        &Found::listed(&at.place, survey, index, is_ignored),
                        visitor,
                        &mut tally,
                    );
                    offered.extend(is_counting.then_some(index));
                }
                Kind::Directory => {
                    let memory = self.session.zip(at.node.as_ref());
                    let below = Descent {
                        place: at.place.child(name),
                        node: memory.and_then(|(session, node)| node.child(name, session.budget())),
                        rules: at.rules.clone(),
                        above: Some(survey.above()),
                        is_ignored,
                        depth: at.depth + 1,
                    };
                    scope.spawn(move |scope| self.directory(scope, below, visitor));
                }
            }
        }
        if is_counting {
            self.count(visit, &offered, left_out, &tally);
        }
        self.add(tally);
    }

    fn reason_to_leave_out(
        &self,
        is_hidden: bool,
        verdict: Verdict,
        tally: &mut Tally,
    ) -> Option<Reason> {
        let (reason, count) = match verdict {
            Verdict::Ignored if self.selection.ignored == Ignored::Skip => {
                (Reason::Ignored, &mut tally.skipped.ignored)
            }
            Verdict::Unmentioned if is_hidden && !self.selection.hidden => {
                (Reason::Hidden, &mut tally.skipped.hidden)
            }
            _ => return None,
        };
        *count += 1;
        Some(reason)
    }

    pub(super) fn note_left_out(
        &self,
        directory: &Place<'a>,
        survey: &Survey,
        index: usize,
        reason: Reason,
    ) {
        let entry = &survey.listing.entries[index];
        if let (Some(left_out), Kind::File | Kind::Directory) = (&self.left_out, entry.kind) {
            let place = directory.child(survey.listing.name(entry));
            left_out.lock().push(LeftOut {
                place,
                is_directory: entry.kind == Kind::Directory,
                reason,
            });
        }
    }
}
