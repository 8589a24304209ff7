use super::files::{checked_scope, visit_scope};
use crate::api::{Page, SearchOptions};
use crate::assist::{self, GlobRepairer, Interpretations};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::{ExcludedEntries, Traversal, WalkStats};
use crate::matches::Matches;
use crate::report::{self, Extras};
use crate::request::SearchRequest;
use crate::scan::{Scan, ScanPlan};
use crate::scope::Scope;
use crate::snapshot::{self, Origin};

pub fn search(options: SearchOptions, control: &Control) -> Result<Page> {
    let request = SearchRequest::new(options)?;
    let session = Session::begin(request.cache);
    let session = session.as_ref();
    let (spec, written_scope) = checked_scope(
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
            (repaired_scope, extras.glob_statement) = repaired;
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
    stats.record_unfinished(
        &matches.gaps.past_backtrack_limit,
        "a line passed the backtracking limit; drop the lookaround or backreference",
    );
    stats.record_unfinished(
        &matches.gaps.too_large,
        "over 128 MiB, the limit for multiline searches",
    );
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
    let origin = Origin {
        request,
        pattern: chosen.source.clone(),
        flags: chosen.flags,
        searched_paths: scope.roots.iter().map(|root| root.show("")).collect(),
    };
    let snapshot = snapshot::keep(matches, stats, origin)?;
    let request = &snapshot.origin.request;
    if explains && !request.view.concise {
        if Extras::wants_definitions(&snapshot) {
            extras.definitions = assist::definitions(chosen, &snapshot.matches, control);
        } else if request.view.context == 0 {
            extras.surroundings = assist::surroundings(&snapshot.matches, control);
        }
    }
    let page = report::first_page(&snapshot, &extras, control)?;
    let baseline = request
        .baseline
        .then(|| report::baseline_size(&snapshot, &scope.roots, control));
    Ok(Page { baseline, ..page })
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
