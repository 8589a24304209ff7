//! Small phrases that several reports use.

use std::borrow::Cow;

use crate::api::{Skipped, SymbolRange};
use crate::files::WalkStats;
use crate::matches::{Matches, NamedPaths};
use crate::source::symbols::INFERRED;

pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// Quotes a path that would otherwise break its line.
pub fn path(path: &str) -> Cow<'_, str> {
    if path.contains(char::is_control) {
        json(path).into()
    } else {
        path.into()
    }
}

pub fn json(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("plain data always serializes")
}

pub fn shortened(text: &str, characters: usize) -> Cow<'_, str> {
    text.char_indices()
        .nth(characters)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// The first few items, and how many more there are out of `total`.
pub fn some_of(items: impl IntoIterator<Item = String>, total: usize) -> String {
    first_of(items, 5, total)
}

pub fn first_of(items: impl IntoIterator<Item = String>, at_most: usize, total: usize) -> String {
    let shown: Vec<_> = items
        .into_iter()
        .take(at_most)
        .map(|item| shortened(&item, 200).into_owned())
        .collect();
    let more = if total > shown.len() {
        format!(" and {} more", total - shown.len())
    } else {
        String::new()
    };
    shown.join(", ") + &more
}

/// Names what should have been read and could not be.
pub fn problems(stats: &WalkStats) -> String {
    if stats.problems.is_empty() {
        return String::new();
    }
    let named = stats
        .problems
        .iter()
        .map(|(name, cause)| format!("{} ({cause})", path(&shortened(name, 120))));
    format!(
        "Could not read {}.",
        some_of(named, stats.skipped.unreadable + stats.skipped.too_large)
    )
}

/// Names the files whose encoding may hide a match.
pub fn not_utf8(files: &NamedPaths) -> String {
    named_files(files).map_or_else(String::new, |named| format!(
        "Not UTF-8, which may hide matches: {named}. Set encoding, such as windows-1252, gbk, shift_jis or utf-16le."
    ))
}

/// Names the notebooks that match outside their cells' source.
pub fn notebook_outputs(files: &NamedPaths) -> String {
    named_files(files).map_or_else(String::new, |named| format!(
        "Not counted: matches in the outputs or metadata of {named}. Set encoding to utf-8 to search a notebook's JSON."
    ))
}

fn named_files(files: &NamedPaths) -> Option<String> {
    let names = files.first.iter().map(|name| path(name).into_owned());
    (files.count > 0).then(|| some_of(names, files.count))
}

/// What was passed over on purpose.
pub fn skipped(skipped: Skipped) -> String {
    let counts = [
        (skipped.ignored, "ignored"),
        (skipped.hidden, "hidden"),
        (skipped.binary, "binary"),
        (skipped.symlink, "symlinked"),
        (skipped.special, "special"),
    ];
    let named: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, reason)| format!("{count} {reason}"))
        .collect();
    if named.is_empty() {
        String::new()
    } else {
        format!(" (skipped: {})", named.join(", "))
    }
}

/// `function load 10-32`
pub fn symbol(symbol: &SymbolRange) -> String {
    let name = shortened(symbol.qualified_name.as_ref().unwrap_or(&symbol.name), 100);
    let range = line_range(symbol.start_line, symbol.end_line);
    match symbol.kind.as_str() {
        INFERRED => format!("inferred block `{name}` {range}"),
        kind => format!("{kind} {name} {range}"),
    }
}

pub fn line_range(first: usize, last: usize) -> String {
    if first == last {
        first.to_string()
    } else {
        format!("{first}-{last}")
    }
}

/// Where there are matches, and how many, without any of their lines.
pub fn places(matches: &Matches) -> String {
    let mut files: Vec<_> = matches.files.iter().collect();
    files.sort_by_key(|file| (std::cmp::Reverse(file.count), &file.path));
    some_of(
        files
            .iter()
            .map(|file| format!("{} ({})", path(&file.path), file.count)),
        files.len(),
    )
}
