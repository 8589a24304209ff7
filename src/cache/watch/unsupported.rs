use std::sync::Arc;

use crate::cache::freshness::Epoch;
use crate::cache::node::DirNode;
use crate::tree::DirPath;

/// Cannot be started, so `watch` behaves as `verify`.
pub enum Watcher {}

impl Watcher {
    pub fn start() -> Option<Self> {
        None
    }

    pub fn len(&self) -> usize {
        match *self {}
    }

    pub fn drain(&mut self) -> bool {
        match *self {}
    }

    pub fn watch(&mut self, _: &Arc<DirNode>, _: &DirPath, _: (u64, u64)) -> Option<Epoch> {
        match *self {}
    }
}
