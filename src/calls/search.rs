use std::time::Instant;

use super::files::{CheckedScope, checked_scope, visit_scope};
use crate::api::{Order, Page, SearchOptions};
use crate::assist::{self, Annotator, GlobRepairer, Interpretations};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::{ExcludedEntries, Traversal, WalkStats};
use crate::matches::Matches;
use crate::rank::{self, Intent};
use crate::report::{self, Extras};
use crate::request::SearchRequest;
use crate::scan::{Scan, ScanPlan};
use crate::scope::Scope;
use crate::snapshot::{self, Origin};
use crate::source::{ParseLimits, ParsedFiles};

pub fn search(options: SearchOptions, control: &Control) -> Result<Page> {
    let began = Instant::now();
    let request = SearchRequest::new(options)?;
    let session = Session::begin(request.cache);
    let session = session.as_ref();
    let CheckedScope {
        scope: written_scope,
        spec,
        statements,
    } = checked_scope(
        &request.scope,
        &request.allowed,
        request.assist,
        session,
        control,
    )?;
    let patterns = if request.assist {
        Interpretations::with_repairs(&request.pattern, request.flags, request.insists_on_case)?
    } else {
        Interpretations::as_written(&request.pattern, request.flags)?
    };

    let plan = ScanPlan {
        patterns: patterns.specs(request.retention),
        stop_after: request.stop_after,
        charset: request.charset,
    };
    let mut extras = Extras {
        statements,
        caller_notes: request.notes.clone(),
        ..Extras::default()
    };

    let repaired_scope;
    let mut scope = &written_scope;
    let mut found = scan(scope, &plan, request.assist, session, control)?;
    if request.assist && !spec.globs.is_empty() {
        let repairer = GlobRepairer::new(&request.allowed, session, control);
        if found.has_selected_a_file() {
            extras.remarks.extend(repairer.unused_lists(&spec));
        } else if let Some(repaired) = repairer.repair(&spec) {
            repaired_scope = repaired.0;
            extras.statements.extend(repaired.1);
            scope = &repaired_scope;
            found = scan(scope, &plan, request.assist, session, control)?;
        }
    }
    let Scanned {
        by_pattern,
        mut stats,
        excluded,
    } = found;
    let (chosen, matches) = patterns.choose(by_pattern, &mut extras);
    record_gaps(&matches, &mut stats);
    let explains = request.assist && !request.view.raw;
    if explains && matches.total == 0 {
        let plan = ScanPlan {
            patterns: patterns.counted_only(),
            stop_after: None,
            ..plan
        };
        extras.remarks.extend(assist::explain_empty(
            scope, &plan, &stats, excluded, session, control,
        ));
    }
    let intent = Intent::new(&chosen.source, chosen.pattern.ignores_case, &spec);
    let annotates = explains && !request.view.concise;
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
    fn has_selected_a_file(&self) -> bool {
        self.stats.searched + self.stats.skipped.binary + self.stats.problems.len() > 0
    }
}

fn scan<'a>(
    scope: &'a Scope,
    plan: &ScanPlan,
    keeps_excluded: bool,
    session: Option<&'a Session>,
    control: &'a Control,
) -> Result<Scanned<'a>> {
    let scan = Scan::new(plan, session, control);
    let traversal = Traversal::new(session, control).keeping_excluded(keeps_excluded);
    visit_scope(scope, &traversal, &scan);
    control.check()?;
    let (stats, excluded) = traversal.finish();
    Ok(Scanned {
        by_pattern: scan.finish(),
        stats,
        excluded,
    })
}
