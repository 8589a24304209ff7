//! Cursors: a snapshot's id, then a place in it. `id` or `id.30` is a place in the summary, and
//! `id.2.40` one in the snapshot's third listing. They hold no state, so each can be used again.

use std::sync::Arc;

use super::{FileMatches, Snapshot, store};
use crate::error::{Code, Result};
use crate::request::View;

const MAX_LISTINGS: usize = 4096;

/// A sequence of matches that is being paged through.
#[derive(Clone, PartialEq)]
pub struct Listing {
    /// Files and directories, as results spell them. Empty for all.
    pub paths: Vec<String>,
    pub view: View,
}

impl Listing {
    pub fn files<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a FileMatches> {
        let is_selected = |file: &&FileMatches| {
            self.paths.is_empty() || self.paths.iter().any(|path| file.is_under(path))
        };
        snapshot.matches.files.iter().filter(is_selected)
    }
}

pub enum Cursor {
    Summary { files_shown: usize },
    Matches { listing: Listing, shown: usize },
}

impl Cursor {
    pub fn open(text: &str) -> Result<(Arc<Snapshot>, Self)> {
        let parse = || {
            let mut parts = text.split('.');
            let snapshot = store::find(parts.next()?)?;
            let numbers: Vec<usize> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
            let cursor = match numbers[..] {
                [] => Self::Summary { files_shown: 0 },
                [files_shown] if files_shown <= snapshot.matches.files.len() => {
                    Self::Summary { files_shown }
                }
                [listing, shown] if shown <= snapshot.matches.kept => Self::Matches {
                    listing: snapshot.listings.lock().get(listing)?.clone(),
                    shown,
                },
                _ => return None,
            };
            Some((snapshot, cursor))
        };
        parse().ok_or_else(|| {
            let shown: String = text.chars().take(40).collect();
            Code::CursorInvalid.because(format!(
                "Cursor {shown:?} is unknown, expired or cleared. Run the search again."
            ))
        })
    }

    pub fn name(self, snapshot: &Snapshot) -> Result<String> {
        let id = &snapshot.id;
        match self {
            Self::Summary { files_shown: 0 } => Ok(id.clone()),
            Self::Summary { files_shown } => Ok(format!("{id}.{files_shown}")),
            Self::Matches { listing, shown } => {
                let mut listings = snapshot.listings.lock();
                let number = listings
                    .iter()
                    .position(|known| *known == listing)
                    .unwrap_or(listings.len());
                if number == MAX_LISTINGS {
                    return Err(Code::CursorInvalid
                        .because("This search has 4,096 selections open. Run it again."));
                }
                if number == listings.len() {
                    listings.push(listing);
                }
                Ok(format!("{id}.{number}.{shown}"))
            }
        }
    }
}
