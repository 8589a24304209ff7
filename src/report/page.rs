//! A whole page: totals first, then the matches or the summary, then the next step.

use super::definitions::Definitions;
use super::listing::{Allowance, Listed, Lister};
use super::words::{self, counted};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, rows, spill_rows, summary};
use crate::api::{Mode, Order, Page, Reinterpretation};
use crate::control::Control;
use crate::error::Result;
use crate::matches::{FileMatches, Partial};
use crate::request::View;
use crate::snapshot::{Cursor, Selection, Snapshot};
use crate::source::{FileSymbol, ParsedFiles};
use crate::text::utf16_len;

/// Set aside for the lines that are written last: what the page shows, and how to go on.
const CLOSING_BYTES: usize = 2400;
const CURSOR_CHARACTERS: usize = 32;
const SUMMARY_CLOSING_CHARACTERS: usize = 200;

/// What a page says besides its matches.
#[derive(Default)]
pub struct Extras<'a> {
    pub reinterpretation: Option<Reinterpretation>,
    /// What was run or searched in place of what was written. These lines come first.
    pub statements: Vec<String>,
    pub remarks: Vec<String>,
    pub definitions: Definitions,
    /// Symbols to show whole if there is room, the most worthwhile first.
    pub bodies: Vec<FileSymbol>,
    /// Present if matches are to say which symbol they are in.
    pub labels: Option<&'a ParsedFiles<'a>>,
    pub caller_notes: Vec<String>,
}

pub(super) struct PageWriter<'a> {
    pub snapshot: &'a Snapshot,
    pub extras: &'a Extras<'a>,
    view: View,
    statements: String,
    /// The lines between the totals and the body.
    preamble: String,
    control: &'a Control,
}

pub fn summary_page(
    snapshot: &Snapshot,
    files_shown: usize,
    view: View,
    extras: &Extras,
    control: &Control,
) -> Result<Page> {
    PageWriter::new(snapshot, extras, view, false, control).summary(files_shown, false)
}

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

