//! What a search's own page gets besides its matches: labels, definitions and the code to read next.

use std::time::Duration;

use super::bodies::likely_bodies;
use super::definitions::definitions;
use super::names::NameFinder;
use super::symbol_name::SymbolName;
use crate::api::Mode;
use crate::cache::Session;
use crate::control::Control;
use crate::matches::Matches;
use crate::rank::{Intent, RankedFile};
use crate::report::{Definitions, Extras};
use crate::request::SearchRequest;
use crate::scope::Scope;
use crate::source::{FileSymbol, ParseLimits, ParsedFiles};

/// A shorter page is taken in at a glance, and needs no list of definitions.
const LONG_PAGE: usize = 10;
const MIN_LOOKUP_TIME: Duration = Duration::from_millis(500);

pub struct Annotator<'a> {
    pub request: &'a SearchRequest,
    pub scope: &'a Scope,
    pub session: Option<&'a Session>,
    /// How long a second pass over the scope may take.
    pub time: Duration,
    pub control: &'a Control,
}

impl Annotator<'_> {
    pub fn add_to<'p>(
        &self,
        extras: &mut Extras<'p>,
        matches: &Matches,
        ranking: &[RankedFile],
        intent: &Intent,
        parsed: &'p ParsedFiles<'p>,
    ) {
        let request = self.request;
        let wanted_name = SymbolName::in_pattern(&request.pattern)
            .filter(|name| matches.total == 0 || name.is_surely_a_symbol());
        let is_long = matches.total >= LONG_PAGE || request.mode == Mode::Summary;
        let shows_bodies = request.view.context.is_none() && request.mode != Mode::Summary;
        extras.labels = Some(parsed);
        if shows_bodies {
            extras.bodies = likely_bodies(matches, ranking, intent, parsed);
        }
        if !is_long && wanted_name.is_none() {
            return;
        }
        let among_matches = definitions(matches, ranking, intent, parsed);
        let is_among_matches = |name: &SymbolName| {
            among_matches
                .found
                .iter()
                .any(|defined| defined.symbol.name.eq_ignore_ascii_case(&name.name))
        };
        if let Some(name) = wanted_name.filter(|name| !is_among_matches(name)) {
            extras.definitions = Definitions {
                are_secondary: matches.total > 0,
                ..self.look_up(&name)
            };
            let wants_body = request.mode != Mode::Summary
                && (request.view.context.is_none() || matches.total == 0);
            match extras.definitions.found.first().filter(|_| wants_body) {
                Some(best) if has_match_in(best, matches) => extras.bodies.insert(0, best.clone()),
                best => extras.unmatched_body = best.cloned(),
            }
        } else if is_long {
            extras.definitions = Definitions {
                are_secondary: !intent.is_one_name,
                ..among_matches
            };
        }
    }

    /// For a name whose definition the pattern does not match, as `Store.load` does not match `def load`.
    fn look_up(&self, name: &SymbolName) -> Definitions {
        let control = self.control.for_extra_work(self.time.max(MIN_LOOKUP_TIME));
        let finder = NameFinder {
            scope: self.scope,
            charset: self.request.charset,
            limits: ParseLimits::EXTRA,
            session: self.session,
            control: &control,
        };
        finder.likely_definitions(name).unwrap_or_default()
    }
}

fn has_match_in(body: &FileSymbol, matches: &Matches) -> bool {
    let lines = matches
        .file_at(&body.path)
        .map_or(&[][..], |file| &file.lines);
    lines.iter().any(|line| body.lines().contains(&line.number))
}
