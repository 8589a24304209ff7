//! The patterns of `also`: how each is read, and what a reply says of them.

use super::{Interpretation, Interpretations};
use crate::error::{Error, Result};
use crate::matches::Matches;
use crate::pattern::Pattern;
use crate::report::words::{self, counted};
use crate::request::SearchRequest;
use crate::scan::PatternSpec;

pub struct Conditions<'a> {
    request: &'a SearchRequest,
    /// Each with the place of the interpretation that is in use.
    terms: Vec<(Interpretations, usize)>,
}

impl<'a> Conditions<'a> {
    pub fn new(request: &'a SearchRequest) -> Result<Self> {
        let term = |source: &String| match Interpretations::of(source, request) {
            Ok(interpretations) => Ok((interpretations, 0)),
            Err(Error { code, message }) => Err(code.because(format!("In also: {message}"))),
        };
        let terms = request.also.iter().map(term).collect::<Result<_>>()?;
        Ok(Self { request, terms })
    }

    pub fn patterns(&self) -> Vec<&Pattern> {
        self.in_use().map(|term| &term.pattern).collect()
    }

    /// Reads each pattern that occurs nowhere in the first way that does. `look_for` scans the scope
    /// for the first match of each reading. Returns whether any pattern is now read differently.
    pub fn repair(&mut self, look_for: impl Fn(Vec<PatternSpec>) -> Vec<Matches>) -> bool {
        let mut has_repaired = false;
        for (term, place) in &mut self.terms {
            let specs = term.specs(self.request.retention);
            if specs.len() > 1 {
                let is_kept = |spec: &PatternSpec| spec.retention.is_some();
                let usable: Vec<_> = specs.iter().map(is_kept).collect();
                let mut found = look_for(specs).into_iter().zip(usable);
                *place = found
                    .position(|(matches, is_usable)| is_usable && matches.total > 0)
                    .unwrap_or(0);
                has_repaired |= *place > 0;
            }
        }
        has_repaired
    }

    pub fn statement(&self) -> Option<String> {
        let describe = |(term, written): (&Interpretation, &String)| {
            let shown = words::shortened(written, 100).replace('\n', r"\n");
            match term.difference(written, self.request.flags) {
                Some(how) => format!("`{shown}` ({how})"),
                None => format!("`{shown}`"),
            }
        };
        let terms: Vec<_> = self
            .in_use()
            .zip(&self.request.also)
            .map(describe)
            .collect();
        (!terms.is_empty()).then(|| format!("Only files that also match {}.", terms.join(" and ")))
    }

    fn in_use(&self) -> impl Iterator<Item = &Interpretation> {
        self.terms.iter().map(|(term, place)| term.get(*place))
    }
}

/// Explains an empty result, given what each reading of the pattern matches on its own.
pub fn without_conditions(found: &[Matches], is_cut: bool) -> Option<String> {
    let Some(matches) = found.iter().find(|matches| matches.total > 0) else {
        return (!is_cut).then(|| "The pattern has none without also, either.".to_owned());
    };
    let bound = if is_cut { "at least " } else { "" };
    let files = counted(matches.total_files, "file");
    Some(format!("Without also, the pattern is in {bound}{files}."))
}
