//! Which files a call covers, once assist has had its say.

use crate::assist::{self, GlobRepairer};
use crate::cache::Session;
use crate::control::Control;
use crate::error::Result;
use crate::scope::{AllowedRoots, Scope, ScopeSpec};

pub struct CheckedScope<'a> {
    pub scope: Scope,
    /// How it was spelled once assist had tidied it.
    pub spec: ScopeSpec,
    /// The sentences that say what was guessed.
    pub statements: Vec<String>,
    pub session: Option<&'a Session>,
    pub control: &'a Control,
    assists: bool,
    allowed: &'a AllowedRoots,
}

impl<'a> CheckedScope<'a> {
    pub fn new(
        written: &ScopeSpec,
        allowed: &'a AllowedRoots,
        assists: bool,
        session: Option<&'a Session>,
        control: &'a Control,
    ) -> Result<Self> {
        let mut spec = written.clone();
        let mut statements = Vec::new();
        if assists {
            spec = assist::arguments::tidy_scope(written, allowed);
            let texts: Vec<_> = spec.paths.iter().map(String::as_str).collect();
            let found = assist::find_paths(&texts, allowed, control);
            for (path, found) in spec.paths.iter_mut().zip(found) {
                *path = found.path;
                statements.extend(found.statement);
            }
            spec.excludes = GlobRepairer::new(allowed, session, control).split_excludes(&spec);
        }
        let scope = match Scope::new(&spec, allowed) {
            Err(error) if assists => Err(assist::with_nearest_paths(
                error,
                &spec.paths,
                allowed,
                control,
            )),
            scope => scope,
        }?;
        Ok(Self {
            scope,
            spec,
            statements,
            assists,
            allowed,
            session,
            control,
        })
    }

    /// For a scope that has selected no file: another reading of its globs that does.
    pub fn with_repaired_globs(&self) -> Option<Self> {
        let (scope, statement) = self.repairer()?.repair(&self.spec)?;
        Some(Self {
            scope,
            spec: self.spec.clone(),
            statements: self.statements.iter().cloned().chain(statement).collect(),
            ..*self
        })
    }

    /// `None` without assist, or with no glob to repair.
    pub fn repairer(&self) -> Option<GlobRepairer<'a>> {
        let applies = self.assists && !self.spec.globs.is_empty();
        applies.then(|| GlobRepairer::new(self.allowed, self.session, self.control))
    }
}
