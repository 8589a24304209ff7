//! Checks that are made ahead of the calls that need them. Such calls count as having begun with the checks.

use std::time::{Duration, Instant};

use super::freshness::Epoch;
use super::{Basis, Cache, CachePolicy, Session};

/// A call that comes later than this, as after a question to the user, checks everything again.
const LIFETIME: Duration = Duration::from_secs(5);

/// A digest of the name that the caller gave it.
#[derive(Clone, Copy, PartialEq)]
pub struct PreparationId(u128);

impl PreparationId {
    pub fn named(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_128(name.as_bytes()))
    }
}

/// Only the latest is kept, since a record holds only one epoch.
pub(super) struct Preparation {
    id: PreparationId,
    epoch: Epoch,
    began: Instant,
}

impl Cache {
    pub(super) fn prepared_basis(&self, id: PreparationId) -> Option<Basis> {
        let latest = self.preparation.lock();
        let preparation = latest
            .as_ref()
            .filter(|latest| latest.id == id && latest.began.elapsed() < LIFETIME)?;
        Some(Basis {
            epoch: Some(preparation.epoch),
            list_generation: Some(self.file_lists.lock().generation()),
        })
    }
}

impl Session {
    /// As [`Self::begin`], for the work that later calls name as their preparation.
    pub fn prepare(policy: CachePolicy) -> Option<Self> {
        let mut session = Self::begin(CachePolicy {
            prepared: None,
            ..policy
        })?;
        // A watch needs none: what is checked under it stays so until an event.
        if let Some((id, epoch)) = policy.prepared.zip(session.basis.epoch) {
            let mut latest = session.cache.preparation.lock();
            *latest = Some(Preparation {
                id,
                epoch,
                began: Instant::now(),
            });
            let mut lists = session.cache.file_lists.lock();
            lists.invalidate();
            session.basis.list_generation = Some(lists.generation());
        }
        Some(session)
    }
}
