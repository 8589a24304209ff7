//! What to do with the directories of hosts that are gone.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::directory::{Directories, Directory, log_path};
use super::platform::Tree;
use super::record::{End, Record, Sidecar};

pub struct Found {
    pub record: Record,
    pub log: PathBuf,
}

/// Adopts the directories of this conversation, and those with jobs that a crash interrupted in `cwd`, and
/// returns their jobs. Any other directory is removed, unless a job in it still runs.
pub fn claim(
    root: &Path,
    conversation: &str,
    cwd: &Path,
    owned: &Directories,
) -> io::Result<Vec<Found>> {
    let mut claimed = Vec::new();
    if !root.exists() {
        return Ok(claimed);
    }
    for directory in Directory::abandoned(root)? {
        let Some(mut jobs) = read_jobs(&directory.path) else {
            continue;
        };
        let ours = jobs.iter().any(|Found { record, .. }| {
            record.conversation == conversation || (record.end.is_none() && record.cwd == cwd)
        });
        jobs.iter_mut().for_each(settle_if_gone);
        if ours {
            owned.adopt(directory);
            claimed.extend(jobs);
        } else if jobs.iter().all(|job| job.record.end.is_some()) {
            // What cannot be removed now is tried again at the next start.
            let _ = directory.remove();
        }
    }
    // Ids can collide, and the conversation's own jobs must keep theirs.
    claimed.sort_by_key(|Found { record, .. }| {
        (record.conversation != conversation, record.started_at)
    });
    Ok(claimed)
}

/// `None` if the directory must be left alone, because not all of it is understood.
fn read_jobs(directory: &Path) -> Option<Vec<Found>> {
    let mut jobs = Vec::new();
    for entry in fs::read_dir(directory).ok()? {
        let path = entry.ok()?.path();
        if path
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            match Sidecar::parse(&fs::read(path).ok()?) {
                Sidecar::Readable(record) => jobs.push(Found {
                    log: log_path(directory, &record.token),
                    record: *record,
                }),
                Sidecar::Newer => return None,
                Sidecar::Damaged => {}
            }
        }
    }
    Some(jobs)
}

fn settle_if_gone(Found { record, log }: &mut Found) {
    if record.end.is_none() && Tree::of(record).shell_exit().is_some() {
        // The last sign of life is the best guess at when it ended.
        let modified = fs::metadata(log).and_then(|log| log.modified()).ok();
        let last_output = modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let at = last_output.map_or(record.started_at, |since| since.as_millis() as u64);
        record.end = Some(End {
            at,
            ..End::default()
        });
    }
}
