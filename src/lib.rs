//! Code search for coding agents, as a Node addon. `docs/architecture.md` is the map.

pub mod api;
mod binding;
pub mod control;
pub mod error;
mod jobs;
pub mod source;
