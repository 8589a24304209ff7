//! The ways to read a pattern, in the order that they are believed.

use super::dialects::{escape, other_unicode_form, translated, with_receivers};
use super::repair::{looks_like_code, repairs};
use crate::api::{OptionHints, Reinterpretation};
use crate::error::{Error, Result};
use crate::matches::{Matches, Partial, Retention};
use crate::pattern::{self, Case, Flags, Pattern};
use crate::report::Extras;
use crate::report::words::{self, counted};
use crate::request::SearchRequest;
use crate::scan::PatternSpec;

#[derive(Clone, Copy, PartialEq)]
enum Repair {
    AsWritten,
    Repaired,
    Literal,
    Multiline,
    IgnoreCase,
    /// The same text, composed or decomposed.
    OtherForm,
}

pub struct Interpretation {
    kind: Repair,
    pub source: String,
    pub flags: Flags,
    pub pattern: Pattern,
}

impl Interpretation {
    /// How it differs from `written` under `flags`, if it does.
    pub fn difference(&self, written: &str, flags: Flags) -> Option<String> {
        let shown = words::shortened(&self.source, 100).replace('\n', r"\n");
        let ways: Vec<_> = [
            (self.source != written, &*format!("read as `{shown}`")),
            (self.flags.case != flags.case, "ignoring case"),
            (self.flags.multiline != flags.multiline, "across lines"),
        ]
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, how)| how.to_string())
        .collect();
        (!ways.is_empty()).then(|| ways.join(", "))
    }
}

pub struct Interpretations {
    all: Vec<Interpretation>,
    /// Why the pattern could not be run as written.
    fault: Option<Error>,
    /// The literal interpretation is counted even if the pattern has hits.
    counts_literal: bool,
    /// The caller insisted on case, so other spellings are only pointed to.
    insists_on_case: bool,
    /// `multiline` was not set, but the pattern itself asks for it.
    implies_multiline: bool,
}

impl Interpretations {
    /// `source` is the request's pattern, or one of its `also`.
    pub fn of(source: &str, request: &SearchRequest) -> Result<Self> {
        let mut flags = request.flags;
        if !request.assist {
            return Self::as_written(source, flags);
        }
        let implies_multiline =
            !flags.literal && !flags.multiline && pattern::asks_for_line_breaks(source);
        flags.multiline |= implies_multiline;
        Ok(Self {
            implies_multiline,
            ..Self::with_repairs(source, flags, request.insists_on_case)?
        })
    }

    pub fn get(&self, place: usize) -> &Interpretation {
        &self.all[place]
    }

    pub fn as_written(source: &str, flags: Flags) -> Result<Self> {
        let only = Interpretation {
            kind: Repair::AsWritten,
            source: source.to_owned(),
            flags,
            pattern: Pattern::compile(source, flags)?,
        };
        Ok(Self {
            all: vec![only],
            fault: None,
            counts_literal: false,
            insists_on_case: false,
            implies_multiline: false,
        })
    }

    pub fn with_repairs(source: &str, flags: Flags, insists_on_case: bool) -> Result<Self> {
        let mut interpretations = match Self::as_written(source, flags) {
            Ok(interpretations) => interpretations,
            // Too big, which no repair mends.
            Err(fault) if pattern::is_regular(source, flags) => return Err(fault),
            Err(fault) => Self {
                all: Vec::new(),
                fault: Some(fault),
                counts_literal: false,
                insists_on_case,
                implies_multiline: false,
            },
        };
        interpretations.insists_on_case = insists_on_case;
        if !flags.literal
            && source.contains(|letter| {
                letter == '\n'
                    || letter == '/'
                    || letter == ' '
                    || regex_syntax::is_meta_character(letter)
            })
        {
            interpretations.add_repairs(source, flags);
        }
        if let Some(other) = other_unicode_form(source, flags.literal) {
            interpretations.add(Repair::OtherForm, other, flags);
        }
        let case_bound = interpretations
            .all
            .iter()
            .filter(|candidate| !candidate.pattern.ignores_case)
            .take(2);
        let case_bound: Vec<_> = case_bound
            .map(|candidate| (candidate.source.clone(), candidate.flags))
            .collect();
        for (source, flags) in case_bound
            .into_iter()
            .filter(|(source, _)| source.contains(char::is_alphabetic))
        {
            interpretations.add(
                Repair::IgnoreCase,
                source,
                Flags {
                    case: Case::Ignored,
                    ..flags
                },
            );
        }
        match (
            interpretations.all.is_empty(),
            interpretations.fault.clone(),
        ) {
            (true, Some(fault)) => Err(fault),
            _ => Ok(interpretations),
        }
    }

