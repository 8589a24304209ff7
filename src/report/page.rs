//! A whole page: totals first, then the matches or the summary, then the next step.

use super::listing::{Allowance, Listed, Lister, Surrounding};
use super::words::{self, counted};
use super::{MAX_TEXT_BYTES, assemble, caller_notes, spill_rows, summary};
use crate::api::{Definition, Mode, Page, Reinterpretation};
use crate::control::Control;
use crate::error::Result;
use crate::matches::{FileMatches, Partial};
use crate::request::View;
use crate::snapshot::{Cursor, Selection, Snapshot};
use crate::text::utf16_len;

/// Set aside for the lines that are written last: what the page shows, and how to go on.
const CLOSING_BYTES: usize = 1600;
const CURSOR_CHARACTERS: usize = 32;
const SUMMARY_CLOSING_CHARACTERS: usize = 200;
/// A shorter page is taken in at a glance, and needs no list of definitions.
const LONG_PAGE: usize = 10;

/// What a page says besides its matches.
#[derive(Default)]
pub struct Extras {
    /// With the sentence that states it.
    pub reinterpretation: Option<(Reinterpretation, String)>,
    /// How a glob was repaired.
    pub glob_statement: Option<String>,
    pub remarks: Vec<String>,
    pub definitions: Vec<Definition>,
    pub surroundings: Vec<Surrounding>,
    pub caller_notes: Vec<String>,
}

impl Extras {
    pub fn wants_definitions(snapshot: &Snapshot) -> bool {
        snapshot.matches.total >= LONG_PAGE || snapshot.origin.request.mode == Mode::Summary
    }
}

struct PageWriter<'a> {
    snapshot: &'a Snapshot,
    extras: &'a Extras,
    view: View,
    /// The lines between the totals and the body.
    preamble: String,
    control: &'a Control,
}

pub fn first_page(snapshot: &Snapshot, extras: &Extras, control: &Control) -> Result<Page> {
    let request = &snapshot.origin.request;
    let writer = PageWriter::new(snapshot, extras, request.view, true, control);
    let everything = Selection {
        paths: Vec::new(),
        view: request.view,
    };
    let mode = request.mode;
    let is_paged = mode == Mode::Matches
        || request.view.limit.is_some()
        || request.view.raw
        || request.view.concise;
    let spills = request.spill;
    if snapshot.matches.total == 0 {
        return Ok(writer.finish(Listed::default(), Mode::Matches, "", []));
    }
    if mode == Mode::Summary {
        return writer.summary(0, spills);
    }
    let allowance = if is_paged {
        writer.page_allowance()
    } else {
        writer.budgeted_allowance()
    };
    let listed = writer.list_with_surroundings(allowance);
    if is_paged || (listed.fits && listed.matches.len() == snapshot.matches.total) {
        writer.matches(listed, everything, None, spills)
    } else {
        writer.summary(0, spills)
    }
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
    let listed = writer
        .lister(writer.page_allowance(), &[])
        .list(selection.files(snapshot), shown);
    writer.matches(listed, selection, Some(shown), false)
}

impl<'a> PageWriter<'a> {
    fn new(
        snapshot: &'a Snapshot,
        extras: &'a Extras,
        view: View,
        is_first: bool,
        control: &'a Control,
    ) -> Self {
        let kept = snapshot.matches.kept;
        let partial = match snapshot.matches.partial {
            Some(Partial::TooManyLines | Partial::TooManyBytes) => {
                format!(
                    "Counts are exact, but only the first {kept} lines were kept. Narrow the search for the rest."
                )
            }
            _ => String::new(),
        };
        let problems = [
            words::problems(&snapshot.stats),
            words::not_utf8(&snapshot.matches.gaps.not_utf8),
        ];
        let definitions = extras.definitions.iter().map(
            |Definition {
                 index,
                 path,
                 symbol,
             }| {
                format!(
                    "Defined: {} {} {{#{index}}}",
                    words::path(path),
                    words::symbol(symbol)
                )
            },
        );
        let lines: Vec<_> = [partial]
            .into_iter()
            .chain(problems.into_iter().filter(|_| is_first))
            .chain(extras.remarks.clone())
            .chain([caller_notes(&extras.caller_notes)])
            .chain(definitions)
            .collect();
        Self {
            snapshot,
            extras,
            view,
            preamble: assemble(lines.iter().map(String::as_str)),
            control,
        }
    }

