//! A page that lists matches.

use super::listed::Listed;
use super::page::{Extras, PageWriter};
use super::{summary, words};
use crate::api::{Mode, Order, Page};
use crate::control::Control;
use crate::error::Result;
use crate::matches::FileMatches;
use crate::snapshot::{Cursor, Selection, Snapshot};

pub fn match_page(
    snapshot: &Snapshot,
    selection: Selection,
    shown: usize,
    extras: &Extras,
    control: &Control,
) -> Result<Page> {
    let writer = PageWriter::new(snapshot, extras, selection.view, false, control);
    let files: Vec<_> = selection.files(snapshot).collect();
    let listed = writer
        .lister(writer.page_allowance(), &[])
        .list(&files, shown);
    writer.matches(listed, selection, Some(shown), false)
}

impl PageWriter<'_> {
    /// `shown` is how many matches earlier pages gave, and `None` on a search's own page.
    pub fn matches(
        &self,
        listed: Listed,
        selection: Selection,
        shown: Option<usize>,
        spills: bool,
    ) -> Result<Page> {
        let files: Vec<_> = selection.files(self.snapshot).collect();
        let kept: usize = files.iter().map(|file| file.kept).sum();
        let count: usize = files.iter().map(|file| file.count).sum();
        let (first, last) = (
            shown.unwrap_or(0) + 1,
            shown.unwrap_or(0) + listed.matches.len(),
        );
        let has_more = last < kept;
        let is_whole = first == 1 && last == count;
        let is_narrowed = selection.files.is_some();
        let scope = match (is_narrowed, words::line_range(first, last)) {
            _ if listed.matches.is_empty() => ". No more to list".to_owned(),
            (false, _) if is_whole => String::new(),
            (false, range) => format!("; showing {range}"),
            (true, _) if is_whole => format!("; showing the {count} in the selection"),
            (true, range) => format!("; showing {range} of the {count} in the selection"),
        };
        let unkept = if is_narrowed && !has_more {
            self.search_for_unkept(&files)
        } else {
            String::new()
        };
        let not_shown = if shown.is_none() && has_more {
            self.not_shown(last)
        } else {
            String::new()
        };
        // A search's own page always has a cursor, since its match numbers need one.
        let cursor = (has_more || shown.is_none())
            .then(|| {
                Cursor::Matches {
                    selection,
                    shown: last,
                }
                .name(self.snapshot)
            })
            .transpose()?;
        let next = match &cursor {
            _ if !self.view.follow_ups => String::new(),
            _ if self.view.concise && has_more && !spills => "Truncated.".to_owned(),
            Some(cursor) if !self.view.concise && has_more => {
                format!("Next page: cursor=\"{cursor}\"")
            }
            Some(cursor) if !self.view.concise => format!("cursor=\"{cursor}\""),
            _ => String::new(),
        };
        let caveats = listed.caveats();
        let body = self.lone_body(
            &self.extras.unmatched_body,
            &listed,
            self.budgeted_allowance().characters,
        );
        let (spill_path, spilled) = self.spill(spills && has_more, listed.matches.len());
        let page = self.finish(
            listed,
            Mode::Matches,
            &scope,
            [body, caveats, not_shown, unkept, next, spilled],
        );
        Ok(Page {
            cursor,
            has_more,
            spill_path,
            ..page
        })
    }

    /// What follows the first `listed` matches of a ranked search.
    fn not_shown(&self, mut listed: usize) -> String {
        if self.snapshot.origin.request.order == Order::Count || self.view.concise {
            return String::new();
        }
        let rest = self.snapshot.ranking.iter().map(|ranked| {
            let file = &self.snapshot.matches.files[ranked.file];
            let on_page = listed.min(file.kept);
            listed -= on_page;
            (ranked, file.count - on_page)
        });
        summary::not_shown(rest, self.snapshot, true)
    }

    fn search_for_unkept(&self, files: &[&FileMatches]) -> String {
        let paths: Vec<_> = files
            .iter()
            .filter(|file| file.kept < file.count)
            .map(|file| file.path.as_str())
            .collect();
        if paths.is_empty() {
            return String::new();
        }
        format!(
            "The other lines were not kept. Fetch them with {}",
            self.snapshot.search_in(&paths)
        )
    }
}
