//! Paths, globs and types as models really write them.

use std::path::Path;

use super::places::Place;
use crate::platform::PathRules;
use crate::scope::{AllowedRoots, ScopeSpec, WILDCARDS, expand_home, literal_directory};

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Mends what cannot be meant as it is written. A valid glob is left for `GlobRepairer`, which first tries it.
pub fn tidy_scope(spec: &ScopeSpec, allowed: &AllowedRoots) -> ScopeSpec {
    let mut globs = tidy_globs(&spec.globs);
    let given: Vec<_> = spec
        .paths
        .iter()
        .flat_map(|path| split_paths(path, allowed))
        .collect();
    let (patterns, mut paths): (Vec<_>, Vec<_>) =
        given.into_iter().partition(|path| is_glob(path, allowed));
    let patterns = tidy_globs(&patterns);
    let (narrowing, excluding): (Vec<_>, Vec<_>) = patterns
        .into_iter()
        .partition(|glob| !glob.starts_with('!'));
    if paths.is_empty() && globs.iter().all(|glob| glob.starts_with('!')) {
        // Searching from each glob's own directory lets it name one that is ignored, or outside cwd.
        paths = narrowing
            .iter()
            .map(|glob| literal_directory(glob).unwrap_or(".").to_owned())
            .collect();
        for glob in narrowing {
            // As in a shell, it starts at cwd and may stand for directories.
            let glob = if glob.contains('/') {
                allowed.anchor(&glob)
            } else {
                glob
            };
            globs.extend([format!("{glob}/"), glob]);
        }
    } else {
        // Two filters cannot both be honoured, so these fail as paths, with advice.
        paths.extend(narrowing);
    }
    globs.extend(excluding);
    if paths.is_empty() {
        paths = outside_directories(&globs, allowed);
    }
    let types = spec
        .types
        .iter()
        .flat_map(|names| names.split([',', '|', ' ']))
        .map(|name| name.trim_matches(QUOTES));
    ScopeSpec {
        paths,
        globs,
        excludes: tidy_globs(&spec.excludes),
        types: types
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect(),
        ..spec.clone()
    }
}

/// Where to search for globs that all lie in an extra root, which a search of `cwd` could never match.
pub fn outside_directories(globs: &[String], allowed: &AllowedRoots) -> Vec<String> {
    let outside = |glob: &String| {
        let directory = allowed.resolve(literal_directory(glob)?).ok()?.shown;
        (directory.starts_with("../") || Path::new(&directory).is_absolute()).then_some(directory)
    };
    globs
        .iter()
        .filter(|glob| !glob.starts_with('!'))
        .map(outside)
        .collect::<Option<_>>()
        .unwrap_or_default()
}

pub fn is_glob(path: &str, allowed: &AllowedRoots) -> bool {
    (path.contains(WILDCARDS) || path.starts_with('!'))
        && !allowed.exists(path)
        && Place::readings(path).next().is_none()
        && globset::Glob::new(path).is_ok()
}

pub fn tidy_path(path: &str, allowed: &AllowedRoots) -> String {
    if allowed.exists(path) {
        return path.to_owned();
    }
    let path = path.trim().trim_matches(QUOTES);
    // `@types/node` is a real name.
    let path = path
        .strip_prefix('@')
        .filter(|_| !allowed.exists(path))
        .unwrap_or(path);
    let from_url = url::Url::parse(path)
        .ok()
        .filter(|url| url.scheme() == "file")
        .and_then(|url| url.to_file_path().ok());
    from_url
        .unwrap_or_else(|| expand_home(Path::new(path)))
        .to_string_lossy()
        .into_owned()
}

/// `src tests` or `src,tests`, where that is no path but its parts are.
pub fn split_paths(path: &str, allowed: &AllowedRoots) -> Vec<String> {
    let whole = tidy_path(path, allowed);
    if path.trim().is_empty() && whole.is_empty() {
        return Vec::new();
    }
    if !allowed.exists(&whole) {
        let parts: Vec<_> = split_outside_braces(path, &[',', ' '])
            .map(|part| tidy_path(part, allowed))
            .collect();
        if !parts.is_empty()
            && parts
                .iter()
                .all(|part| allowed.exists(part) || is_glob(part, allowed))
        {
            return parts;
        }
    }
    vec![whole]
}

fn tidy_globs(globs: &[String]) -> Vec<String> {
    let tidy = |glob: &String| {
        let glob = &*PathRules::HOST.with_slashes(glob);
        let is_usable =
            !glob.trim().is_empty() && !glob.starts_with("~/") && globset::Glob::new(glob).is_ok();
        if is_usable {
            vec![glob.to_owned()]
        } else {
            split_globs(glob)
        }
    };
    globs.iter().flat_map(tidy).collect()
}

/// `*.ts,*.js` or `'*.ts' '*.js'` as a list.
pub fn split_globs(glob: &str) -> Vec<String> {
    let is_spaced_list = split_outside_braces(glob, &[' ']).all(|part| part.contains('*'));
    let parts = split_outside_braces(glob, if is_spaced_list { &[',', ' '] } else { &[','] });
    let parts = parts
        .map(|part| part.trim().trim_matches(QUOTES))
        .filter(|part| !part.is_empty());
    let expand = |part: &str| {
        if part.starts_with("~/") {
            let expanded = expand_home(Path::new(part));
            PathRules::HOST
                .with_slashes(&expanded.to_string_lossy())
                .into_owned()
        } else {
            part.to_owned()
        }
    };
    parts.map(expand).collect()
}

fn split_outside_braces<'a>(
    text: &'a str,
    separators: &'a [char],
) -> impl Iterator<Item = &'a str> {
    let mut depth = 0usize;
    let is_separator = move |letter| {
        match letter {
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&letter)
    };
    text.split(is_separator).filter(|part| !part.is_empty())
}
