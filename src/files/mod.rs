//! The sources of a call's files: a [`Walk`] of the tree, or a list that an earlier walk left in the
//! cache. Each hands its files to a [`Visitor`] through a [`Traversal`], which keeps the counts.

mod bounded;
mod cached_list;
mod entry;
mod excluded;
mod source;
mod stats;
mod traversal;
mod walk;

use std::io;

pub use bounded::BoundedVisitor;
pub use entry::FileEntry;
pub use excluded::{Excluded, ExcludedEntries};
#[cfg(test)]
pub use source::FileSource;
pub use source::visit_scope;
pub use stats::{Outcome, WalkStats};
pub use traversal::Traversal;
pub use walk::Walk;

use crate::cache::Signature;
use crate::platform::EntryKind;

/// What a call does with its files. It is called from several threads, in no particular order.
pub trait Visitor: Sync {
    /// An error is recorded against the file, and the traversal goes on.
    fn file(&self, file: &FileEntry) -> io::Result<Outcome>;

    /// Whether a file whose blocks have these signatures need not be visited.
    fn rules_out(&self, _: &[Signature]) -> bool {
        false
    }

    /// If so, a file that is known to be binary need not be visited.
    fn reads_text(&self) -> bool {
        false
    }

    /// Whether a walk should call [`Self::other_entry`].
    fn wants_other_entries(&self) -> bool {
        false
    }

    /// Called for each entry that is no regular file and that the call may see. The flag says whether the
    /// scope's filter would select a file of that name.
    fn other_entry(&self, _: &FileEntry, _: EntryKind, _is_selected: bool) {}

    /// Once this is true, the traversal stops.
    fn has_enough(&self) -> bool {
        false
    }
}
