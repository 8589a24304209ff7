//! The snapshots of recent searches, least recently used out first.

use std::sync::{Arc, LazyLock};

use lru::LruCache;
use parking_lot::Mutex;

use super::{Origin, Snapshot};
use crate::error::{Code, Result};
use crate::files::WalkStats;
use crate::matches::Matches;
use crate::rank::RankedFile;

const MAX_SNAPSHOTS: usize = 64;
const MAX_BYTES: usize = 128 << 20;

struct SnapshotStore {
    snapshots: LruCache<String, (Arc<Snapshot>, usize)>,
    bytes: usize,
}

impl Default for SnapshotStore {
    fn default() -> Self {
        Self {
            snapshots: LruCache::unbounded(),
            bytes: 0,
        }
    }
}

static STORE: LazyLock<Mutex<SnapshotStore>> = LazyLock::new(Mutex::default);

/// A search with no match gives no cursor, so its snapshot takes no place in the store.
pub fn keep(
    matches: Matches,
    ranking: Vec<RankedFile>,
    stats: WalkStats,
    origin: Origin,
) -> Result<Arc<Snapshot>> {
    let snapshot = Arc::new(Snapshot {
        id: random_id()?,
        matches,
        stats,
        origin,
        ranking,
        selections: Mutex::default(),
    });
    if snapshot.matches.total > 0 {
        let bytes = snapshot.bytes();
        let mut evicted = Vec::new();
        let mut store = STORE.lock();
        while (store.snapshots.len() >= MAX_SNAPSHOTS || store.bytes + bytes > MAX_BYTES)
            && let Some((_, (oldest, freed))) = store.snapshots.pop_lru()
        {
            store.bytes -= freed;
            evicted.push(oldest);
        }
        store.bytes += bytes;
        store
            .snapshots
            .push(snapshot.id.clone(), (snapshot.clone(), bytes));
        // Freeing thousands of lines need not delay the answer.
        rayon::spawn(move || drop(evicted));
    }
    Ok(snapshot)
}

pub fn find(id: &str) -> Option<Arc<Snapshot>> {
    STORE
        .lock()
        .snapshots
        .get(id)
        .map(|(snapshot, _)| snapshot.clone())
}

/// Forgets every snapshot. Returns them, as they take a while to drop.
pub fn clear_snapshots() -> impl Send {
    std::mem::take(&mut *STORE.lock())
}

/// How many snapshots there are, and their bytes.
pub fn snapshot_usage() -> (usize, usize) {
    let store = STORE.lock();
    (store.snapshots.len(), store.bytes)
}

/// 50 random bits, in letters and digits that are not mistaken for each other.
fn random_id() -> Result<String> {
    const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let bits = getrandom::u64()
        .map_err(|error| Code::Failed.because(format!("No random bytes for a cursor: {error}.")))?;
    Ok((0..10)
        .map(|place| ALPHABET[(bits >> (5 * place)) as usize % 32] as char)
        .collect())
}
