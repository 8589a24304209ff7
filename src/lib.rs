//! Code search for coding agents, as a Node addon. `docs/architecture.md` is the map.

mod api;
mod assist;
mod binding;
mod cache;
mod calls;
mod control;
mod error;
mod files;
mod git;
mod jobs;
mod locate;
mod matches;
mod notebook;
mod pattern;
mod platform;
mod rank;
mod report;
mod request;
mod scan;
mod scope;
mod snapshot;
mod source;
mod spill;
mod text;
mod tree;
mod workers;
