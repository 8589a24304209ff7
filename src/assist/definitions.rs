//! Where the names that a search asks for are defined. A line's look chooses which files to parse, and
//! only the parser's word counts.

use std::collections::HashSet;

use crate::matches::{FileMatches, Matches};
use crate::rank::{Intent, RankedFile};
use crate::report::Definitions;
use crate::source::symbols::{Parsed, Symbol, has_parser};
use crate::source::{FileSymbol, ParsedFiles};

const MAX_PARSED_FILES: usize = 24;

/// Those among a search's matches, in the order of `ranking`.
pub fn definitions(
    matches: &Matches,
    ranking: &[RankedFile],
    intent: &Intent,
    parsed: &ParsedFiles,
) -> Definitions {
    let candidates = ranking.iter().filter(|ranked| ranked.may_define);
    let files = candidates.clone().map(|ranked| &matches.files[ranked.file]);
    let mut definitions = confirm(files, MAX_PARSED_FILES, parsed, |file, _, symbol| {
        intent.names(symbol.name.as_bytes()) && file.index_of_line(symbol.name_line).is_some()
    });
    definitions.is_lower_bound |= matches.partial.is_some();
    let better_files: HashSet<_> = candidates
        .take_while(|ranked| !ranked.is_lesser)
        .map(|ranked| &matches.files[ranked.file].path)
        .collect();
    let is_in_better_file = |defined: &FileSymbol| better_files.contains(&defined.path);
    // A test's `TIMEOUT` is not what a search for `timeout` is about, nor its `Hook` one for `Hook|Event`.
    definitions.found.retain(|defined| {
        is_in_better_file(defined)
            || (intent.is_one_name && intent.names_in_same_case(defined.symbol.name.as_bytes()))
    });
    // A type or a function is likelier to be meant than a member of the same name.
    definitions.found.sort_by_cached_key(|defined| {
        (
            !intent.names_in_same_case(defined.symbol.name.as_bytes()),
            !is_in_better_file(defined) || is_in_test_module(defined),
            defined.symbol.owner.is_some() || defined.symbol.kind == "method",
        )
    });
    definitions
}

/// The definitions that `is_wanted` accepts in the first `max_files` of `candidates`.
pub fn confirm<'f>(
    candidates: impl Iterator<Item = &'f FileMatches>,
    max_files: usize,
    parsed: &ParsedFiles,
    is_wanted: impl Fn(&FileMatches, &Parsed, &Symbol) -> bool,
) -> Definitions {
    let mut candidates = candidates.filter(|file| has_parser(file.path.as_ref()));
    let files: Vec<_> = candidates.by_ref().take(max_files).collect();
    parsed.prepare(files.iter().copied());
    let mut definitions = Definitions {
        is_lower_bound: candidates.next().is_some(),
        ..Definitions::default()
    };
    for matches in files {
        let Some(file) = parsed.get(matches) else {
            definitions.is_lower_bound = true;
            continue;
        };
        let symbols = file.parsed().symbols.iter();
        let wanted = symbols
            .filter(|symbol| symbol.is_definition && is_wanted(matches, file.parsed(), symbol));
        definitions
            .found
            .extend(wanted.map(|symbol| FileSymbol::new(matches, &file, symbol)));
    }
    let is_heading = |defined: &FileSymbol| defined.symbol.kind == "section";
    if !definitions.found.iter().all(is_heading) {
        definitions.found.retain(|defined| !is_heading(defined));
    }
    definitions.found.sort_by_cached_key(is_in_test_module);
    definitions
}

fn is_in_test_module(defined: &FileSymbol) -> bool {
    defined.file.parsed().is_in_test_module(&defined.symbol)
}
