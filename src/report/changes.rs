//! The changed files with their symbols, and what a search among them says of itself.

use std::path::Path;

use super::words::{self, counted};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, spill_rows};
use crate::api::{ChangeStatus, ChangedFile, ChangedSymbol, FileCount, Mode, Page};
use crate::git::{Changes, HEAD};
use crate::matches::MAX_KEPT_LINES;
use crate::request::SearchRequest;
use crate::scope::Root;

/// Set aside for the totals, the caller's notes and the closing lines.
const OTHER_BYTES: usize = 300;
const MAX_SYMBOLS_SHOWN: usize = 12;

/// `since HEAD`, or `since the merge base with main (1a2b3c4d)`.
fn since(changes: &Changes) -> String {
    let named = words::shortened(&changes.revision, 100);
    match &changes.bases[..] {
        _ if changes.revision == HEAD => "since HEAD".to_owned(),
        [base] => format!("since the merge base with {named} ({base:.8})"),
        _ => format!("since the merge base with {named}"),
    }
}

/// What a search of the changed files says first.
pub fn changes_statement(changes: &Changes, has_matches: bool) -> String {
    let key = if has_matches {
        "; + marks a changed line"
    } else {
        ""
    };
    format!("Only files changed {}{key}.", since(changes))
}

pub fn change_caveats(changes: &Changes, roots: &[Root]) -> Vec<String> {
    let describe = |(top, caveat): &(std::path::PathBuf, &str)| match shown_path(roots, top) {
        Some(path) if path != "." => format!("The repository at {} {caveat}.", words::path(&path)),
        _ => format!("The repository {caveat}."),
    };
    changes.caveats.iter().take(5).map(describe).collect()
}

/// How results spell a real path, if it is under one of `roots`.
pub fn shown_path(roots: &[Root], real: &Path) -> Option<String> {
    roots.iter().find_map(|root| root.spell(real))
}

/// A listing of changes. Names come first, and symbols take the room that is left.
pub struct ChangeListing<'a> {
    request: &'a SearchRequest,
    files: Vec<ChangedFile>,
    shown: usize,
    room: usize,
}

impl<'a> ChangeListing<'a> {
    pub fn new(files: Vec<ChangedFile>, request: &'a SearchRequest) -> Self {
        let budget = (4 * request.token_budget).min(MAX_TEXT_BYTES - 4000);
        let mut room = budget.saturating_sub(OTHER_BYTES);
        let mut shown = 0;
        for file in files
            .iter()
            .take(request.view.limit.unwrap_or(MAX_KEPT_LINES))
        {
            let bytes = heading(file).len() + 1;
            if bytes > room && shown > 0 && !request.view.raw {
                break;
            }
            room = room.saturating_sub(bytes);
            shown += 1;
        }
        Self {
            request,
            files,
            shown,
            room,
        }
    }

    /// The files that the page names.
    pub fn shown(&mut self) -> &mut [ChangedFile] {
        &mut self.files[..self.shown]
    }

    /// Whether the reply has any use for symbols.
    pub fn wants_symbols(&self) -> bool {
        !self.request.view.concise
            && (self.request.view.raw || self.shown == self.files.len() || self.room > 100)
    }

    pub fn page(
        mut self,
        changes: &Changes,
        roots: &[Root],
        statements: &[String],
        remarks: &[String],
    ) -> Page {
        let (total, request) = (self.files.len(), self.request);
        let has_more = self.shown < total;
        let totals = match total {
            0 => format!("No file changed {}.", since(changes)),
            _ => format!("{} changed {}.", counted(total, "file"), since(changes)),
        };
        let (spill_path, closing) = match (has_more, request.spill) {
            (false, _) => (None, String::new()),
            (true, true) => spill_rows(self.files.iter().map(heading), self.shown, total, total),
            (true, false) => (
                None,
                format!("Shown {} of {total}. Narrow with path or glob.", self.shown),
            ),
        };
        let (body, notes) = (self.body(), caller_notes(&request.notes));
        let opening = statements.iter().chain([&totals]).chain(remarks);
        let text = assemble(opening.chain([&notes, &body, &closing]).map(String::as_str));
        self.files.truncate(self.shown);
        let unmatched = |file: &ChangedFile| FileCount {
            path: file.path.clone(),
            count: 0,
        };
        Page {
            text: if request.view.raw {
                String::new()
            } else {
                text
            },
            mode: Mode::Summary,
            total_files: total,
            complete: true,
            has_more,
            files: self.files.iter().map(unmatched).collect(),
            searched_paths: roots.iter().map(|root| root.show("")).collect(),
            spill_path,
            changes: Some(self.files),
            ..Page::default()
        }
    }

    /// Every file gets as many symbols as all can have within the room.
    fn body(&self) -> String {
        let files = &self.files[..self.shown];
        let rows = |at_most| files.iter().map(move |file| symbol_row(file, at_most));
        let fitting = (1..=MAX_SYMBOLS_SHOWN)
            .rev()
            .find(|&at_most| rows(at_most).map(|row| row.len()).sum::<usize>() <= self.room);
        let mut body = String::new();
        for file in files {
            body += &heading(file);
            body.push('\n');
            body.extend(fitting.map(|at_most| symbol_row(file, at_most)));
        }
        if fitting.is_none() {
            body += "Narrow with path or glob to see the changed symbols.";
        }
        body
    }
}

/// `src/b.ts (renamed from src/a.ts, +3 -1)`
fn heading(file: &ChangedFile) -> String {
    let status = match (file.status, &file.from) {
        (_, Some(from)) => format!("renamed from {}", words::path(from)),
        (status, None) => status_word(status).to_owned(),
    };
    let counts = match (file.lines_added, file.lines_removed) {
        (Some(added), Some(removed)) => format!(", +{added} -{removed}"),
        _ => String::new(),
    };
    format!("{} ({status}{counts})", words::path(&file.path))
}

fn symbol_row(file: &ChangedFile, at_most: usize) -> String {
    let Some(symbols) = file.symbols.as_ref().filter(|symbols| !symbols.is_empty()) else {
        return String::new();
    };
    let is_new_file = matches!(file.status, ChangeStatus::Added | ChangeStatus::Untracked);
    let describe = |ChangedSymbol { status, symbol }: &ChangedSymbol| {
        let name = words::path(symbol.qualified_name.as_ref().unwrap_or(&symbol.name));
        let name = words::shortened(&name, 100);
        let lines = words::line_range(symbol.start_line, symbol.end_line);
        match status {
            ChangeStatus::Deleted => format!("{name} (deleted)"),
            ChangeStatus::Added if !is_new_file => format!("{name} {lines} (added)"),
            _ => format!("{name} {lines}"),
        }
    };
    format!(
        "  {}\n",
        words::first_of(symbols.iter().map(describe), at_most, symbols.len())
    )
}

fn status_word(status: ChangeStatus) -> &'static str {
    match status {
        ChangeStatus::Modified => "modified",
        ChangeStatus::Added => "added",
        ChangeStatus::Untracked => "untracked",
        ChangeStatus::Renamed => "renamed",
        ChangeStatus::Deleted => "deleted",
    }
}
