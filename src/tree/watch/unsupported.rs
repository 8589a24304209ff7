use std::sync::Arc;

use crate::tree::node::{Node, Quiet};
use crate::tree::place::Place;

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

    pub fn watch(&mut self, _: &Arc<Node>, _: &Place, _: (u64, u64)) -> Option<Quiet> {
        match *self {}
    }
}
