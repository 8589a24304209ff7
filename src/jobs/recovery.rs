//! What to do with the directories of hosts that are gone.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use super::directory::{JobDirectories, JobDirectory, log_path};
use super::platform::ProcessTree;
use super::record::{JobEnd, JobRecord, Leftovers, Sidecar};

/// How long the logs and results of a conversation wait for it to be resumed.
const RETENTION: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub struct RecoveredJob {
    pub record: JobRecord,
    pub log: PathBuf,
}

/// Adopts the directories of this conversation, and those with jobs that a host left unfinished in
/// `cwd`, and returns their jobs. Any other is removed once it is old and no job in it runs.
pub fn claim(
    root: &Path,
    conversation: &str,
    cwd: &Path,
    owned: &JobDirectories,
) -> io::Result<Vec<RecoveredJob>> {
    let mut claimed = Vec::new();
    if !root.exists() {
        return Ok(claimed);
    }
    for mut directory in JobDirectory::abandoned(root)? {
        let Some(mut jobs) = read_jobs(&directory.path) else {
            continue;
        };
        for job in &mut jobs {
            reopen_if_left_running(&mut job.record);
        }
        let is_own = directory.conversation().as_deref() == Some(conversation)
            || jobs
                .iter()
                .any(|job| job.record.conversation == conversation);
        let unfinished_here = jobs
            .iter()
            .any(|job| job.record.end.is_none() && job.record.cwd == cwd);
        let is_old = directory.age().is_some_and(|age| age > RETENTION);
        for job in &mut jobs {
            end_if_gone(job);
        }
        if is_own {
            owned.allow_reading(conversation, directory.path.clone());
        }
        if is_own || unfinished_here {
            owned.adopt(directory);
            claimed.extend(jobs);
        } else if is_old && jobs.iter().all(|job| job.record.end.is_some()) {
            // What cannot be removed now is tried again at the next start.
            let _ = directory.remove();
        }
    }
    // Ids can collide, and the conversation's own jobs must keep theirs.
    claimed.sort_by_key(|job| {
        let is_foreign = job.record.conversation != conversation;
        (is_foreign, job.record.started_at)
    });
    Ok(claimed)
}

/// `None` if the directory must be left alone, because not all of it is understood.
fn read_jobs(directory: &Path) -> Option<Vec<RecoveredJob>> {
    let mut jobs = Vec::new();
    for entry in fs::read_dir(directory).ok()? {
        let path = entry.ok()?.path();
        if path.extension() != Some("json".as_ref()) {
            continue;
        }
        match Sidecar::parse(&fs::read(path).ok()?) {
            Sidecar::Readable(record) => jobs.push(RecoveredJob {
                log: log_path(directory, &record.token),
                record: *record,
            }),
            Sidecar::Newer => return None,
            Sidecar::Damaged => {}
        }
    }
    Some(jobs)
}

/// A job that a quitting host left running is running again, if its processes still are.
fn reopen_if_left_running(record: &mut JobRecord) {
    let left_running = record.end.as_ref().is_some_and(|end| end.left_running);
    if left_running && ProcessTree::of(record).has_processes() {
        record.end = None;
        record.reported = false;
    }
}

/// Records an end for a job that ended while no host was following it.
fn end_if_gone(RecoveredJob { record, log }: &mut RecoveredJob) {
    if record.end.is_none() && !ProcessTree::of(record).has_processes() {
        // The last sign of life is the best guess at when it ended.
        let modified = fs::metadata(log).and_then(|log| log.modified()).ok();
        let last_output = modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let at = last_output.map_or(record.started_at, |since| since.as_millis() as u64);
        let known = record
            .leftovers
            .map(Leftovers::shell_end)
            .unwrap_or_default();
        record.end = Some(JobEnd {
            at,
            survivors: ProcessTree::of(record).has_lost_processes(),
            ..known
        });
    }
}
