//! The cache's tree of directories. A node stands for a path, whatever directory is there now.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::sync::Arc;

use parking_lot::Mutex;

use super::directory::DirState;
use super::freshness::Epoch;
use super::memory::{Charge, MemoryBudget};
use crate::tree::Listing;

/// A node, its place in its parent's table, and the allocator's overhead on its parts.
const NODE_BYTES: usize = size_of::<DirNode>() + 160;

#[derive(Default)]
pub struct DirNode {
    pub state: Mutex<NodeState>,
    charge: Option<Charge>,
}

#[derive(Default)]
pub struct NodeState {
    pub children: HashMap<Box<OsStr>, Arc<DirNode>>,
    pub directory: Option<DirState>,
    /// The current epoch. `None` unless the directory is watched.
    pub epoch: Option<Epoch>,
    /// The number of the last call that came here.
    pub last_used: u64,
    pub identity: Option<(u64, u64)>,
}

impl DirNode {
    /// `None` if it is new and there is no room for it.
    pub fn child(&self, name: &OsStr, budget: &Arc<MemoryBudget>) -> Option<Arc<Self>> {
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
    /// Records which directory is at this path. If it is another one, all below it is forgotten,
    /// because the subdirectories of a moved directory get no event of their own.
    pub fn set_identity(&mut self, identity: (u64, u64)) {
        if self.identity.is_some_and(|known| known != identity) {
            self.children = HashMap::new();
            self.directory = None;
            self.epoch = None;
        }
        self.identity = Some(identity);
    }

    pub fn forget_children_missing_from(&mut self, listing: &Listing) {
        if !self.children.is_empty() {
            let names: HashSet<_> = listing.names().collect();
            self.children.retain(|name, _| names.contains(&**name));
        }
    }
}
