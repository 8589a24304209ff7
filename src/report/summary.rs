//! The first files of a ranking, each with a sample while there is room, and a count of the rest by kind.

use std::collections::BTreeMap;

use super::listed::{Allowance, Listed};
use super::words::counted;
use super::{rows, words};
use crate::api::{FileCount, Order};
use crate::matches::line::Width;
use crate::rank::{FileKind, RankedFile};
use crate::snapshot::Snapshot;
use crate::source::ParsedFiles;
use crate::text::utf16_len;

/// However tight the budget, fewer files than this would not help to choose.
const MIN_FILES: usize = 5;
const SAMPLE_WIDTH: Width = Width::Characters(80);
/// A summary only has to show where to look next, so samples stop here even when the budget is larger.
const SAMPLED_CHARACTERS: usize = 2200;
const FILES_BY_COUNT: usize = 30;
/// Where the best come first, what is wanted is seldom further down.
const FILES_BY_RANK: usize = 20;
const SAMPLES_BY_RANK: usize = 8;
/// After a page of matches, so many of the better files that it left out are named.
const NAMED_FILES: usize = 8;
const NAMED_TESTS: usize = 3;

pub fn summarize(
    snapshot: &Snapshot,
    skip: usize,
    raw: bool,
    mut allowance: Allowance,
    labels: Option<&ParsedFiles>,
) -> Listed {
    allowance.characters = allowance.characters.min(SAMPLED_CHARACTERS);
    let mut spend = |text: &str, is_optional: bool| {
        let characters = utf16_len(text.as_bytes());
        let fits = raw
            || (text.len() <= allowance.bytes
                && (characters <= allowance.characters || !is_optional));
        if fits {
            allowance.bytes = allowance.bytes.saturating_sub(text.len());
            allowance.characters = allowance.characters.saturating_sub(characters);
        }
        fits
    };
    let (page, max_samples) = match snapshot.origin.request.order {
        Order::Count => (
            &snapshot.ranking[skip..snapshot.ranking.len().min(skip + FILES_BY_COUNT)],
            usize::MAX,
        ),
        Order::Best => (page_by_rank(&snapshot.ranking[skip..]), SAMPLES_BY_RANK),
    };
    let mut entries = Vec::new();
    for ranked in page {
        let file = &snapshot.matches.files[ranked.file];
        let heading = format!("{} ({})\n", words::path(&file.path), file.count);
        if !spend(&heading, entries.len() >= MIN_FILES) && !entries.is_empty() {
            break;
        }
        entries.push((file, ranked.best_line, heading));
    }
    if let Some(labels) = labels {
        labels.prepare(entries.iter().take(max_samples).map(|(file, ..)| *file));
    }

    let mut listed = Listed::default();
    let mut has_room = true;
    for (file, best_line, heading) in entries {
        listed.text += heading.trim_end();
        if has_room && listed.matches.len() < max_samples {
            let (line, index) = (&file.lines[best_line], file.first_index + best_line);
            let sample = if raw {
                line.clone()
            } else {
                line.clipped(SAMPLE_WIDTH)
            };
            let label =
                labels.and_then(|labels| rows::label(&*labels.get(file)?, line.number, None, None));
            let row = format!(
                " {}:{} {}{}{}",
                sample.number,
                rows::change_mark(&sample),
                rows::content(&sample).trim(),
                snapshot.origin.request.view.match_number(index),
                label.unwrap_or_default()
            );
            has_room = spend(&row, true);
            if has_room {
                listed.text += &row;
                listed.add_match(index, &file.path, &sample);
            }
        }
        listed.text.push('\n');
        listed.files.push(FileCount {
            path: file.path.clone(),
            count: file.count,
        });
    }
    listed
}

/// Unless all the files fit, a page that begins with the better kinds ends with them.
fn page_by_rank(ranking: &[RankedFile]) -> &[RankedFile] {
    let better = ranking
        .iter()
        .take_while(|ranked| !ranked.is_lesser)
        .count();
    let wanted = if ranking.len() <= FILES_BY_RANK || better == 0 {
        ranking.len()
    } else {
        better
    };
    &ranking[..wanted.min(FILES_BY_RANK)]
}

/// `Not shown: a.go (3), b.go (1); tests: 86 in 9 files.` `rest` has each file's matches that were left out.
pub fn not_shown<'a>(
    rest: impl Iterator<Item = (&'a RankedFile, usize)>,
    snapshot: &Snapshot,
    names_files: bool,
) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (ranked, count) in rest.filter(|&(_, count)| count > 0) {
        let path = &snapshot.matches.files[ranked.file].path;
        groups
            .entry(ranked.is_lesser.then_some(ranked.kind))
            .or_default()
            .push((path, count));
    }
    let describe = |(kind, files): (&Option<FileKind>, &Vec<(&String, usize)>)| {
        let total: usize = files.iter().map(|(_, count)| count).sum();
        let entry = |(path, count): &(&String, usize)| format!("{} ({count})", words::path(path));
        let place = match (&files[..], kind) {
            ([(only, _)], _) => words::path(only).into_owned(),
            // Of the lesser kinds, only tests are often read next.
            (_, Some(FileKind::Test)) => format!(
                "{}: {}",
                counted(files.len(), "file"),
                words::first_of(files.iter().map(entry), NAMED_TESTS, files.len())
            ),
            _ => counted(files.len(), "file"),
        };
        match kind {
            Some(kind) => format!("{}: {total} in {place}", kind.label()),
            None if names_files => {
                words::first_of(files.iter().map(entry), NAMED_FILES, files.len())
            }
            None => format!("{total} in {place}"),
        }
    };
    let parts: Vec<_> = groups.iter().map(describe).collect();
    if parts.is_empty() {
        String::new()
    } else {
        format!("Not shown: {}.", parts.join("; "))
    }
}
