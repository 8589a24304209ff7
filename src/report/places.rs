//! Ranked places, and the suggestions on a miss. Both say that they are not matches.

use super::words::{self, counted};
use super::{assemble, caller_notes, rows};
use crate::api::{LocateResult, RankedPlace};
use crate::files::WalkStats;
use crate::locate::{FoundPlace, Suggestion};
use crate::request::LocateRequest;

/// A longer symbol is shown in part.
const MAX_CODE_CHARACTERS: usize = 3500;
/// That part has so many lines on each side of the place.
const PART_LINES: usize = 10;

pub fn locate_reply(
    places: Vec<FoundPlace>,
    stats: &WalkStats,
    statements: &[String],
    request: &LocateRequest,
) -> LocateResult {
    let rows_of = |(rank, place): (usize, &FoundPlace)| {
        let code = (rank == 0 && request.shows_code)
            .then(|| code_of(place))
            .flatten();
        code.unwrap_or_else(|| place_rows(&place.ranked)) + &others_row(&place.ranked)
    };
    let rows: Vec<_> = places.iter().enumerate().map(rows_of).collect();
    let files: Vec<_> = places.into_iter().map(|place| place.ranked).collect();
    let searched = counted(stats.searched, "file");
    let head = if files.is_empty() {
        format!(
            "None of these words is in {searched}{}.",
            words::skipped(stats.skipped)
        )
    } else {
        format!(
            "Best {} of {searched}, ranked by these words (not exact matches):",
            files.len()
        )
    };
    let left_out = match (stats.skipped.unreadable, stats.skipped.too_large) {
        (0, 0) => String::new(),
        (0, large) => format!("Not ranked: {} over 5 MiB.", counted(large, "file")),
        _ => words::problems(stats),
    };

    let parts = [
        statements.join("\n"),
        left_out,
        head,
        rows.join("\n"),
        caller_notes(&request.notes),
    ];
    LocateResult {
        text: assemble(parts.iter().map(String::as_str)),
        files,
        files_searched: stats.searched,
        skipped: stats.skipped,
    }
}

/// The place's symbol if that is short enough, or else the lines around the place.
fn code_of(best: &FoundPlace) -> Option<String> {
    let whole = best.symbol.as_ref()?;
    let choices = [whole, &whole.part_around(best.ranked.line, PART_LINES)];
    let holding = choices
        .into_iter()
        .filter(|choice| choice.lines().contains(&best.ranked.line));
    let code = holding
        .map(rows::body)
        .find(|code| code.len() <= MAX_CODE_CHARACTERS)?;
    Some(code.trim_end().to_owned())
}

fn place_rows(place: &RankedPlace) -> String {
    let mut rows = words::path(&place.path).into_owned();
    if let Some(symbol) = &place.symbol {
        rows += &format!(" {}", words::symbol(symbol));
    }
    for shown in &place.lines {
        rows += &format!("\n {}: {}", shown.line, shown.text);
    }
    rows
}

fn others_row(place: &RankedPlace) -> String {
    let others: Vec<_> = place.others.iter().map(words::symbol).collect();
    if others.is_empty() {
        String::new()
    } else {
        format!("\n or {}", others.join(", "))
    }
}

pub fn suggestions(suggestions: &[Suggestion]) -> Option<String> {
    let mut text = format!(
        "Not matches, but {}:",
        suggestions.first()?.likeness.label()
    );
    for Suggestion {
        path,
        lines,
        symbol,
        ..
    } in suggestions
    {
        let mut label = symbol
            .as_ref()
            .map(|symbol| format!(" in {}", words::symbol(symbol)));
        for shown in lines {
            text += &format!("\n{}:{}: {}", words::path(path), shown.line, shown.text);
            text.extend(label.take());
        }
    }
    Some(text)
}
