//! What is remembered about ignore rules apart from verdicts: each repository's tracked paths, and
//! each root's waivers.

use std::collections::HashMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use lru::LruCache;
use parking_lot::Mutex;

use super::freshness::Validity;
use super::memory::Charge;
use super::{IDLE_CALLS, Session};
use crate::git::{IndexFile, TrackedPaths};
use crate::tree::{RootWaivers, Rules};

const ROOTS: NonZeroUsize = NonZeroUsize::new(64).unwrap();

pub(super) struct RuleRecords {
    indexes: Mutex<HashMap<IndexFile, IndexRecord>>,
    /// By root and the digest of its rules, which is all that they depend on.
    waivers: Mutex<LruCache<(PathBuf, u64), Arc<RootWaivers>>>,
}

struct IndexRecord {
    validity: Validity,
    tracked: Arc<TrackedPaths>,
    /// The number of the last call that used it.
    last_used: u64,
    charge: Charge,
}

impl Default for RuleRecords {
    fn default() -> Self {
        Self {
            indexes: Mutex::default(),
            waivers: Mutex::new(LruCache::new(ROOTS)),
        }
    }
}

impl RuleRecords {
    /// Drops idle indexes, and returns the bytes that the others take.
    pub fn sweep(&self, call: u64) -> usize {
        let mut indexes = self.indexes.lock();
        indexes.retain(|_, record| record.last_used + IDLE_CALLS >= call);
        indexes.values().map(|record| record.charge.bytes()).sum()
    }
}

/// What `index` holds now. It is read only if its stamp has moved.
pub fn tracked_paths(
    index: &IndexFile,
    session: Option<&Session>,
) -> io::Result<Arc<TrackedPaths>> {
    let now = SystemTime::now();
    let Some((file, stamp)) = index.open()? else {
        return Ok(Arc::default());
    };
    let Some(session) = session else {
        return index.read(&file, &stamp).map(Arc::new);
    };
    let records = &session.cache.rules.indexes;
    if let Some(record) = records.lock().get_mut(index)
        && record.validity.has_stamp(&stamp)
    {
        record.last_used = session.call;
        return Ok(record.tracked.clone());
    }
    let tracked = Arc::new(index.read(&file, &stamp)?);
    let validity = Validity::of_index(&file, &stamp, now);
    let mut records = records.lock();
    // The old record is refunded only now, so that a full cache has not given its room away.
    records.remove(index);
    if let Some(validity) = validity
        && let Some(charge) = session.budget().charge(tracked.bytes())
    {
        let record = IndexRecord {
            validity,
            tracked: tracked.clone(),
            last_used: session.call,
            charge,
        };
        records.insert(index.clone(), record);
    }
    Ok(tracked)
}

/// Remembering these saves a warm search from compiling any rules.
pub fn root_waivers(
    rules: &Arc<Rules>,
    root: &Path,
    session: Option<&Session>,
) -> io::Result<Arc<RootWaivers>> {
    let records = session.map(|session| &session.cache.rules.waivers);
    let key = (root.to_owned(), rules.digest);
    if let Some(waivers) = records.and_then(|records| records.lock().get(&key).cloned()) {
        return Ok(waivers);
    }
    let waivers = Arc::new(RootWaivers::find(rules, root)?);
    if let Some(records) = records {
        records.lock().put(key, waivers.clone());
    }
    Ok(waivers)
}
