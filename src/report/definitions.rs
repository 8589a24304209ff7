//! Saying where names are defined.

use super::words::{self, counted};
use crate::api::Definition;
use crate::files::WalkStats;
use crate::matches::Matches;
use crate::request::View;
use crate::scope::Root;
use crate::source::FileSymbol;

const SHOWN: usize = 5;

/// The best first.
#[derive(Default)]
pub struct Definitions {
    pub found: Vec<FileSymbol>,
    /// Some files that may hold more were not parsed.
    pub is_lower_bound: bool,
    /// The search is for several names, or for the uses of one, so these follow its matches.
    pub are_secondary: bool,
}

impl Definitions {
    /// The first few, each with its match number if its line is a match.
    pub(super) fn shown(&self, matches: &Matches) -> Vec<Definition> {
        let describe = |defined: &FileSymbol| Definition {
            index: matches
                .file_at(&defined.path)
                .and_then(|file| file.index_of_line(defined.symbol.name_line)),
            path: defined.path.clone(),
            symbol: defined.range(),
        };
        self.found.iter().take(SHOWN).map(describe).collect()
    }

    pub(super) fn lines(&self, matches: &Matches, view: View) -> Vec<String> {
        let line = |Definition {
                        index,
                        path,
                        symbol,
                    }| {
            let number = index
                .map(|index| view.match_number(index))
                .unwrap_or_default();
            format!(
                "Defined: {} {}{number}",
                words::path(&path),
                words::symbol(&symbol)
            )
        };
        let mut lines: Vec<_> = self.shown(matches).into_iter().map(line).collect();
        if self.found.len() > SHOWN {
            lines.push(format!(
                "Those are {SHOWN} of {} definitions.",
                self.total()
            ));
        }
        lines
    }

    fn total(&self) -> String {
        format!(
            "{}{}",
            self.found.len(),
            if self.is_lower_bound { " or more" } else { "" }
        )
    }

    fn places_after(&self, skip: usize) -> String {
        let place = |defined: &FileSymbol| {
            let name = defined.file.parsed().qualified_name(&defined.symbol);
            format!(
                "{}:{} {name}",
                words::path(&defined.path),
                words::line_range(defined.symbol.start_line, defined.symbol.end_line)
            )
        };
        words::some_of(
            self.found[skip..].iter().map(place),
            self.found.len() - skip,
        )
    }
}

/// Names the definitions after the first `shown`, if there are any.
pub fn other_definitions(name: &str, definitions: &Definitions, shown: usize) -> Option<String> {
    (definitions.found.len() > shown).then(|| {
        format!(
            "Showing {shown} of {} definitions of {name}. Others: {}.",
            definitions.total(),
            definitions.places_after(shown)
        )
    })
}

pub fn no_definition(namesakes: &Definitions, mentions: usize, roots: &[Root]) -> String {
    let within = match roots {
        [root] if !root.shown.is_empty() => format!(" in {}", words::path(&root.shown)),
        _ => String::new(),
    };
    match mentions {
        _ if !namesakes.found.is_empty() => format!(
            "no such definition{within}. With the same name: {}.",
            namesakes.places_after(0)
        ),
        0 => format!("the name occurs nowhere{within}."),
        _ => format!(
            "no definition was found{within}, but the name is on {}. Search for it.",
            counted(mentions, "line")
        ),
    }
}

/// What a lookup could not see. Files that were left unparsed matter only if it found nothing in the likelier ones.
pub fn lookup_gaps(name: &str, definitions: &Definitions, stats: &WalkStats) -> Option<String> {
    let unparsed = if definitions.is_lower_bound && definitions.found.is_empty() {
        format!(
            "Some files that have {name} were too many or too large to parse. Give a path, or search for it."
        )
    } else {
        String::new()
    };
    Some(super::assemble([&*words::problems(stats), &unparsed])).filter(|gaps| !gaps.is_empty())
}