    fn statement(&self) -> String {
        let of_pattern = self
            .extras
            .reinterpretation
            .as_ref()
            .map(|(_, sentence)| sentence.as_str());
        assemble(
            of_pattern
                .into_iter()
                .chain(self.extras.glob_statement.as_deref()),
        )
    }

    fn page_allowance(&self) -> Allowance {
        let bytes = MAX_TEXT_BYTES
            .saturating_sub(self.statement().len() + self.preamble.len() + CLOSING_BYTES);
        Allowance {
            matches: self.view.page_size(),
            bytes,
            characters: usize::MAX,
        }
    }

    fn budgeted_allowance(&self) -> Allowance {
        let spent = utf16_len(self.statement().as_bytes()) + utf16_len(self.preamble.as_bytes());
        let characters = (4 * self.snapshot.origin.request.token_budget)
            .saturating_sub(spent + self.totals().len() + CURSOR_CHARACTERS);
        Allowance {
            matches: self.snapshot.matches.kept,
            characters,
            ..self.page_allowance()
        }
    }

    fn lister<'l>(&'l self, allowance: Allowance, surroundings: &'l [Surrounding]) -> Lister<'l> {
        Lister {
            view: self.view,
            allowance,
            surroundings,
            control: self.control,
        }
    }

    /// Shows as many of the enclosing symbols as fit the budget, the shortest first.
    fn list_with_surroundings(&self, allowance: Allowance) -> Listed {
        let files = &self.snapshot.matches.files;
        let mut surroundings = self.extras.surroundings.clone();
        surroundings.sort_by_key(|around| around.symbol.end_line - around.symbol.doc_line);
        let mut listed = self.lister(allowance, &surroundings).list(files, 0);
        let budgeted = Allowance {
            matches: allowance.matches,
            ..self.budgeted_allowance()
        };
        for next in 0..surroundings.len() {
            surroundings[next].is_shown = true;
            let fuller = self.lister(budgeted, &surroundings).list(files, 0);
            if !fuller.fits {
                break;
            }
            listed = fuller;
        }
        listed
    }

    fn totals(&self) -> String {
        let (matches, stats) = (&self.snapshot.matches, &self.snapshot.stats);
        let totals = format!(
            "{} in {}",
            counted(matches.total, "match"),
            counted(matches.total_files, "file")
        );
        match matches.partial {
            _ if matches.total == 0 => {
                format!(
                    "No matches in {}{}",
                    counted(stats.searched, "file"),
                    words::skipped(stats.skipped)
                )
            }
            Some(Partial::StoppedEarly) => format!("At least {totals} (stopped early)"),
            _ => totals,
        }
    }

    fn summary(&self, skip: usize, spills: bool) -> Result<Page> {
        let mut allowance = self.budgeted_allowance();
        allowance.characters = allowance
            .characters
            .saturating_sub(SUMMARY_CLOSING_CHARACTERS);
        let listed = summary::summarize(self.snapshot, skip, self.view.raw, allowance);
        let shown = skip + listed.files.len();
        let left = self.snapshot.matches.files.len() - shown;
        let cursor = Cursor::Summary { files_shown: shown }.name(self.snapshot)?;

        let scope = match (listed.files.len(), skip) {
            (0, _) => ". No more files".to_owned(),
            (_, 0) => ". By count, each with its first match (a sample, not a ranking)".to_owned(),
            _ => format!(". Files {} by count", words::line_range(skip + 1, shown)),
        };
        let more = if left > 0 {
            format!(", mode=\"summary\" for {}", counted(left, "more file"))
        } else {
            String::new()
        };
        let next = format!(
            "cursor=\"{cursor}\" lists the matches; add paths for chosen files, matchIndices for the code around them{more}."
        );
        let (spill_path, spilled) = self.spill(spills, listed.matches.len());
        let page = self.finish(listed, Mode::Summary, &scope, [next, spilled]);
        Ok(Page {
            cursor: Some(cursor),
            has_more: left > 0,
            spill_path,
            ..page
        })
    }

