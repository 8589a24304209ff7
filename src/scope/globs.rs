//! Reading globs as they are written, into sets that match names and paths.

use globset::{Candidate, GlobBuilder, GlobSet, GlobSetBuilder};

use super::roots::{AllowedRoots, Root, strip_directory};
use crate::error::{Code, Error, Result};

#[derive(Default)]
pub struct GlobsBuilder {
    by_name: Vec<String>,
    /// These match from `cwd` or from the root.
    by_path: Vec<String>,
    /// Absolute globs, which match from `cwd` alone.
    by_whole_path: Vec<String>,
}

#[derive(Default)]
pub struct Globs {
    by_name: GlobSet,
    by_path: GlobSet,
    by_whole_path: GlobSet,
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
        let glob = &glob.replace(std::path::MAIN_SEPARATOR, "/");
        let under_root =
            |root: &Root| strip_directory(glob, &root.real).map(|rest| root.show(rest));
        let mut absolute: Vec<_> = roots.iter().filter_map(under_root).collect();
        absolute.extend(allowed.strip_cwd(glob).map(str::to_owned));
        let is_real = |path: &str| {
            allowed.exists(path) || roots.iter().any(|root| allowed.exists(&root.show(path)))
        };
        if !absolute.is_empty() {
            absolute.dedup();
            self.by_whole_path.extend(
                absolute
                    .iter()
                    .flat_map(|path| meanings(path.trim_start_matches("./"), is_real)),
            );
            return Ok(());
        }
        for text in meanings(glob.trim_start_matches("./"), is_real) {
            match glob.trim_end_matches('/').contains('/') {
                // `/src/*` is anchored, as in an ignore file, or else it is an absolute path through a link.
                true => self.by_path.extend(
                    text.strip_prefix('/')
                        .map(str::to_owned)
                        .into_iter()
                        .chain([text]),
                ),
                false if glob.ends_with('/') => self.by_path.push(format!("**/{text}")),
                false => self.by_name.push(text),
            }
        }
        Ok(())
    }

    /// If every glob begins with a literal directory, those directories.
    pub fn prefixes(&self) -> Option<Vec<String>> {
        let literal_directory = |glob: &String| {
            let literal = &glob[..glob.find(['*', '?', '[', '{', '\\']).unwrap_or(glob.len())];
            Some(literal[..=literal.rfind('/')?].to_owned())
        };
        let prefixes: Option<Vec<_>> = self
            .by_path
            .iter()
            .chain(&self.by_whole_path)
            .map(literal_directory)
            .collect();
        prefixes.filter(|prefixes| self.by_name.is_empty() && !prefixes.is_empty())
    }

    pub fn compile(self) -> Result<Globs> {
        let compile = |globs: Vec<String>| {
            let mut set = GlobSetBuilder::new();
            for glob in globs {
                let glob = GlobBuilder::new(&glob)
                    .literal_separator(true)
                    .empty_alternates(true)
                    .build();
                set.add(glob.map_err(invalid)?);
            }
            set.build().map_err(invalid)
        };
        Ok(Globs {
            by_name: compile(self.by_name)?,
            by_path: compile(self.by_path)?,
            by_whole_path: compile(self.by_whole_path)?,
        })
    }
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

fn invalid(error: globset::Error) -> Error {
    let glob = error
        .glob()
        .map(|glob| format!(" {glob:?}"))
        .unwrap_or_default();
    let cause: String = error.kind().to_string().chars().take(200).collect();
    Code::InvalidPattern.because(format!(
        "Invalid glob{glob}: {cause}. Use a form such as \"src/**/*.{{ts,js}}\"."
    ))
}

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty() && !self.needs_path()
    }

    pub fn needs_path(&self) -> bool {
        !self.by_path.is_empty() || !self.by_whole_path.is_empty()
    }

    /// `path` is from `cwd`, and the part under the root begins at `from_root`.
    pub fn matches(&self, name: &[u8], path: &[u8], from_root: usize) -> bool {
        let is_in = |set: &GlobSet, text: &[u8]| {
            !set.is_empty() && set.is_match_candidate(&Candidate::from_bytes(text))
        };
        is_in(&self.by_name, name)
            || is_in(&self.by_whole_path, path)
            || is_in(&self.by_path, path)
            || (from_root > 0 && is_in(&self.by_path, &path[from_root..]))
    }
}
