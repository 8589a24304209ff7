use super::files::{checked_scope, visit_scope};
use crate::api::{Page, SearchOptions};
use crate::assist::{self, Interpretations};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::Traversal;
use crate::report::{self, Extras};
use crate::request::SearchRequest;
use crate::scan::Scan;
use crate::snapshot::{self, Origin};

pub fn search(options: SearchOptions, control: &Control) -> Result<Page> {
    let request = SearchRequest::new(options)?;
    let scope = checked_scope(&request.scope, &request.allowed, request.assist, control)?;
    let patterns = if request.assist {
        Interpretations::with_repairs(&request.pattern, request.flags, request.insists_on_case)?
    } else {
        Interpretations::as_written(&request.pattern, request.flags)?
    };

    let session = Session::begin(request.cache);
    let session = session.as_ref();
    let scan = Scan::new(
        &patterns.specs(request.retention),
        request.stop_after,
        session,
        control,
    );
    let traversal = Traversal::new(session, control).keeping_excluded(request.assist);
    visit_scope(&scope, &traversal, &scan);
    control.check()?;
    let (stats, excluded) = traversal.finish();

    let mut extras = Extras {
        caller_notes: request.notes.clone(),
        ..Extras::default()
    };
    let (chosen, matches) = patterns.choose(scan.finish(), &mut extras);
    let explains = request.assist && !request.view.raw;
    if explains && matches.total == 0 {
        extras.remarks.extend(assist::explain_empty(
            &scope, &patterns, &stats, excluded, session, control,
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