impl<'a> PageWriter<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        extras: &'a Extras,
        view: View,
        is_first: bool,
        control: &'a Control,
    ) -> Self {
        let matches = &snapshot.matches;
        let mut lines = Vec::new();
        if matches!(
            matches.partial,
            Some(Partial::TooManyLines | Partial::TooManyBytes)
        ) {
            lines.push(format!("Counts are exact, but only the first {} lines were kept. Narrow the search for the rest.", matches.kept));
        }
        if is_first {
            lines.extend([
                words::problems(&snapshot.stats),
                words::not_utf8(&matches.gaps.not_utf8),
                words::notebook_outputs(&matches.gaps.notebook_outputs),
            ]);
        }
        lines.extend(extras.remarks.iter().cloned());
        lines.push(caller_notes(&extras.caller_notes));
        lines.extend(extras.definitions.lines(matches, view));
        let statements = assemble(extras.statements.iter().map(String::as_str));
        Self {
            snapshot,
            extras,
            view,
            statements,
            preamble: assemble(lines.iter().map(String::as_str)),
            control,
        }
    }

    pub fn page_allowance(&self) -> Allowance {
        let bytes = MAX_TEXT_BYTES
            .saturating_sub(self.statements.len() + self.preamble.len() + CLOSING_BYTES);
        Allowance {
            matches: self.view.page_size(),
            bytes,
            characters: usize::MAX,
        }
    }

    pub fn budgeted_allowance(&self) -> Allowance {
        let opening = utf16_len(self.statements.as_bytes())
            + utf16_len(self.preamble.as_bytes())
            + self.totals().len();
        let has_lesser = self
            .snapshot
            .ranking
            .last()
            .is_some_and(|ranked| ranked.is_lesser);
        let closing = if has_lesser {
            SUMMARY_CLOSING_CHARACTERS
        } else {
            CURSOR_CHARACTERS
        };
        let characters =
            (4 * self.snapshot.origin.request.token_budget).saturating_sub(opening + closing);
        Allowance {
            matches: self.snapshot.matches.kept,
            characters,
            ..self.page_allowance()
        }
    }

    fn lister<'l>(&'l self, allowance: Allowance, bodies: &'l [&'l FileSymbol]) -> Lister<'l> {
        Lister {
            view: self.view,
            allowance,
            labels: self.extras.labels,
            bodies,
            control: self.control,
        }
    }

    pub fn list(
        &self,
        files: &[&FileMatches],
        allowance: Allowance,
        bodies: &[&FileSymbol],
    ) -> Listed {
        self.lister(allowance, bodies).list(files, 0)
    }

    fn totals(&self) -> String {
        let (matches, stats) = (&self.snapshot.matches, &self.snapshot.stats);
        let totals = format!(
            "{} in {}",
            counted(matches.total, "match"),
            counted(matches.total_files, "file")
        );
        match matches.partial {
            _ if matches.total == 0 => format!(
                "No matches in {}{}",
                counted(stats.searched, "file"),
                words::skipped(stats.skipped)
            ),
            Some(Partial::StoppedEarly) => format!("At least {totals} (stopped early)"),
            _ => totals,
        }
    }

    /// The likeliest body on its own, for a page that lists no matches around it.
    fn body_within(&self, characters: usize) -> String {
        let mut bodies = self.extras.bodies.iter().map(rows::body);
        bodies
            .find(|text| text.len() <= characters.min(self.page_allowance().bytes / 2))
            .unwrap_or_default()
    }

    /// The definition that a qualified name asks for, which no match leads to.
    fn body_without_matches(&self, listed: &Listed) -> String {
        let has_match = |body: &FileSymbol| {
            let file = self.snapshot.matches.file_at(&body.path);
            file.is_some_and(|file| {
                file.lines
                    .iter()
                    .any(|line| body.lines().contains(&line.number))
            })
        };
        match self.extras.bodies.first() {
            Some(body) if !has_match(body) => {
                let allowance = self.budgeted_allowance();
                let text = rows::body(body);
                let fits =
                    listed.text.len() + text.len() <= allowance.characters.min(allowance.bytes);
                if fits { text } else { String::new() }
            }
            _ => String::new(),
        }
    }

    pub fn no_matches(&self) -> Page {
        self.finish(
            Listed::default(),
            Mode::Matches,
            "",
            [self.body_within(self.budgeted_allowance().characters)],
        )
    }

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
        let body = self.body_within(allowance.characters.saturating_sub(listed.text.len()));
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
        let body = self.body_without_matches(&listed);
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

    fn spill(&self, is_wanted: bool, shown: usize) -> (Option<String>, String) {
        if !is_wanted {
            return (None, String::new());
        }
        let everything = Selection {
            files: None,
            view: self.view,
        };
        let rows = everything.files(self.snapshot).flat_map(|file| {
            let path = words::path(&file.path);
            file.lines[..file.kept]
                .iter()
                .map(move |line| format!("{path}:{}: {}", line.number, rows::content(line)))
        });
        spill_rows(
            rows,
            shown,
            self.snapshot.matches.kept,
            self.snapshot.matches.total,
        )
    }

    fn finish<const N: usize>(
        &self,
        listed: Listed,
        mode: Mode,
        scope: &str,
        closing: [String; N],
    ) -> Page {
        let Snapshot {
            matches,
            stats,
            origin,
            ..
        } = self.snapshot;
        let totals = format!("{}{scope}.", self.totals());

        let opening = [
            self.statements.as_str(),
            &totals,
            &self.preamble,
            &listed.text,
        ];
        Page {
            text: if self.view.raw {
                String::new()
            } else {
                assemble(
                    opening
                        .into_iter()
                        .chain(closing.iter().map(String::as_str)),
                )
            },
            mode,
            total_matches: matches.total,
            total_files: matches.total_files,
            complete: matches.partial.is_none(),
            partial_reason: matches.partial.map(|partial| match partial {
                Partial::StoppedEarly => "SEARCH_STOPPED_EARLY",
                Partial::TooManyLines => "SEARCH_MATCH_LIMIT",
                Partial::TooManyBytes => "SEARCH_RAW_OUTPUT_OVERFLOW",
            }),
            files: listed.files,
            matches: listed.matches,
            context: (self.view.raw && !self.view.context.is_none()).then_some(listed.context),
            files_searched: stats.searched,
            searched_paths: origin.roots.iter().map(|root| root.show("")).collect(),
            skipped: stats.skipped,
            unread: (!stats.problems.is_empty()).then(|| stats.problems.keys().cloned().collect()),
            not_utf8: matches.gaps.not_utf8.first_ten(),
            notebook_outputs: matches.gaps.notebook_outputs.first_ten(),
            occurrence_ranges_omitted: listed.ranges_omitted,
            occurrence_matches_truncated: listed.matches_truncated,
            source_unverified_file_count: listed.unverified.len(),
            reinterpretation: self.extras.reinterpretation.clone(),
            definitions: Some(self.extras.definitions.shown(matches))
                .filter(|shown| !shown.is_empty()),
            ..Page::default()
        }
    }
}
