//! A page that names files.

use super::page::{Extras, PageWriter, SUMMARY_CLOSING_CHARACTERS};
use super::summary;
use super::words::{self, counted};
use crate::api::{Mode, Order, Page};
use crate::control::Control;
use crate::error::Result;
use crate::request::View;
use crate::snapshot::{Cursor, Snapshot};

pub fn summary_page(
    snapshot: &Snapshot,
    files_shown: usize,
    view: View,
    extras: &Extras,
    control: &Control,
) -> Result<Page> {
    PageWriter::new(snapshot, extras, view, false, control).summary(files_shown, false)
}

impl PageWriter<'_> {
    pub fn summary(&self, skip: usize, spills: bool) -> Result<Page> {
        let mut allowance = self.budgeted_allowance();
        allowance.characters = allowance
            .characters
            .saturating_sub(SUMMARY_CLOSING_CHARACTERS);
        let listed = summary::summarize(
            self.snapshot,
            skip,
            self.view.raw,
            allowance,
            self.extras.labels,
        );
        let shown = skip + listed.files.len();
        let rest = &self.snapshot.ranking[shown..];
        let cursor = Cursor::Summary { files_shown: shown }.name(self.snapshot)?;

        let is_by_count = self.snapshot.origin.request.order == Order::Count;
        let scope = match (listed.files.len(), skip) {
            (0, _) => ". No more files".to_owned(),
            (_, 0) if is_by_count => ". By count, each with its first match".to_owned(),
            (1, 0) if rest.is_empty() => String::new(),
            (_, 0) => ", best first".to_owned(),
            _ => format!(". Files {}", words::line_range(skip + 1, shown)),
        };
        let rest_by_kind = rest
            .iter()
            .filter(|_| !is_by_count)
            .map(|ranked| (ranked, self.snapshot.matches.files[ranked.file].count));
        let not_shown = summary::not_shown(rest_by_kind, self.snapshot, false);
        let bodies = self
            .extras
            .unmatched_body
            .iter()
            .chain(&self.extras.bodies)
            .filter(|body| body.part.is_none());
        let body = self.lone_body(bodies, &listed, allowance.characters);
        let more = match rest.len() {
            0 => String::new(),
            left => format!(", or mode=\"summary\" for {}", counted(left, "more file")),
        };
        let next = if self.view.follow_ups {
            format!("cursor=\"{cursor}\" lists the matches; add paths or glob to choose{more}.")
        } else {
            String::new()
        };
        let (spill_path, spilled) = self.spill(spills, listed.matches.len());
        let page = self.finish(
            listed,
            Mode::Summary,
            &scope,
            [not_shown, body, next, spilled],
        );
        Ok(Page {
            cursor: Some(cursor),
            has_more: !rest.is_empty(),
            spill_path,
            ..page
        })
    }
}
