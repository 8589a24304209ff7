use std::time::Duration;

use super::checked_scope::CheckedScope;
use crate::api::{LocateOptions, LocateResult};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::{Traversal, visit_scope};
use crate::locate::{Miss, Question, Sample, Shortlist, best_places};
use crate::rank::Classifier;
use crate::report;
use crate::request::{LocateRequest, SearchRequest};
use crate::scope::Scope;
use crate::text::Charset;

/// Looking for what is close to a miss may take as long as the search did, within these bounds.
const MIN_MISS_TIME: Duration = Duration::from_millis(150);
const MAX_MISS_TIME: Duration = Duration::from_millis(500);

pub fn locate(options: LocateOptions, control: &Control) -> Result<LocateResult> {
    let request = LocateRequest::new(options)?;
    let session = Session::begin(request.cache);
    let session = session.as_ref();
    let mut checked = CheckedScope::new(
        &request.scope,
        &request.allowed,
        request.assist,
        session,
        control,
    )?;
    let sample_of = |scope: &Scope| {
        let sample = Sample::new();
        visit_scope(scope, &Traversal::new(session, control), &sample);
        sample
    };
    let mut sample = sample_of(&checked.scope);
    if sample.is_empty()
        && let Some(repaired) = checked.with_repaired_globs()
    {
        checked = repaired;
        sample = sample_of(&checked.scope);
    }
    let CheckedScope {
        scope,
        mut statements,
        ..
    } = checked;
    let question = Question::new(&request.about, sample, control);
    if question.is_cut {
        statements.push("Only the first 32 distinct words were used.".to_owned());
    }

    let classifier = Classifier::new(&scope.roots);
    let shortlist = Shortlist::new(
        &question,
        LocateRequest::MAX_LIMIT,
        &classifier,
        session,
        control,
    );
    let traversal = Traversal::new(session, control);
    visit_scope(&scope, &traversal, &shortlist);
    let places = best_places(
        &question,
        shortlist.finish(),
        request.limit,
        &classifier,
        control,
    );
    control.check()?;
    Ok(report::locate_reply(
        places,
        &traversal.finish().0,
        &statements,
        &request,
    ))
}

/// What to say of the places that are close to a pattern with no match, if any is close enough.
pub fn closest_places(
    request: &SearchRequest,
    scope: &Scope,
    searched_for: Duration,
    session: Option<&Session>,
    control: &Control,
) -> Option<String> {
    if request.charset != Charset::default() {
        return None;
    }
    let limited = control.for_extra_work(searched_for.clamp(MIN_MISS_TIME, MAX_MISS_TIME));
    let miss = Miss::new(&request.pattern, request.flags.literal)?;
    let classifier = Classifier::new(&scope.roots);
    let shortlist = Shortlist::new(&miss, Miss::FILES, &classifier, session, &limited);
    visit_scope(scope, &Traversal::new(session, &limited), &shortlist);
    report::suggestions(&miss.suggestions(shortlist.finish(), control))
}
