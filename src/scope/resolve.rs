//! From a path as it is spelled to the place that it names.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::platform::{PathRules, canonicalize};

const MAX_LINK_HOPS: usize = 40;

pub(super) fn with_slashes(path: &Path) -> String {
    PathRules::HOST
        .with_slashes(&path.to_string_lossy())
        .into_owned()
}

pub(super) fn standard(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(text) => PathBuf::from(&*PathRules::HOST.standard(text)),
        None => path.to_owned(),
    }
}

pub fn expand_home(path: &Path) -> PathBuf {
    path.strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

/// Removes `.` and `..` by spelling alone, as Node's `path.resolve` does.
pub(super) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = normal.pop(),
            _ => push(&mut normal, component),
        }
    }
    normal
}

/// Where `path` leads, as far as that can be told, and why it cannot be followed to its end.
/// A dangling link leads to its target.
pub(super) fn resolve_links(path: &Path) -> (PathBuf, Option<io::Error>) {
    let failure = match canonicalize(path) {
        Ok(real) => return (real, None),
        Err(error) => error,
    };
    let mut path = path.to_owned();
    for _ in 0..MAX_LINK_HOPS {
        let reached = path
            .ancestors()
            .find_map(|known| Some((canonicalize(known).ok()?, path.strip_prefix(known).ok()?)));
        let Some((real, rest)) = reached else { break };
        let mut rest = rest.iter();
        let next = real.join(rest.next().unwrap_or_default());
        match next.read_link() {
            Ok(target) => path = real.join(target).join(rest.as_path()),
            Err(_) => return (next.join(rest.as_path()), Some(failure)),
        }
    }
    (normalize(&path), Some(failure))
}

/// `path`, with each name in the letter case and the composition that it has on disk. The names
/// that it shares with `known` are taken as they are.
pub(super) fn as_on_disk(path: &Path, known: &Path) -> PathBuf {
    let mut found = PathBuf::new();
    for component in path.components() {
        let before = found.clone();
        push(&mut found, component);
        if let Component::Normal(name) = component
            && !known.starts_with(&found)
            && may_differ_on_disk(name, &found)
            && let Some(on_disk) = equivalent_entry(&before, name)
        {
            found = before.join(on_disk);
        }
    }
    found
}

fn may_differ_on_disk(name: &OsStr, path: &Path) -> bool {
    let exists = || path.symlink_metadata().is_ok();
    match PathRules::HOST.may_ignore_case() {
        true => !name.is_ascii() || exists(),
        false => !name.is_ascii() && !exists(),
    }
}

/// The entry that `name` stands for, unless it is one itself.
fn equivalent_entry(directory: &Path, name: &OsStr) -> Option<OsString> {
    // Letter case is ignored only where the file system itself ignores it.
    let rules = match directory.join(name).symlink_metadata() {
        Ok(_) => PathRules::HOST,
        Err(_) => PathRules::Unix,
    };
    let wanted = rules.folded(name.to_str()?);
    let mut equivalent = None;
    for entry in directory.read_dir().ok()?.flatten() {
        let other = entry.file_name();
        if other == name {
            return None;
        }
        if other
            .to_str()
            .is_some_and(|other| rules.folded(other) == wanted)
        {
            equivalent = Some(other);
        }
    }
    equivalent
}

/// `PathBuf::push` would take a name such as `C:` for a drive, and start again from there.
fn push(path: &mut PathBuf, component: Component) {
    match component {
        Component::Normal(name) if !path.as_os_str().is_empty() => {
            path.push("");
            path.as_mut_os_string().push(name);
        }
        _ => path.push(component),
    }
}
