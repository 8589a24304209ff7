//! Results as pages, and as text for a model, within size limits.

mod baseline;
mod files;
mod inspection;
mod listing;
mod page;
mod rows;
mod spill;
mod summary;
pub mod words;

pub use baseline::pi_grep_size;
pub use files::{ListedFile, file_list};
pub use inspection::inspection_report;
pub use listing::Surrounding;
pub use page::{Extras, first_page, match_page, summary_page};
pub use spill::{remove_spills, spill_directory};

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
fn caller_notes(notes: &Option<Vec<String>>) -> String {
    words::shortened(&notes.as_deref().unwrap_or_default().join("\n"), 500).into_owned()
}
