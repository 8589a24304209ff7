use std::time::Instant;

use super::also::SinglePasses;
use super::changes::{list_changes, mark_changes, narrow};
use super::checked_scope::CheckedScope;
use super::locate::closest_places;
use crate::api::{Order, Page, SearchOptions};
use crate::assist::{self, Annotator, Conditions, Interpretation, Interpretations};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::{ExcludedEntries, Traversal, WalkStats, visit_scope};
use crate::matches::Matches;
use crate::rank::{self, Intent};
use crate::report::{self, Extras};
use crate::request::SearchRequest;
use crate::scan::{Scan, ScanPlan};
use crate::snapshot::{self, Origin};
use crate::source::{ParseLimits, ParsedFiles};

pub fn search(options: SearchOptions, control: &Control) -> Result<Page> {
    let began = Instant::now();
    let request = SearchRequest::new(options)?;
    let session = Session::begin(request.cache);
    let session = session.as_ref();
    let mut checked = CheckedScope::new(
        &request.scope,
        &request.allowed,
        request.assist,
        session,
        control,
    )?;
    let changes = narrow(&mut checked, &request, control)?;
    if let Some(changes) = changes.as_ref().filter(|_| request.pattern.is_empty()) {
        return list_changes(&request, changes, &checked, session, control);
    }
    let patterns = Interpretations::of(&request.pattern, &request)?;
    let mut extras = Extras {
        caller_notes: request.notes.clone(),
        ..Extras::default()
    };
    let (chosen, mut matches, stats) = find(&request, &patterns, &mut checked, &mut extras)?;
    let CheckedScope { scope, spec, .. } = &checked;
    if let Some(changes) = &changes {
        mark_changes(&mut matches, changes, scope, &mut extras);
    }

    let search_time = began.elapsed();
    let intent = Intent::new(&chosen.source, chosen.pattern.ignores_case, spec);
    // A miss in some files only says nothing of where a name is defined.
    let is_narrow_miss = matches.total == 0 && (changes.is_some() || !request.also.is_empty());
    let annotates = request.explains && !request.view.concise && !is_narrow_miss;
    let best_first = (annotates || request.order == Order::Best)
        .then(|| rank::best_first(&matches, &intent, &scope.roots));
    let parsed = ParsedFiles::new(ParseLimits::EXTRA, control);
    if let Some(ranking) = best_first.as_ref().filter(|_| annotates) {
        let annotator = Annotator {
            request: &request,
            scope,
            session,
            time: 2 * began.elapsed(),
            control,
        };
        annotator.add_to(&mut extras, &matches, ranking, &intent, &parsed);
    }
    // A definition, or where the pattern is in another case, is a better lead than a guess.
    let has_lead = !extras.definitions.found.is_empty() || extras.points_to_other_case;
    if request.explains && matches.total == 0 && !is_narrow_miss && !has_lead {
        extras.remarks.extend(closest_places(
            &request,
            scope,
            search_time,
            session,
            control,
        ));
    }
    let ranking = best_first
        .filter(|_| request.order == Order::Best)
        .unwrap_or_else(|| rank::by_count(&matches));

    let origin = Origin {
        request,
        pattern: chosen.source.clone(),
        flags: chosen.flags,
        roots: scope.roots.clone(),
    };
    let snapshot = snapshot::keep(matches, ranking, stats, origin)?;
    let page = report::first_page(&snapshot, &extras, control)?;
    let baseline = snapshot
        .origin
        .request
        .baseline
        .then(|| report::baseline_size(&snapshot, &scope.roots, control));
    Ok(Page { baseline, ..page })
}

/// Scans the scope, again if a repair of its globs or of `also` may help, and explains a miss.
fn find<'p>(
    request: &SearchRequest,
    patterns: &'p Interpretations,
    checked: &mut CheckedScope,
    extras: &mut Extras,
) -> Result<(&'p Interpretation, Matches, WalkStats)> {
    let mut conditions = Conditions::new(request)?;
    let mut found = scan(request, patterns, &conditions, checked)?;
    if request.changed.is_none() {
        if found.has_selected_a_file() {
            let unused = checked
                .repairer()
                .and_then(|repairer| repairer.unused_lists(&checked.spec));
            extras.remarks.extend(unused);
        } else if let Some(repaired) = checked.with_repaired_globs() {
            drop(found);
            *checked = repaired;
            found = scan(request, patterns, &conditions, checked)?;
        }
    }
    extras.statements.extend(checked.statements.iter().cloned());
    let (scope, session, control) = (&checked.scope, checked.session, checked.control);
    let passes = SinglePasses {
        request,
        scope,
        session,
        control,
    };
    if found.is_empty() && passes.repair(&mut conditions) {
        found = scan(request, patterns, &conditions, checked)?;
    }
    let Scanned {
        by_pattern,
        mut stats,
        excluded,
    } = found;
    let (chosen, matches) = patterns.choose(by_pattern, &request.option_hints, extras);
    extras.statements.extend(conditions.statement());
    record_gaps(&matches, &mut stats);
    if request.explains && matches.total == 0 {
        if !request.also.is_empty() {
            extras.remarks.extend(passes.count(patterns));
        }
        let plan = ScanPlan {
            patterns: patterns.counted_only(),
            conditions: conditions.patterns(),
            stop_after: None,
            charset: request.charset,
        };
        extras.remarks.extend(assist::explain_empty(
            scope,
            &plan,
            &stats,
            excluded,
            &request.option_hints,
            session,
            control,
        ));
    }
    control.check()?;
    Ok((chosen, matches, stats))
}

/// Names the files that were not searched to their end.
fn record_gaps(matches: &Matches, stats: &mut WalkStats) {
    stats.record_unfinished(
        &matches.gaps.past_backtrack_limit,
        "a line passed the backtracking limit; drop the lookaround or backreference",
    );
    stats.record_unfinished(
        &matches.gaps.too_large,
        "over 128 MiB, the limit for multiline searches",
    );
}

struct Scanned<'a> {
    by_pattern: Vec<Matches>,
    stats: WalkStats,
    excluded: ExcludedEntries<'a>,
}

impl Scanned<'_> {
    fn is_empty(&self) -> bool {
        self.by_pattern.iter().all(|matches| matches.total == 0)
    }

    fn has_selected_a_file(&self) -> bool {
        self.stats.searched + self.stats.skipped.binary + self.stats.problems.len() > 0
    }
}

fn scan<'a>(
    request: &SearchRequest,
    patterns: &Interpretations,
    conditions: &Conditions,
    checked: &'a CheckedScope,
) -> Result<Scanned<'a>> {
    let (session, control) = (checked.session, checked.control);
    let plan = ScanPlan {
        patterns: patterns.specs(request.retention),
        conditions: conditions.patterns(),
        stop_after: request.stop_after,
        charset: request.charset,
    };
    let scan = Scan::new(&plan, session, control);
    let traversal = Traversal::new(session, control).keeping_excluded(request.assist);
    visit_scope(&checked.scope, &traversal, &scan);
    control.check()?;
    let (stats, excluded) = traversal.finish();
    Ok(Scanned {
        by_pattern: scan.finish(),
        stats,
        excluded,
    })
}
