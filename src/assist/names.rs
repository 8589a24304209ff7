//! Finding the definitions of a name in a scope.

use std::collections::HashSet;

use super::definitions::confirm;
use super::symbol_name::{SymbolName, is_in_path};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::files::{Traversal, WalkStats, visit_scope};
use crate::matches::{FileMatches, MAX_KEPT_LINES, Matches, Retention};
use crate::pattern::{Case, Flags, Pattern};
use crate::rank::{self, Intent, RankedFile};
use crate::report::Definitions;
use crate::scan::{PatternSpec, Scan, ScanPlan};
use crate::scope::{Scope, ScopeSpec};
use crate::source::symbols::{Parsed, Symbol, has_keys};
use crate::source::{ParseLimits, ParsedFiles};
use crate::text::Charset;

const RETENTION: Retention = Retention {
    max_lines: MAX_KEPT_LINES,
    max_bytes: 8 << 20,
    max_line_bytes: 2000,
    whole_line_bytes: 2000,
};
const MAX_PARSED_FILES: usize = 100;

/// Looks names up in one scope.
pub struct NameFinder<'a> {
    pub scope: &'a Scope,
    pub charset: Charset,
    pub limits: ParseLimits,
    pub session: Option<&'a Session>,
    pub control: &'a Control,
}

/// What a lookup found, the best first.
pub struct NameLookup {
    pub definitions: Definitions,
    /// If there are none: the definitions of the same name under other qualifiers.
    pub namesakes: Definitions,
    /// Lines that have the name.
    pub mentions: usize,
    /// Of the search for those lines.
    pub stats: WalkStats,
}

impl NameFinder<'_> {
    /// Case is ignored only if nothing is defined as it is written.
    pub fn find(&self, name: &SymbolName) -> Result<NameLookup> {
        let exact = self.find_in_case(name, Case::Sensitive, true)?;
        if !exact.definitions.found.is_empty() {
            return Ok(exact);
        }
        let loose = self.find_in_case(name, Case::Ignored, true)?;
        Ok(if loose.definitions.found.is_empty() {
            exact
        } else {
            loose
        })
    }

    /// Parses only the files in which a line looks like a definition.
    pub fn likely_definitions(&self, name: &SymbolName) -> Result<Definitions> {
        Ok(self.find_in_case(name, Case::Sensitive, false)?.definitions)
    }

    fn find_in_case(&self, name: &SymbolName, case: Case, is_thorough: bool) -> Result<NameLookup> {
        let ignores_case = case == Case::Ignored;
        let (matches, with_owner, stats) = self.scan(name, case)?;
        let intent = Intent::new(&name.name, ignores_case, &ScopeSpec::default());
        let ranking = rank::best_first(&matches, &intent, &self.scope.roots);
        // Any line of a data file may be a key, so only a path makes it a likely place.
        let is_likely = |ranked: &RankedFile| {
            ranked.may_define
                || !name.qualifiers.is_empty() && has_keys(matches.files[ranked.file].path.as_ref())
        };
        let files = |likely| {
            let ranked = ranking
                .iter()
                .filter(move |ranked| is_likely(ranked) == likely);
            ranked.map(|ranked| &matches.files[ranked.file])
        };
        let has_owner = |file: &&FileMatches| {
            name.qualifiers.last().is_none_or(|owner| {
                // Terraform writes these where a name is used, and not where it is defined.
                let is_implied = matches!(owner.as_str(), "var" | "local");
                is_implied || with_owner.contains(&file.path) || is_in_path(owner, &file.path)
            })
        };
        let parsed = ParsedFiles::new(self.limits, self.control);
        let is_wanted = |file: &FileMatches, parsed: &Parsed, symbol: &Symbol| {
            name.is(&file.path, parsed, symbol, ignores_case)
        };

        let mut definitions = confirm(
            files(true).filter(has_owner),
            MAX_PARSED_FILES,
            &parsed,
            is_wanted,
        );
        if is_thorough && definitions.found.is_empty() {
            // A definition may have a form that no line's look gives away, or its line was not kept.
            let was_lower_bound = definitions.is_lower_bound;
            definitions = confirm(
                files(false).filter(has_owner),
                MAX_PARSED_FILES,
                &parsed,
                is_wanted,
            );
            definitions.is_lower_bound |= was_lower_bound;
        }
        definitions.is_lower_bound |= matches.partial.is_some();
        let mut namesakes = Definitions::default();
        if is_thorough && definitions.found.is_empty() && !name.qualifiers.is_empty() {
            namesakes = confirm(
                files(true),
                MAX_PARSED_FILES / 4,
                &parsed,
                |_, _, symbol| symbol.name == name.name,
            );
        }
        self.control.check()?;
        Ok(NameLookup {
            definitions,
            namesakes,
            mentions: matches.total,
            stats,
        })
    }

    /// The lines that have the name, and the paths of the files that have its nearest qualifier.
    fn scan(&self, name: &SymbolName, case: Case) -> Result<(Matches, HashSet<String>, WalkStats)> {
        let flags = Flags {
            literal: true,
            word: true,
            multiline: false,
            case,
        };
        let own = Pattern::compile(&name.name, flags)?;
        let owner = name
            .qualifiers
            .last()
            .map(|owner| Pattern::compile(owner, flags))
            .transpose()?;
        let mut patterns = vec![PatternSpec {
            pattern: &own,
            always: true,
            retention: Some(RETENTION),
        }];
        patterns.extend(owner.as_ref().map(|pattern| PatternSpec {
            pattern,
            always: true,
            retention: None,
        }));
        let scan = Scan::new(
            &ScanPlan {
                patterns,
                conditions: Vec::new(),
                stop_after: None,
                charset: self.charset,
            },
            self.session,
            self.control,
        );
        let traversal = Traversal::new(self.session, self.control);
        visit_scope(self.scope, &traversal, &scan);
        self.control.check()?;
        let mut results = scan.finish().into_iter();
        let matches = results.next().unwrap_or_default();
        Ok((
            matches,
            results
                .flat_map(|owner| owner.files)
                .map(|file| file.path)
                .collect(),
            traversal.finish().0,
        ))
    }
}
