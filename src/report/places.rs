//! Ranked places, and the suggestions on a miss. Both say that they are not matches.

use super::words::{self, counted};
use super::{assemble, caller_notes};
use crate::api::{LocateResult, RankedPlace};
use crate::files::WalkStats;
use crate::locate::Suggestion;

pub fn locate_reply(
    files: Vec<RankedPlace>,
    stats: &WalkStats,
    statements: &[String],
    notes: &[String],
) -> LocateResult {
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
    let rows: Vec<_> = files.iter().map(place_rows).collect();
    let parts = [
        statements.join("\n"),
        left_out,
        head,
        rows.join("\n"),
        caller_notes(notes),
    ];
    LocateResult {
        text: assemble(parts.iter().map(String::as_str)),
        files,
        files_searched: stats.searched,
        skipped: stats.skipped,
    }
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

pub fn suggestions(suggestions: &[Suggestion]) -> Option<String> {
    let mut text = format!(
        "Not matches, but {}:",
        suggestions.first()?.likeness.label()
    );
    for Suggestion { path, lines, .. } in suggestions {
        for shown in lines {
            text += &format!("\n{}:{}: {}", words::path(path), shown.line, shown.text);
        }
    }
    Some(text)
}
