//! The cache's tree of directories. A node stands for a path, whatever directory is there now.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::listing::Listing;
use super::survey::Survey;
use crate::budget::{Budget, Charge};

/// A node, its place in its parent's table, and the allocator's overhead on its parts.
const NODE_BYTES: usize = size_of::<Node>() + 160;

/// A stretch of time in which a watched directory has had no event. No two share a number.
#[derive(Clone, Copy, PartialEq)]
pub struct Quiet(pub std::num::NonZeroU64);

#[derive(Default)]
pub struct Node {
    pub state: Mutex<NodeState>,
    charge: Option<Charge>,
}

#[derive(Default)]
pub struct NodeState {
    pub children: HashMap<Box<OsStr>, Arc<Node>>,
    pub survey: Option<Survey>,
    /// `None` unless the directory is watched.
    pub quiet: Option<Quiet>,
    pub last_used: u64,
    pub identity: Option<(u64, u64)>,
}

impl Node {
    pub fn child(&self, name: &OsStr, budget: &Arc<Budget>) -> Option<Arc<Self>> {
        let mut state = self.state.lock();
        if let Some(child) = state.children.get(name) {
            return Some(child.clone());
        }
        let charge = Some(budget.charge(NODE_BYTES + name.len())?);
        let child = Arc::new(Self {
            state: Mutex::default(),
            charge,
        });
        state.children.insert(name.into(), child.clone());
        Some(child)
    }

    pub fn bytes(&self) -> usize {
        self.charge.as_ref().map_or(0, Charge::bytes)
    }

    /// Visits this node and all below it, each before its children are looked up.
    pub fn for_each(self: &Arc<Self>, mut visit: impl FnMut(&Self, &mut NodeState)) {
        let mut pending = vec![self.clone()];
        while let Some(node) = pending.pop() {
            let mut state = node.state.lock();
            visit(&node, &mut state);
            pending.extend(state.children.values().cloned());
        }
    }
}

impl NodeState {
    /// Records which directory is at this path. If it is another one, all below it is forgotten:
    /// the subdirectories of a moved directory get no event of their own.
    pub fn adopt(&mut self, identity: (u64, u64)) {
        if self
            .identity
            .replace(identity)
            .is_some_and(|known| known != identity)
        {
            (self.children, self.survey, self.quiet) = Default::default();
        }
    }

    pub fn forget_children_missing_from(&mut self, listing: &Listing) {
        if !self.children.is_empty() {
            let names: HashSet<_> = listing
                .entries
                .iter()
                .map(|entry| listing.name(entry))
                .collect();
            self.children.retain(|name, _| names.contains(&**name));
        }
    }
}

impl Quiet {
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only Linux has a watch")
    )]
    pub fn begin() -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(0);
        Self(std::num::NonZeroU64::MIN.saturating_add(ISSUED.fetch_add(1, Relaxed)))
    }
}