    fn add_repairs(&mut self, source: &str, flags: Flags) {
        let has_line_break =
            source.contains(r"\n") || source.contains(r"\R") || source.contains('\n');
        let repairs: Vec<_> = translated(source)
            .into_iter()
            .chain(repairs(source))
            .collect();
        // The exact text is the likeliest meaning, unless it has grep's `\|`.
        let (before, after) = repairs.split_at(if source.contains(r"\|") {
            repairs.len()
        } else {
            0
        });
        let literal = escape(source);
        before
            .iter()
            .for_each(|repair| self.add(Repair::Repaired, repair.clone(), flags));
        self.add(Repair::Literal, literal.clone(), flags);
        after
            .iter()
            .for_each(|repair| self.add(Repair::Repaired, repair.clone(), flags));
        if let Some(method) = with_receivers(source) {
            self.add(Repair::Repaired, method, flags);
        }
        if has_line_break && !flags.multiline {
            let real_breaks = source.contains('\n').then_some(literal);
            for source in [source.to_owned()]
                .into_iter()
                .chain(real_breaks)
                .chain(repairs)
            {
                self.add(
                    Repair::Multiline,
                    source,
                    Flags {
                        multiline: true,
                        ..flags
                    },
                );
            }
        }
        self.counts_literal = self.fault.is_none() && looks_like_code(source);
    }

    fn add(&mut self, kind: Repair, source: String, flags: Flags) {
        let is_new = !self
            .all
            .iter()
            .any(|known| (&known.source, known.flags) == (&source, flags));
        if is_new
            && let Ok(pattern) = Pattern::compile(&source, flags)
            && !pattern.may_match_nothing
        {
            self.all.push(Interpretation {
                kind,
                source,
                flags,
                pattern,
            });
        }
    }

