//! From a path as a model wrote it to one that exists.

use super::arguments::tidy_path;
use super::places::Place;
use super::suffix::by_suffix;
use crate::control::Control;
use crate::report::words;
use crate::scope::AllowedRoots;

pub struct FoundPath {
    /// It exists, unless no reading of the text does.
    pub path: String,
    /// The first line and perhaps the last, if the text gave them.
    pub lines: Option<(usize, Option<usize>)>,
    /// For a path that was found by its ending.
    pub statement: Option<String>,
}

/// Tries each text as it is, then as a place, and last by its ending.
pub fn find_paths(texts: &[&str], allowed: &AllowedRoots, control: &Control) -> Vec<FoundPath> {
    let readings: Vec<_> = texts
        .iter()
        .map(|text| readings_of(text, allowed))
        .collect();
    let paths: Vec<_> = readings
        .iter()
        .flatten()
        .map(|reading| &*reading.path)
        .collect();
    let mut by_ending = by_suffix(&paths, allowed, control).into_iter();
    let choose = |mut readings: Vec<FoundPath>| {
        let found: Vec<_> = by_ending.by_ref().take(readings.len()).collect();
        let first = found
            .into_iter()
            .zip(&readings)
            .find_map(|(path, reading)| Some((path?, reading)));
        let Some((path, reading)) = first else {
            return readings.swap_remove(0);
        };
        let written = words::json(&words::shortened(&reading.path, 200));
        FoundPath {
            statement: Some(format!(
                "Took {} for {written}, by its ending.",
                words::path(&path)
            )),
            lines: reading.lines,
            path,
        }
    };
    readings.into_iter().map(choose).collect()
}

/// The one that exists, or else all of them. There is at least one.
fn readings_of(text: &str, allowed: &AllowedRoots) -> Vec<FoundPath> {
    let reading = |path: &str, lines| FoundPath {
        path: tidy_path(path, allowed),
        lines,
        statement: None,
    };
    let whole = reading(text, None);
    if allowed.exists(&whole.path) {
        return vec![whole];
    }
    let mut readings: Vec<_> = Place::readings(text)
        .map(|place| reading(&place.path, Some((place.line, place.end_line))))
        .collect();
    if let Some(existing) = readings
        .iter()
        .position(|reading| allowed.exists(&reading.path))
    {
        return vec![readings.swap_remove(existing)];
    }
    readings.dedup_by(|later, earlier| later.path == earlier.path);
    if readings.is_empty() {
        readings.push(whole);
    }
    readings
}
