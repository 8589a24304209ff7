//! Results as pages, and as text for a model, within size limits.

mod baseline;
mod changes;
mod definitions;
mod directory;
mod files;
mod first_page;
mod inspection;
mod listed;
mod listing;
mod match_page;
mod page;
mod places;
mod roll_up;
mod rows;
mod summary;
mod summary_page;
pub mod words;

pub use baseline::baseline_size;
pub use changes::{ChangeListing, change_caveats, changes_statement, shown_path};
pub use definitions::{Definitions, lookup_gaps, no_definition, other_definitions};
pub use directory::DirectoryView;
pub use files::{GlobMatches, ListedFile, glob_reply};
pub use first_page::first_page;
pub use inspection::{InspectExtras, inspect_reply};
pub use match_page::match_page;
pub use page::Extras;
pub use places::{locate_reply, suggestions};
pub use summary_page::summary_page;

use crate::error::describe;
use crate::spill;

/// No text is longer.
const MAX_TEXT_BYTES: usize = 16 << 10;

/// Joins the parts that are not empty into lines.
fn assemble<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = parts
        .into_iter()
        .map(|part| part.trim_end_matches('\n'))
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n");
    // Only a path or a note that is itself enormous can get here.
    if text.len() > MAX_TEXT_BYTES {
        const CUT: &str = "…[cut at 16 KiB]";
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES - CUT.len()));
        text.push_str(CUT);
    }
    text
}

/// The caller's own lines, which may take only a small part of the text.
fn caller_notes(notes: &[String]) -> String {
    words::shortened(&notes.join("\n"), 500).into_owned()
}

/// Spills `rows`, which are `written` of `total`. Returns the file's path, and the line that tells the model.
fn spill_rows(
    rows: impl Iterator<Item: std::fmt::Display>,
    shown: usize,
    written: usize,
    total: usize,
) -> (Option<String>, String) {
    match spill::write(rows) {
        Ok(path) => {
            let held = if written == total {
                "all are".to_owned()
            } else {
                format!("the first {written} are")
            };
            let line = format!("Shown {shown} of {total}; {held} in {path}");
            (Some(path), line)
        }
        Err(error) => {
            let cause = describe(&error);
            (
                None,
                format!(
                    "Shown {shown} of {total}; the rest could not be saved to a file: {cause}."
                ),
            )
        }
    }
}
