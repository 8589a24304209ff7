//! Which definitions an inspection of a name shows.

use crate::api::Structure;
use crate::assist::{NameFinder, SymbolName};
use crate::error::Result;
use crate::rank::FileKind;
use crate::report;
use crate::request::Focus;
use crate::source::{FileSymbol, Subject, SubjectKind};

/// With no more definitions of a name than this, all are shown. No more are ever shown.
const FEW_DEFINITIONS: usize = 3;
/// A rival of the best definition that is no longer than this costs less than asking for it would.
const SHORT_LINES: usize = 40;

/// At most `room` of them. What is left out or guessed is said in `remarks`.
pub fn subjects_of(
    name: &SymbolName,
    room: usize,
    finder: &NameFinder,
    remarks: &mut Vec<String>,
) -> Result<Vec<Subject<'static>>> {
    let mut lookup = finder.find(name)?;
    remarks.extend(
        report::lookup_gaps(&name.to_string(), &lookup.definitions, &lookup.stats)
            .filter(|gaps| !remarks.contains(gaps)),
    );
    let Some(best) = lookup.definitions.found.first().cloned() else {
        let cause = report::no_definition(&lookup.namesakes, lookup.mentions, &finder.scope.roots);
        let mut subjects = vec![Subject {
            path: name.to_string(),
            kind: SubjectKind::Missing(Structure::NotFound, cause),
            focus: Focus::Outline,
            matched: None,
        }];
        // An inherited method is defined under another owner.
        if lookup.namesakes.found.len() < room.min(FEW_DEFINITIONS) {
            subjects.extend(lookup.namesakes.found.iter().map(subject));
        }
        return Ok(subjects);
    };
    if !best.symbol.name.ends_with(&name.name) {
        remarks.push(format!("Found {name} only by ignoring case."));
    }
    let shown = put_shown_first(&mut lookup.definitions.found, &best).min(room);
    remarks.extend(report::other_definitions(
        &name.to_string(),
        &lookup.definitions,
        shown,
    ));
    let mut subjects: Vec<_> = lookup.definitions.found[..shown]
        .iter()
        .map(subject)
        .collect();
    if let Some(tag) =
        SymbolName::aliased_by(&best.symbol).filter(|tag| shown < room && tag != name)
    {
        subjects.extend(finder.find(&tag)?.definitions.found.first().map(subject));
    }
    Ok(subjects)
}

/// Returns how many are worth showing.
fn put_shown_first(found: &mut [FileSymbol], best: &FileSymbol) -> usize {
    if found.len() <= FEW_DEFINITIONS {
        return found.len();
    }
    let length = |defined: &FileSymbol| defined.symbol.end_line - defined.symbol.start_line;
    let is_overload =
        |other: &FileSymbol| other.path == best.path && other.symbol.owner == best.symbol.owner;
    let is_short_rival = |other: &FileSymbol| {
        length(other) <= SHORT_LINES
            && FileKind::of_path(&other.path) == FileKind::of_path(&best.path)
    };
    // Of overloads, the longest does the work and the others call it.
    found.sort_by_key(|other| {
        let overload_length = is_overload(other).then(|| length(other));
        (std::cmp::Reverse(overload_length), !is_short_rival(other))
    });
    let worthwhile = found
        .iter()
        .filter(|other| is_overload(other) || is_short_rival(other));
    worthwhile.count().min(FEW_DEFINITIONS)
}

fn subject(defined: &FileSymbol) -> Subject<'static> {
    Subject {
        path: defined.path.clone(),
        kind: SubjectKind::File(defined.real.clone()),
        focus: Focus::Definition(defined.symbol.name_line),
        matched: None,
    }
}
