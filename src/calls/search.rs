use crate::api::{Page, SearchOptions};
use crate::assist::{self, Readings};
use crate::control::Control;
use crate::error::Result;
use crate::report::{self, Extras};
use crate::request::{Query, listed_paths};
use crate::scan::Scan;
use crate::snapshot::{self, Origin};
use crate::tree::Walk;

pub fn search(mut options: SearchOptions, control: &Control) -> Result<Page> {
    let bounds = super::bounds(&options.cwd, &options.extra_roots)?;
    let assists = options.assist == Some(true);
    if assists {
        assist::arguments::tidy_scope(&mut options, &bounds);
    }
    let query = Query::new(&options, &bounds).map_err(|error| match assists {
        true => assist::with_nearest_paths(
            error,
            &listed_paths(&options.path, &options.paths),
            &bounds,
            control,
        ),
        false => error,
    })?;
    let readings = match assists {
        true => Readings::with_repairs(
            &options.pattern,
            query.flags,
            options.ignore_case == Some(false),
        )?,
        false => Readings::as_written(&options.pattern, query.flags)?,
    };

    let session = query.caching.begin();
    let scan = Scan::new(
        &readings.sought(query.retention),
        query.stop_after,
        session.as_ref(),
        control,
    );
    let walk = Walk::new(query.selection(), session.as_ref(), control);
    let walk = if assists {
        walk.noting_left_out()
    } else {
        walk
    };
    walk.run(&scan);
    control.check()?;
    let (tally, left_out) = walk.finish();

    let mut extras = Extras {
        caller_notes: options.notes.take(),
        ..Extras::default()
    };
    let (reading, matches) = readings.choose(scan.finish(), &mut extras);
    let has_text = assists && !query.view.raw;
    if has_text && matches.total == 0 {
        extras.remarks.extend(assist::explain_empty(
            &query,
            &readings,
            &tally,
            left_out,
            session.as_ref(),
            control,
        ));
    }
    let wants_baseline = options.baseline == Some(true);
    let origin = Origin {
        options,
        pattern: reading.source.clone(),
        flags: reading.flags,
        bounds,
        searched_paths: query.roots.iter().map(|root| root.show("")).collect(),
        view: query.view,
        token_budget: query.token_budget,
    };
    let snapshot = snapshot::keep(matches, tally, origin)?;
    if has_text && !query.view.concise {
        if Extras::wants_definitions(&snapshot) {
            extras.definitions = assist::definitions(reading, &snapshot.matches, control);
        } else if query.view.context == 0 {
            extras.surroundings = assist::surroundings(&snapshot.matches, control);
        }
    }
    let page = report::first_page(&snapshot, &extras, control)?;
    Ok(Page {
        baseline: wants_baseline.then(|| report::pi_grep_size(&snapshot, &query.roots, control)),
        ..page
    })
}
