//! Further patterns that a file must hold for its matches to count. They run on the same read of the
//! file as the others, and only as far as their first match.

use super::hits::{FileHits, Hits};
use super::{PatternRun, Scan};

impl<'a> Scan<'a> {
    /// Their indices follow those of the runs.
    #[inline]
    pub(super) fn conditions(&self) -> impl Iterator<Item = (usize, &PatternRun<'a>)> + Clone {
        (self.runs.len()..).zip(&self.conditions)
    }

    pub(super) fn is_condition(&self, run_index: usize) -> bool {
        run_index >= self.runs.len()
    }

    /// Whether the rest of a file can be left unread.
    pub(super) fn has_enough_of(&self, hits: &FileHits) -> bool {
        hits.count(0) >= self.stop_after
            && self.conditions().all(|(index, _)| hits.count(index) > 0)
    }

    /// Each run's hits in a finished file. They count only if every condition is met. If one may
    /// have been missed, so may the runs' matches.
    pub(super) fn under_conditions(&self, mut hits: FileHits) -> Vec<Hits> {
        if self
            .conditions()
            .any(|(index, _)| hits.is_surely_absent(index))
        {
            return Vec::new();
        }
        let in_doubt = self.conditions().find(|(index, _)| hits.count(*index) == 0);
        let doubt = in_doubt.map(|(index, _)| std::mem::take(hits.of(index)));
        let mut runs = hits.into_runs();
        runs.truncate(self.runs.len());
        if let Some(doubt) = doubt {
            for run in runs.iter_mut().filter(|run| run.count > 0) {
                *run = doubt.without_lines();
            }
        }
        runs
    }
}
