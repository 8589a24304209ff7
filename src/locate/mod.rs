//! Finding code from words, with no index but the cache's signatures.
//!
//! A [`Shortlist`] visits a scope and keeps the files that a rater scores highest. One rater answers a
//! [`Question`], and another finds what is closest to a [`Miss`].

mod hit_lines;
mod miss;
mod passage;
mod places;
mod prose;
mod question;
mod sample;
mod shortlist;
mod terms;

pub use miss::{Miss, Suggestion};
pub use places::{FoundPlace, best_places};
pub use question::Question;
pub use sample::Sample;
pub use shortlist::Shortlist;
