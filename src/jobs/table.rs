//! The table of background jobs, which gives each its id.

use std::sync::Arc;

use super::job::ShellJob;

const ID_PREFIX: &str = "bg-";
/// How many jobs stay listed once they have ended and been reported.
const MAX_REPORTED_JOBS: usize = 100;

#[derive(Default)]
pub struct JobTable {
    entries: Vec<JobEntry>,
    /// Outlasts the entries, so that a new job never gets the id of one that was dropped.
    highest_number: u32,
}

struct JobEntry {
    number: u32,
    job: Arc<ShellJob>,
}

impl JobTable {
    /// In the order in which they were added.
    pub fn jobs(&self) -> Vec<Arc<ShellJob>> {
        self.entries.iter().map(|entry| entry.job.clone()).collect()
    }

    /// Gives the job the next id. A recovered job keeps its own, unless that is taken.
    pub fn insert(&mut self, job: &Arc<ShellJob>) {
        let number = match job.record().id.as_deref().and_then(parse_id) {
            Some(own) if self.entries.iter().all(|entry| entry.number != own) => own,
            _ => self.highest_number.saturating_add(1),
        };
        self.highest_number = self.highest_number.max(number);
        job.update(|record| record.id = Some(format!("{ID_PREFIX}{number}")));
        self.entries.push(JobEntry {
            number,
            job: job.clone(),
        });
        self.drop_oldest_reported();
    }

    /// A job that is running, or whose result is still owed, is never dropped.
    fn drop_oldest_reported(&mut self) {
        let mut reported = Vec::new();
        for entry in &self.entries {
            if let Some(ended_at) = entry.job.reported_end_time() {
                reported.push((ended_at, entry.number));
            }
        }
        reported.sort_unstable();
        let excess = reported.len().saturating_sub(MAX_REPORTED_JOBS);
        for &(_, number) in &reported[..excess] {
            self.entries.retain(|entry| entry.number != number);
        }
    }
}

fn parse_id(id: &str) -> Option<u32> {
    id.strip_prefix(ID_PREFIX)?.parse().ok()
}
