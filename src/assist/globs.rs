//! What a glob that selects no file may have meant. Each guess is tried on the tree before it is believed.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::arguments::{outside_directories, split_globs};
use crate::cache::Session;
use crate::control::Control;
use crate::files::{FileEntry, Outcome, Traversal, Visitor, Walk};
use crate::platform::EntryKind;
use crate::report::words;
use crate::scope::{AllowedRoots, Scope, ScopeSpec};

const TIME: Duration = Duration::from_secs(1);

pub struct GlobRepairer<'a> {
    allowed: &'a AllowedRoots,
    session: Option<&'a Session>,
    control: Control,
}

impl<'a> GlobRepairer<'a> {
    pub fn new(allowed: &'a AllowedRoots, session: Option<&'a Session>, control: &Control) -> Self {
        Self {
            allowed,
            session,
            control: control.for_extra_work(TIME),
        }
    }

    /// Splits each exclude such as `dist,build` that matches nothing as it is written.
    pub fn split_excludes(&self, spec: &ScopeSpec) -> Vec<String> {
        let split = |exclude: &String| {
            if self.is_only_a_list(exclude, spec) {
                split_globs(exclude)
            } else {
                vec![exclude.clone()]
            }
        };
        spec.excludes.iter().flat_map(split).collect()
    }

    /// For globs that select files as a whole, and so stand as written: names any that did nothing.
    pub fn unused_lists(&self, spec: &ScopeSpec) -> Option<String> {
        let list = spec
            .globs
            .iter()
            .find(|glob| spec.globs.len() > 1 && self.is_only_a_list(glob, spec))?;
        Some(format!(
            "The glob {} matches nothing. As a list it is {}.",
            words::json(list),
            words::json(&split_globs(list))
        ))
    }

    pub fn selects_a_file(&self, spec: &ScopeSpec) -> bool {
        self.if_it_selects(spec).is_some()
    }

    /// For a scope whose globs selected no file: the first other reading that selects one. A reading that
    /// is a guess, and not just another spelling, comes with the sentence that says so.
    pub fn repair(&self, spec: &ScopeSpec) -> Option<(Scope, Option<String>)> {
        let mut split = ScopeSpec {
            globs: spec
                .globs
                .iter()
                .flat_map(|glob| split_globs(glob))
                .collect(),
            ..spec.clone()
        };
        if split.paths.is_empty() {
            split.paths = outside_directories(&split.globs, self.allowed);
        }
        // A space may well be part of a name, but a comma seldom is.
        let has_comma = spec.globs.iter().any(|glob| glob.contains(','));
        if split == *spec {
            return self.guess(spec);
        }
        let guess_as_written = || self.guess(spec);
        let as_split = || Some((self.if_it_selects(&split)?, None));
        let repaired = if has_comma {
            as_split().or_else(guess_as_written)
        } else {
            guess_as_written().or_else(as_split)
        };
        repaired.or_else(|| self.guess(&split))
    }

    fn guess(&self, spec: &ScopeSpec) -> Option<(Scope, Option<String>)> {
        let (negated, globs): (Vec<_>, Vec<_>) = spec
            .globs
            .iter()
            .cloned()
            .partition(|glob| glob.starts_with('!'));
        let with = |globs: &[String], globs_ignore_case| ScopeSpec {
            globs: [globs, &negated].concat(),
            globs_ignore_case,
            ..spec.clone()
        };
        let literal: Vec<_> = globs
            .iter()
            .map(|glob| with_literal_brackets(glob))
            .collect();
        let anywhere: Vec<_> = globs.iter().map(|glob| at_any_depth(glob)).collect();
        if globs.is_empty() {
            return None;
        }
        // Most misses are real, and one walk shows that.
        self.if_it_selects(&with(&[&literal[..], &anywhere].concat(), true))?;

        let guesses = [
            (&literal, false),
            (&anywhere, false),
            (&globs, true),
            (&literal, true),
            (&anywhere, true),
        ];
        guesses
            .into_iter()
            .filter(|&(guess, ignores_case)| ignores_case || *guess != globs)
            .find_map(|(guess, ignores_case)| {
                let scope = self.if_it_selects(&with(guess, ignores_case))?;
                let shown = words::some_of(
                    guess.iter().map(|glob| format!("`{}`", words::path(glob))),
                    guess.len(),
                );
                let case = if ignores_case { ", ignoring case" } else { "" };
                Some((
                    scope,
                    Some(format!(
                        "No file matches the glob as written; used {shown}{case}."
                    )),
                ))
            })
    }

    fn is_only_a_list(&self, glob: &str, spec: &ScopeSpec) -> bool {
        let alone = || ScopeSpec {
            paths: spec.paths.clone(),
            globs: vec![glob.trim_start_matches('!').to_owned()],
            visibility: spec.visibility,
            ..ScopeSpec::default()
        };
        split_globs(glob) != [glob]
            && self.finds_entry(&alone(), true).is_none()
            && !self.control.has_stopped_work()
    }

    fn if_it_selects(&self, spec: &ScopeSpec) -> Option<Scope> {
        self.finds_entry(spec, false)
    }

    fn finds_entry(&self, spec: &ScopeSpec, counts_directories: bool) -> Option<Scope> {
        let scope = Scope::new(spec, self.allowed).ok()?;
        let probe = FirstSelected {
            counts_directories,
            is_found: AtomicBool::new(false),
        };
        Walk::new(&scope, &Traversal::new(self.session, &self.control)).run(&probe);
        probe.is_found.into_inner().then_some(scope)
    }
}

fn with_literal_brackets(glob: &str) -> String {
    glob.chars()
        .map(|letter| {
            if "{}[]".contains(letter) {
                format!("[{letter}]")
            } else {
                letter.to_string()
            }
        })
        .collect()
}

fn at_any_depth(glob: &str) -> String {
    let is_relative = !Path::new(glob).has_root() && !glob.starts_with("../");
    if is_relative && glob.contains('/') && !glob.starts_with("**/") {
        format!("**/{}", glob.trim_start_matches("./"))
    } else {
        glob.to_owned()
    }
}

struct FirstSelected {
    counts_directories: bool,
    is_found: AtomicBool,
}

impl Visitor for FirstSelected {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        // A named file is visited whatever the globs say.
        self.is_found.fetch_or(!file.is_named(), Relaxed);
        Ok(Outcome::Read)
    }

    fn wants_other_entries(&self) -> bool {
        self.counts_directories
    }

    fn other_entry(&self, _: &FileEntry, _: EntryKind, is_selected: bool) {
        self.is_found.fetch_or(is_selected, Relaxed);
    }

    fn has_enough(&self) -> bool {
        self.is_found.load(Relaxed)
    }
}
