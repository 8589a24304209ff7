//! What every page has: totals first, then the matches or the summary, then the next step.

use super::definitions::Definitions;
use super::listed::{Allowance, Listed};
use super::listing::Lister;
use super::words::{self, counted};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, rows, spill_rows};
use crate::api::{Mode, Page, Reinterpretation};
use crate::control::Control;
use crate::matches::{FileMatches, Partial};
use crate::request::View;
use crate::snapshot::{Selection, Snapshot};
use crate::source::{FileSymbol, ParsedFiles};
use crate::text::utf16_len;

/// Set aside for the lines that are written last: what the page shows, and how to go on.
const CLOSING_BYTES: usize = 2400;
const CURSOR_CHARACTERS: usize = 32;
pub(super) const SUMMARY_CLOSING_CHARACTERS: usize = 200;

/// What a page says besides its matches.
#[derive(Default)]
pub struct Extras<'a> {
    pub reinterpretation: Option<Reinterpretation>,
    /// What was run or searched in place of what was written. These lines come first.
    pub statements: Vec<String>,
    pub remarks: Vec<String>,
    /// A remark says where the pattern is in another case.
    pub points_to_other_case: bool,
    pub definitions: Definitions,
    /// Symbols to show whole if there is room, the most worthwhile first.
    pub bodies: Vec<FileSymbol>,
    /// The definition that a qualified name asks for, if no match is in it.
    pub unmatched_body: Option<FileSymbol>,
    /// Present if matches are to say which symbol they are in.
    pub labels: Option<&'a ParsedFiles<'a>>,
    pub caller_notes: Vec<String>,
}

pub(super) struct PageWriter<'a> {
    pub snapshot: &'a Snapshot,
    pub extras: &'a Extras<'a>,
    pub view: View,
    statements: String,
    /// The lines between the totals and the body.
    preamble: String,
    /// The lines that follow the body.
    postscript: String,
    control: &'a Control,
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
        let mut definitions = extras.definitions.lines(matches, view);
        if !extras.definitions.are_secondary {
            lines.append(&mut definitions);
        }
        let statements = assemble(extras.statements.iter().map(String::as_str));
        Self {
            snapshot,
            extras,
            view,
            statements,
            preamble: assemble(lines.iter().map(String::as_str)),
            postscript: definitions.join("\n"),
            control,
        }
    }

    pub fn page_allowance(&self) -> Allowance {
        let bytes = MAX_TEXT_BYTES.saturating_sub(
            self.statements.len() + self.preamble.len() + self.postscript.len() + CLOSING_BYTES,
        );
        Allowance {
            matches: self.view.page_size(),
            bytes,
            characters: usize::MAX,
        }
    }

    pub fn budgeted_allowance(&self) -> Allowance {
        let opening = utf16_len(self.statements.as_bytes())
            + utf16_len(self.preamble.as_bytes())
            + utf16_len(self.postscript.as_bytes())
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

    pub fn lister<'l>(&'l self, allowance: Allowance, bodies: &'l [&'l FileSymbol]) -> Lister<'l> {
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

    /// The first of `bodies` that fits in what `listed` leaves of `characters`, on its own.
    pub fn lone_body<'b>(
        &self,
        bodies: impl IntoIterator<Item = &'b FileSymbol>,
        listed: &Listed,
        characters: usize,
    ) -> String {
        let room = characters
            .min(self.page_allowance().bytes)
            .saturating_sub(listed.text.len());
        let mut texts = bodies.into_iter().map(rows::body);
        texts.find(|text| text.len() <= room).unwrap_or_default()
    }

    pub fn no_matches(&self) -> Page {
        let listed = Listed::default();
        let body = self.lone_body(
            &self.extras.unmatched_body,
            &listed,
            self.budgeted_allowance().characters,
        );
        self.finish(listed, Mode::Matches, "", [body])
    }

    pub fn spill(&self, is_wanted: bool, shown: usize) -> (Option<String>, String) {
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

    pub fn finish<const N: usize>(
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
            &self.postscript,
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
            unread: stats.unread(),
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
