//! From a path as a model wrote it to one that exists.

use super::arguments::tidy_path;
use super::places::{Place, by_suffix};
use crate::control::Control;
use crate::scope::AllowedRoots;

pub struct FoundPath {
    /// It exists, unless no reading of the text does.
    pub path: String,
    /// The first line and perhaps the last, if the text gave them.
    pub lines: Option<(usize, Option<usize>)>,
    /// For a path that was found by its ending.
    pub statement: Option<String>,
}

/// Tries the text as it is, then as a place, and last by its ending.
pub fn find_path(text: &str, allowed: &AllowedRoots, control: &Control) -> FoundPath {
    let whole = FoundPath {
        path: tidy_path(text, allowed),
        lines: None,
        statement: None,
    };
    if allowed.exists(&whole.path) {
        return whole;
    }
    let mut readings: Vec<_> = Place::readings(text)
        .map(|place| FoundPath {
            path: tidy_path(&place.path, allowed),
            lines: Some((place.line, place.end_line)),
            statement: None,
        })
        .collect();
    if let Some(existing) = readings
        .iter()
        .position(|reading| allowed.exists(&reading.path))
    {
        return readings.swap_remove(existing);
    }
    readings.dedup_by(|later, earlier| later.path == earlier.path);
    if readings.is_empty() {
        readings.push(whole);
    }
    for reading in &readings {
        if let Some((path, statement)) = by_suffix(&reading.path, allowed, control) {
            return FoundPath {
                path,
                lines: reading.lines,
                statement: Some(statement),
            };
        }
    }
    readings.swap_remove(0)
}
