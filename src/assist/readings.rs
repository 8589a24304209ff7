//! The ways to read a pattern, in the order that they are believed.

use super::repair::{looks_like_code, repairs};
use crate::api::Reinterpretation;
use crate::error::{Error, Result};
use crate::pattern::{self, Case, Flags, Pattern};
use crate::report::Extras;
use crate::report::words::{self, counted};
use crate::request::Retention;
use crate::scan::Sought;
use crate::snapshot::{Matches, Partial};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    AsWritten,
    Repaired,
    Literal,
    Multiline,
    IgnoreCase,
}

pub struct Reading {
    kind: Kind,
    pub source: String,
    pub flags: Flags,
    pub pattern: Pattern,
}

pub struct Readings {
    all: Vec<Reading>,
    /// Why the pattern could not be run as written.
    fault: Option<Error>,
    /// The literal reading is counted even if the pattern has hits.
    counts_literal: bool,
    /// The caller insisted on case, so other spellings are only pointed to.
    insists_on_case: bool,
}

impl Readings {
    pub fn as_written(source: &str, flags: Flags) -> Result<Self> {
        let only = Reading {
            kind: Kind::AsWritten,
            source: source.to_owned(),
            flags,
            pattern: Pattern::compile(source, flags)?,
        };
        Ok(Self {
            all: vec![only],
            fault: None,
            counts_literal: false,
            insists_on_case: false,
        })
    }

    pub fn with_repairs(source: &str, flags: Flags, insists_on_case: bool) -> Result<Self> {
        let mut readings = match Self::as_written(source, flags) {
            Ok(readings) => readings,
            // Too big, which no other reading mends.
            Err(fault) if pattern::is_regular(source, flags) => return Err(fault),
            Err(fault) => Self {
                all: Vec::new(),
                fault: Some(fault),
                counts_literal: false,
                insists_on_case,
            },
        };
        readings.insists_on_case = insists_on_case;
        if !flags.literal
            && source.contains(|letter| letter == '\n' || regex_syntax::is_meta_character(letter))
        {
            readings.add_repairs(source, flags);
        }
        let case_bound = readings
            .all
            .iter()
            .filter(|reading| !reading.pattern.ignores_case)
            .take(2);
        let case_bound: Vec<_> = case_bound
            .map(|reading| (reading.source.clone(), reading.flags))
            .collect();
        for (source, flags) in case_bound
            .into_iter()
            .filter(|(source, _)| source.contains(char::is_alphabetic))
        {
            readings.add(
                Kind::IgnoreCase,
                source,
                Flags {
                    case: Case::Ignored,
                    ..flags
                },
            );
        }
        match (readings.all.is_empty(), readings.fault.clone()) {
            (true, Some(fault)) => Err(fault),
            _ => Ok(readings),
        }
    }

    fn add_repairs(&mut self, source: &str, flags: Flags) {
        let has_line_break = source.contains(r"\n") || source.contains('\n');
        let repairs = repairs(source);
        // The exact text is the surest reading, unless it has grep's `\|`.
        let (before, after) = repairs.split_at(if source.contains(r"\|") {
            repairs.len()
        } else {
            0
        });
        let literal = escape(source);
        before
            .iter()
            .for_each(|repair| self.add(Kind::Repaired, repair.clone(), flags));
        self.add(Kind::Literal, literal.clone(), flags);
        after
            .iter()
            .for_each(|repair| self.add(Kind::Repaired, repair.clone(), flags));
        if has_line_break && !flags.multiline {
            let real_breaks = source.contains('\n').then_some(literal);
            for source in [source.to_owned()]
                .into_iter()
                .chain(real_breaks)
                .chain(repairs)
            {
                self.add(
                    Kind::Multiline,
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

    fn add(&mut self, kind: Kind, source: String, flags: Flags) {
        let is_new = !self
            .all
            .iter()
            .any(|known| (&known.source, known.flags) == (&source, flags));
        if is_new
            && let Ok(pattern) = Pattern::compile(&source, flags)
            && !pattern.may_match_nothing
        {
            self.all.push(Reading {
                kind,
                source,
                flags,
                pattern,
            });
        }
    }

    pub fn sought(&self, retention: Retention) -> Vec<Sought<'_>> {
        let mut sought = Vec::new();
        for reading in &self.all {
            let always = self.counts_literal && reading.kind == Kind::Literal;
            let retention = Some(retention).filter(|_| !self.only_points_to(reading));
            sought.push(Sought {
                pattern: &reading.pattern,
                always,
                retention,
            });
        }
        sought
    }

    /// The readings that are worth looking for outside the search's scope.
    pub fn counted_only(&self) -> Vec<Sought<'_>> {
        let same_case = self
            .all
            .iter()
            .filter(|reading| reading.kind != Kind::IgnoreCase);
        same_case
            .map(|reading| Sought {
                pattern: &reading.pattern,
                always: false,
                retention: None,
            })
            .collect()
    }

    fn only_points_to(&self, reading: &Reading) -> bool {
        self.insists_on_case && reading.kind == Kind::IgnoreCase
    }

    /// Takes the first reading that has matches, given each one's, and says so in `extras`.
    pub fn choose(&self, mut results: Vec<Matches>, extras: &mut Extras) -> (&Reading, Matches) {
        let mut chosen = results
            .iter()
            .position(|matches| matches.total > 0)
            .unwrap_or(0);
        if self.only_points_to(&self.all[chosen]) {
            extras.remarks.push(format!(
                "Ignoring case (ignoreCase: true): {}.",
                words::places(&results[chosen])
            ));
            chosen = 0;
        }
        let (reading, total) = (&self.all[chosen], results[chosen].total);
        if reading.kind != Kind::AsWritten {
            extras.reinterpretation = Some(self.state(reading, total));
        } else if total > 0 && results[chosen].partial != Some(Partial::StoppedEarly) {
            let literal = self
                .all
                .iter()
                .position(|reading| self.counts_literal && reading.kind == Kind::Literal);
            let is_plain = reading.source.contains("()") || reading.source.contains("||");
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
            && let Some(repair) = self.all.iter().find(|other| other.kind == Kind::Repaired)
        {
            extras.remarks.push(format!(
                "Also none for `{}`.",
                words::shortened(&repair.source, 300)
            ));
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
        (reading, results.swap_remove(chosen))
    }

    fn state(&self, reading: &Reading, total: usize) -> (Reinterpretation, String) {
        let run = if reading.flags.literal {
            escape(&reading.source)
        } else {
            reading.source.clone()
        };
        let shown = words::shortened(&run, 400).replace('\n', r"\n");
        let (kind, how) = match reading.kind {
            Kind::IgnoreCase => ("ignoreCase", format!("{total} ignoring case:")),
            Kind::Literal => ("literal", "searched as literal text:".to_owned()),
            Kind::Multiline => ("multiline", "searched across lines:".to_owned()),
            Kind::Repaired | Kind::AsWritten => ("repaired", "searched for".to_owned()),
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

/// Escapes no more than a regex needs, since the model reads the result.
fn escape(text: &str) -> String {
    let needs_escape = |letter| regex_syntax::is_meta_character(letter) && !"-#&~".contains(letter);
    text.chars()
        .flat_map(|letter| {
            needs_escape(letter)
                .then_some('\\')
                .into_iter()
                .chain([letter])
        })
        .collect()
}
