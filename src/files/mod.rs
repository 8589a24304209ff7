//! The sources of a call's files: a [`Walk`] of the tree, or a list that an earlier walk left in the
//! cache. Each hands its files to a [`Visitor`] through a [`Traversal`], which keeps the counts.

mod bounded;
mod cached_list;
mod entry;
mod excluded;
mod stats;
mod traversal;
mod walk;

use std::io;

pub use bounded::{BoundedVisitor, VisitLimits};
pub use cached_list::visit_list;
pub use entry::FileEntry;
pub use excluded::{Excluded, ExcludedEntries};
pub use stats::{Outcome, WalkStats};
pub use traversal::Traversal;
pub use walk::Walk;

use crate::cache::Signature;
use crate::tree::DirPath;

/// What a call does with its files. It is called from several threads, in no particular order.
pub trait Visitor: Sync {
    /// An error is recorded against the file, and the traversal goes on.
    fn file(&self, file: &FileEntry) -> io::Result<Outcome>;

    /// Whether a file whose blocks have these signatures need not be visited.
    fn rules_out(&self, _: &[Signature]) -> bool {
        false
    }

    /// Called by a walk before it visits a directory's entries.
    fn directory(&self, _: &DirPath) {}

    /// Once this is true, the traversal stops.
    fn has_enough(&self) -> bool {
        false
    }
}
