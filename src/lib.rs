//! Code search for coding agents, as a Node addon. `docs/architecture.md` is the map.

mod api;
mod assist;
mod binding;
mod budget;
mod calls;
mod control;
mod error;
mod jobs;
mod pattern;
mod report;
mod request;
mod scan;
mod signature;
mod snapshot;
mod source;
mod text;
mod tree;
mod workers;
