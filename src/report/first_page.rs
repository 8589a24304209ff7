//! What a search's own page is: every match, the matches of the better files, a page of them, or a summary.

use super::listed::{Allowance, Listed};
use super::page::{Extras, PageWriter};
use super::rows::LINE_WIDTH;
use crate::api::{Mode, Order, Page};
use crate::control::Control;
use crate::error::Result;
use crate::matches::FileMatches;
use crate::snapshot::{Selection, Snapshot};
use crate::source::FileSymbol;
use crate::text::utf16_len;

/// What a row takes besides its line's text, at the least: `1: ` and a line break.
const ROW_CHARACTERS: usize = 4;
/// So few matches in lesser files cost less to list than to ask for.
const FEW_MATCHES: usize = 10;
/// A page of matches takes only this part of the budget if it cannot be whole anyway, or to list many lesser ones.
const BUDGET_PARTS: usize = 3;

pub fn first_page(snapshot: &Snapshot, extras: &Extras, control: &Control) -> Result<Page> {
    let request = &snapshot.origin.request;
    let writer = PageWriter::new(snapshot, extras, request.view, true, control);
    if snapshot.matches.total == 0 {
        return Ok(writer.no_matches());
    }
    if request.mode == Mode::Summary {
        return writer.summary(0, request.spill);
    }
    let everything = Selection {
        files: None,
        view: request.view,
    };
    let files: Vec<_> = everything.files(snapshot).collect();
    let has_own_size = request.view.limit.is_some() || request.view.raw || request.view.concise;
    let is_paged = has_own_size || request.mode == Mode::Matches || request.has_exact_context;

    let listed = if has_own_size || (is_paged && request.order == Order::Count) {
        Some(with_bodies(
            &writer,
            &files,
            writer.list(&files, writer.page_allowance(), &[]),
        ))
    } else {
        within_budget(&writer, &files, is_paged)
    };
    match listed {
        Some(listed) => writer.matches(listed, everything, None, request.spill),
        None => writer.summary(0, request.spill),
    }
}

/// `None` if not even the better files fit, unless the caller has asked for a page of matches.
fn within_budget(writer: &PageWriter, files: &[&FileMatches], is_paged: bool) -> Option<Listed> {
    let mut allowance = writer.budgeted_allowance();
    if is_paged {
        allowance.matches = writer.page_allowance().matches;
    }
    let better = &files[..writer
        .snapshot
        .ranking
        .iter()
        .take_while(|ranked| !ranked.is_lesser)
        .count()];
    let whole = |files: &[&FileMatches], allowance: Allowance| {
        let count: usize = files.iter().map(|file| file.count).sum();
        // Listing parses files, which is wasted on matches that cannot fit.
        let may_fit = count <= allowance.matches && rows_may_fit(files, allowance.characters);
        let listed = may_fit.then(|| writer.list(files, allowance, &[]))?;
        (listed.fits && listed.matches.len() == count).then_some(listed)
    };
    let part = Allowance {
        characters: allowance.characters / BUDGET_PARTS,
        ..allowance
    };
    let lesser_matches: usize = files[better.len()..].iter().map(|file| file.count).sum();
    let for_all = if is_paged && lesser_matches > FEW_MATCHES {
        part
    } else {
        allowance
    };
    if lesser_matches > 0
        && let Some(listed) = whole(files, for_all)
    {
        return Some(with_bodies(writer, files, listed));
    }
    match whole(better, allowance) {
        Some(listed) => Some(with_bodies(writer, better, listed)),
        None => is_paged.then(|| writer.list(better, part, &[])),
    }
}

/// Whether the paths and the matching lines alone, with no label or context, are within `characters`.
fn rows_may_fit(files: &[&FileMatches], characters: usize) -> bool {
    let paths = files.iter().map(|file| utf16_len(file.path.as_bytes()));
    let lines = files.iter().flat_map(|file| &file.lines);
    let rows = lines.map(|line| ROW_CHARACTERS + utf16_len(&line.clipped(LINE_WIDTH).text));
    paths
        .chain(rows)
        .try_fold(characters, usize::checked_sub)
        .is_some()
}

/// Lists `files` again with each of the likely bodies that fits the budget and pushes no match off the page.
fn with_bodies(writer: &PageWriter, files: &[&FileMatches], mut listed: Listed) -> Listed {
    let allowance = Allowance {
        matches: listed.matches.len(),
        ..writer.budgeted_allowance()
    };
    let mut shown: Vec<&FileSymbol> = Vec::new();
    for body in &writer.extras.bodies {
        shown.push(body);
        let fuller = writer.list(files, allowance, &shown);
        if fuller.fits && fuller.matches.len() == listed.matches.len() {
            listed = fuller;
        } else {
            shown.pop();
        }
    }
    listed
}
