//! Reading globs as they are written, into sets that match names and paths.

use super::glob_set::UnicodeGlobSet;
use super::roots::{AllowedRoots, Root};
use super::unicode::composed;
use crate::error::{Code, Result};
use crate::platform::PathRules;

pub const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Default)]
pub struct GlobsBuilder {
    by_name: Vec<String>,
    /// These match from `cwd` or from the root.
    by_path: Vec<String>,
    /// These match from `cwd` alone.
    by_whole_path: Vec<String>,
}

#[derive(Default)]
pub struct Globs {
    by_name: UnicodeGlobSet,
    by_path: UnicodeGlobSet,
    by_whole_path: UnicodeGlobSet,
}

impl GlobsBuilder {
    pub fn of_names(by_name: Vec<String>) -> Self {
        Self {
            by_name,
            ..Self::default()
        }
    }

    pub fn add(&mut self, glob: &str, roots: &[Root], allowed: &AllowedRoots) -> Result<()> {
        if glob.is_empty() {
            return Err(Code::InvalidPattern
                .because("A glob is empty. Leave it out, or use one such as \"*.ts\"."));
        }
        let glob = &*PathRules::HOST.with_slashes(glob);
        let is_real = |path: &str| {
            allowed.exists(path) || roots.iter().any(|root| allowed.exists(&root.show(path)))
        };
        let has_directory = glob.trim_end_matches('/').contains('/');
        let respelled = if has_directory {
            respellings(glob, roots, allowed)
        } else {
            Vec::new()
        };
        for other in &respelled {
            self.by_whole_path.extend(meanings(other, is_real));
        }
        if !respelled.is_empty() && std::path::Path::new(glob).is_absolute() {
            return Ok(());
        }
        for text in meanings(glob.trim_start_matches("./"), is_real) {
            if has_directory {
                // `/src/*` is anchored, as in an ignore file.
                self.by_path
                    .extend(text.strip_prefix('/').map(str::to_owned));
                self.by_path.push(text);
            } else if glob.ends_with('/') {
                self.by_path.push(format!("**/{text}"));
            } else {
                self.by_name.push(text);
            }
        }
        Ok(())
    }

    /// If every glob begins with a literal directory, those directories.
    pub fn prefixes(&self) -> Option<Vec<String>> {
        let prefix = |glob: &String| {
            let literal = &glob[..glob.find('\\').unwrap_or(glob.len())];
            Some(composed(literal_directory(literal)?).into_owned())
        };
        let prefixes: Option<Vec<_>> = self
            .by_path
            .iter()
            .chain(&self.by_whole_path)
            .map(prefix)
            .collect();
        prefixes.filter(|prefixes| self.by_name.is_empty() && !prefixes.is_empty())
    }

    pub fn compile(self, ignores_case: bool) -> Result<Globs> {
        let compile = |globs: Vec<String>| {
            let globs: Vec<_> = globs
                .iter()
                .map(|glob| composed(glob).into_owned())
                .collect();
            UnicodeGlobSet::new(&globs, ignores_case)
        };
        Ok(Globs {
            by_name: compile(self.by_name)?,
            by_path: compile(self.by_path)?,
            by_whole_path: compile(self.by_whole_path)?,
        })
    }
}

/// The directories before a glob's first wildcard, with the last slash.
pub fn literal_directory(glob: &str) -> Option<&str> {
    let literal = &glob[..glob.find(WILDCARDS).unwrap_or(glob.len())];
    Some(&literal[..=literal.rfind('/')?])
}

/// The glob as results would spell its files, where that differs from how it is written: its directory
/// is absolute, or is reached through a link, or a root is.
fn respellings(glob: &str, roots: &[Root], allowed: &AllowedRoots) -> Vec<String> {
    // A directory above `cwd` may have brackets in its name, which are then not wildcards.
    let is_real =
        |directory: &&str| !directory.contains(WILDCARDS) || allowed.is_directory(directory);
    let directories = glob.match_indices('/').map(|(slash, _)| &glob[..=slash]);
    let Some(directory) = directories.take_while(is_real).last() else {
        return Vec::new();
    };
    let (real, rest) = (allowed.real_path(directory), &glob[directory.len()..]);

    let mut directories: Vec<_> = roots.iter().filter_map(|root| root.spell(&real)).collect();
    directories.extend(allowed.spell_inside(&real));
    let mut globs: Vec<_> = directories
        .iter()
        .map(|directory| match directory.trim_end_matches('/') {
            "" | "." if rest.is_empty() => "**".to_owned(),
            "" | "." => rest.to_owned(),
            directory => format!("{directory}/{rest}"),
        })
        .filter(|other| other != glob.trim_start_matches("./"))
        .collect();
    globs.dedup();
    globs
}

/// The globs that `text` stands for. A start that is a real path, as in `app/[id]/*.tsx`, is taken as it
/// is. A later directory in brackets, as in `**/[id]/*`, is read both as a name and as a class.
fn meanings(text: &str, is_real: impl Fn(&str) -> bool) -> Vec<String> {
    let starts = text
        .match_indices('/')
        .map(|(slash, _)| &text[..slash])
        .chain([text]);
    let real = starts
        .filter(|start| start.contains(['[', '{']))
        .take_while(|start| is_real(start))
        .last();
    let real = real.unwrap_or_default();
    let rest = &text[real.len()..];
    let as_name = |part: &str| match part.starts_with('[') && part.ends_with("]/") {
        true => globset::escape(part),
        false => part.to_owned(),
    };
    let mut rests = vec![
        rest.to_owned(),
        rest.split_inclusive('/').map(as_name).collect(),
    ];
    rests.dedup();
    let below = if text.ends_with('/') { "**" } else { "" };
    rests
        .iter()
        .map(|rest| format!("{}{rest}{below}", globset::escape(real)))
        .collect()
}

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty() && !self.needs_path()
    }

    pub fn needs_path(&self) -> bool {
        !self.by_path.is_empty() || !self.by_whole_path.is_empty()
    }

    /// `path` is from `cwd`, and the part under the root begins at `from_root`. Both texts are composed.
    pub fn matches(&self, name: &[u8], path: &[u8], from_root: usize) -> bool {
        self.by_name.is_match(name)
            || self.by_whole_path.is_match(path)
            || self.by_path.is_match(path)
            || (from_root > 0 && self.by_path.is_match(&path[from_root..]))
    }
}