    pub fn specs(&self, retention: Retention) -> Vec<PatternSpec<'_>> {
        let mut specs = Vec::new();
        for candidate in &self.all {
            let always = candidate.kind == Repair::OtherForm
                || (self.counts_literal && candidate.kind == Repair::Literal);
            let retention = Some(retention).filter(|_| !self.only_points_to(candidate));
            specs.push(PatternSpec {
                pattern: &candidate.pattern,
                always,
                retention,
            });
        }
        specs
    }

    /// The interpretations that are worth looking for outside the search's scope.
    pub fn counted_only(&self) -> Vec<PatternSpec<'_>> {
        let same_case = self
            .all
            .iter()
            .filter(|candidate| candidate.kind != Repair::IgnoreCase);
        same_case
            .map(|candidate| PatternSpec {
                pattern: &candidate.pattern,
                always: false,
                retention: None,
            })
            .collect()
    }

    fn position(&self, kind: Repair) -> Option<usize> {
        self.all.iter().position(|candidate| candidate.kind == kind)
    }

    fn only_points_to(&self, candidate: &Interpretation) -> bool {
        self.insists_on_case && candidate.kind == Repair::IgnoreCase
    }

    /// Takes the first interpretation that has matches, given each one's, and says so in `extras`.
    pub fn choose(
        &self,
        mut results: Vec<Matches>,
        hints: &OptionHints,
        extras: &mut Extras,
    ) -> (&Interpretation, Matches) {
        let mut chosen = results
            .iter()
            .position(|matches| matches.total > 0)
            .unwrap_or(0);
        if self.only_points_to(&self.all[chosen]) {
            extras.remarks.push(format!(
                "Ignoring case ({}): {}.",
                hints.ignore_case.as_deref().unwrap_or("ignoreCase: true"),
                words::places(&results[chosen])
            ));
            extras.points_to_other_case = true;
            chosen = 0;
        }
        let (candidate, total) = (&self.all[chosen], results[chosen].total);
        if candidate.kind != Repair::AsWritten {
            let (reinterpretation, statement) = self.state(candidate, total);
            extras.reinterpretation = Some(reinterpretation);
            extras.statements.insert(0, statement);
        } else if total > 0 && results[chosen].partial != Some(Partial::StoppedEarly) {
            let literal = self
                .all
                .iter()
                .position(|candidate| self.counts_literal && candidate.kind == Repair::Literal);
            let is_plain = ["()", "||", "++"]
                .iter()
                .any(|code| candidate.source.contains(code));
            let count = literal
                .map(|literal| results[literal].total)
                .filter(|&count| count != total && (count > 0 || is_plain));
            extras.remarks.extend(count.map(|count| {
                format!(
                    "Read as a regex. As literal text it has {}.",
                    counted(count, "match")
                )
            }));
        } else if total == 0
            && candidate.source.contains(r"\|")
            && let Some(repair) = self.all.iter().find(|other| other.kind == Repair::Repaired)
        {
            extras.remarks.push(format!(
                "Also none for `{}`.",
                words::shortened(&repair.source, 300)
            ));
        }
        if self.implies_multiline && candidate.kind != Repair::Literal {
            extras
                .statements
                .push("Searched across lines, as the pattern implies.".to_owned());
            extras
                .reinterpretation
                .get_or_insert_with(|| Reinterpretation {
                    kind: "multiline",
                    pattern: candidate.source.clone(),
                });
        }
        if let Some(other) = self
            .position(Repair::OtherForm)
            .filter(|&other| other != chosen && results[other].total > 0)
        {
            let (pattern, places) = (
                words::json(&self.all[other].source),
                words::places(&results[other]),
            );
            extras.remarks.push(format!(
                "The same text in its other Unicode form, {pattern}, is in {places}."
            ));
        }
        // A pattern that names a line break was meant to span lines, so what that could not read matters.
        if let Some(multiline) = self.position(Repair::Multiline).filter(|_| total == 0) {
            results[chosen].gaps.too_large = std::mem::take(&mut results[multiline].gaps.too_large);
        }
        if let Some(fault) = self.fault.as_ref().filter(|_| total == 0) {
            extras.remarks.extend(
                fault
                    .message
                    .split(". ")
                    .next()
                    .map(|cause| format!("{cause}.")),
            );
        }
        (candidate, results.swap_remove(chosen))
    }

    fn state(&self, candidate: &Interpretation, total: usize) -> (Reinterpretation, String) {
        let run = if candidate.flags.literal {
            escape(&candidate.source)
        } else {
            candidate.source.clone()
        };
        let shown = words::shortened(&run, 400).replace('\n', r"\n");
        let (kind, how) = match candidate.kind {
            Repair::IgnoreCase => ("ignoreCase", format!("{total} ignoring case:")),
            Repair::Literal => ("literal", "searched as literal text:".to_owned()),
            Repair::Multiline => ("multiline", "searched across lines:".to_owned()),
            Repair::OtherForm => ("repaired", "searched in its other Unicode form:".to_owned()),
            Repair::Repaired | Repair::AsWritten => ("repaired", "searched for".to_owned()),
        };
        let why = if self.fault.is_some() {
            "Not valid as written"
        } else {
            "None as written"
        };
        (
            Reinterpretation { kind, pattern: run },
            format!("{why}; {how} `{shown}`"),
        )
    }
}
