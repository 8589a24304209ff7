//! Cursors: a snapshot's id, then a place in it. `id` or `id.30` is a place in the summary, and
//! `id.2.40` one in the snapshot's third selection. They hold no state, so each can be used again.

use std::sync::Arc;

use super::{Snapshot, store};
use crate::api::Order;
use crate::error::{Code, Result};
use crate::matches::FileMatches;
use crate::request::View;

const MAX_SELECTIONS: usize = 4096;

/// A sequence of matches that is being paged through.
#[derive(Clone, PartialEq)]
pub struct Selection {
    /// Indices into the search's files, in ascending order. `None` for all of them.
    pub files: Option<Arc<[u32]>>,
    pub view: View,
}

impl Selection {
    /// The best first or else in path order, as the search asked.
    pub fn files<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a FileMatches> {
        let is_ranked = snapshot.origin.request.order == Order::Best;
        let in_order = snapshot
            .ranking
            .iter()
            .enumerate()
            .map(move |(place, ranked)| if is_ranked { ranked.file } else { place });
        let is_selected = |&file: &usize| {
            self.files
                .as_ref()
                .is_none_or(|files| files.binary_search(&(file as u32)).is_ok())
        };
        in_order
            .filter(is_selected)
            .map(|file| &snapshot.matches.files[file])
    }
}

pub enum Cursor {
    Summary { files_shown: usize },
    Matches { selection: Selection, shown: usize },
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
                [selection, shown] if shown <= snapshot.matches.kept => Self::Matches {
                    selection: snapshot.selections.lock().get(selection)?.clone(),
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
            Self::Matches { selection, shown } => {
                let mut selections = snapshot.selections.lock();
                let number = selections
                    .iter()
                    .position(|known| *known == selection)
                    .unwrap_or(selections.len());
                if number == MAX_SELECTIONS {
                    return Err(Code::CursorInvalid
                        .because("This search has 4,096 selections open. Run it again."));
                }
                if number == selections.len() {
                    selections.push(selection);
                }
                Ok(format!("{id}.{number}.{shown}"))
            }
        }
    }
}