    /// `shown` is how many matches earlier pages gave, and `None` on a search's own page.
    fn matches(
        &self,
        listed: Listed,
        selection: Selection,
        shown: Option<usize>,
        spills: bool,
    ) -> Result<Page> {
        let files: Vec<_> = selection.files(self.snapshot).collect();
        let (kept, count) = files.iter().fold((0, 0), |(kept, count), file| {
            (kept + file.kept, count + file.count)
        });
        let (first, last) = (
            shown.unwrap_or(0) + 1,
            shown.unwrap_or(0) + listed.matches.len(),
        );
        let has_more = last < kept;
        let is_whole = first == 1 && last == count;
        let scope = match (selection.paths.is_empty(), words::line_range(first, last)) {
            _ if listed.matches.is_empty() => ". No more to list".to_owned(),
            (true, _) if is_whole => String::new(),
            (true, range) => format!("; showing {range}"),
            (false, _) if is_whole => format!("; showing the {count} in the selection"),
            (false, range) => format!("; showing {range} of the {count} in the selection"),
        };
        let unkept = if selection.paths.is_empty() || has_more {
            String::new()
        } else {
            self.search_for_unkept(&files)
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
            _ if self.view.concise => if has_more && !spills {
                "Truncated."
            } else {
                ""
            }
            .to_owned(),
            Some(cursor) if has_more => format!("Next page: cursor=\"{cursor}\""),
            Some(cursor) => format!("cursor=\"{cursor}\""),
            None => String::new(),
        };
        let unverified = match listed.unverified.len() {
            0 => String::new(),
            count => {
                let paths = listed
                    .unverified
                    .iter()
                    .map(|path| words::path(&words::shortened(path, 40)).into_owned());
                format!(
                    "Changed since the search, so shown as found and without context: {}. Search again.",
                    words::some_of(paths, count)
                )
            }
        };
        let (spill_path, spilled) = self.spill(spills && has_more, listed.matches.len());
        let page = self.finish(
            listed,
            Mode::Matches,
            &scope,
            [unverified, unkept, next, spilled],
        );
        Ok(Page {
            cursor,
            has_more,
            spill_path,
            ..page
        })
    }

    fn search_for_unkept(&self, files: &[&FileMatches]) -> String {
        let paths: Vec<_> = files
            .iter()
            .filter(|file| file.kept < file.count)
            .map(|file| file.path.as_str())
            .collect();
        if paths.is_empty() {
            String::new()
        } else {
            format!(
                "The other lines were not kept. Fetch them with {}",
                self.snapshot.search_in(&paths)
            )
        }
    }

    fn spill(&self, is_wanted: bool, shown: usize) -> (Option<String>, String) {
        if !is_wanted {
            return (None, String::new());
        }
        let matches = &self.snapshot.matches;
        let rows = matches.files.iter().flat_map(|file| {
            file.lines[..file.kept].iter().map(|line| {
                format!(
                    "{}:{}: {}",
                    words::path(&file.path),
                    line.number,
                    super::rows::content(line)
                )
            })
        });
        spill_rows(rows, shown, matches.kept, matches.total)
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
        let not_utf8 = &matches.gaps.not_utf8;
        let totals = format!("{}{scope}.", self.totals());
        let statement = self.statement();
        let opening = [statement.as_str(), &totals, &self.preamble, &listed.text];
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
            context: (self.view.raw && self.view.context > 0).then_some(listed.context),
            files_searched: stats.searched,
            searched_paths: origin.searched_paths.clone(),
            skipped: stats.skipped,
            unread: (!stats.problems.is_empty()).then(|| stats.problems.keys().cloned().collect()),
            not_utf8: (not_utf8.count > 0)
                .then(|| not_utf8.first.iter().take(10).cloned().collect()),
            occurrence_ranges_omitted: listed.ranges_omitted,
            occurrence_matches_truncated: listed.matches_truncated,
            source_unverified_file_count: listed.unverified.len(),
            reinterpretation: self
                .extras
                .reinterpretation
                .as_ref()
                .map(|(stated, _)| stated.clone()),
            definitions: (!self.extras.definitions.is_empty())
                .then(|| self.extras.definitions.clone()),
            ..Page::default()
        }
    }
}
