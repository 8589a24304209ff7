//! Which paths a call may touch, and how they are spelled in its results.

use std::ffi::OsStr;
use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use super::unicode::as_on_disk;
use crate::error::{Code, Result, describe};

const MAX_PATH_BYTES: usize = 16 << 10;
const MAX_LINK_HOPS: usize = 40;

pub fn is_version_control(name: &OsStr) -> bool {
    [".git", ".hg", ".svn", ".jj"]
        .iter()
        .any(|internal| name.eq_ignore_ascii_case(internal))
}

/// A path that was asked for and may be read.
#[derive(Clone)]
pub struct Root {
    /// With every link resolved.
    pub real: PathBuf,
    /// As it was spelled, with `/`. Empty for `cwd` itself.
    pub shown: String,
    pub is_directory: bool,
}

impl Root {
    /// How results spell a real path that lies under this root.
    pub fn spell(&self, real: &Path) -> Option<String> {
        Some(self.show(&with_slashes(real.strip_prefix(&self.real).ok()?)))
    }

    pub fn show(&self, relative: &str) -> String {
        match (self.shown.as_str(), relative) {
            ("", "") => ".".to_owned(),
            (only, "") | ("", only) => only.to_owned(),
            (root, relative) => [root.trim_end_matches('/'), "/", relative].concat(),
        }
    }
}

#[derive(Clone)]
pub struct AllowedRoots {
    cwd: PathBuf,
    real_cwd: PathBuf,
    extra: Vec<PathBuf>,
    /// Where the user sets the extra roots, in the host's words.
    extra_roots_hint: Option<String>,
}

impl AllowedRoots {
    pub fn new(
        cwd: Option<&str>,
        extra_roots: impl IntoIterator<Item = PathBuf>,
        extra_roots_hint: Option<String>,
    ) -> Result<Self> {
        let given = cwd.filter(|cwd| !cwd.is_empty()).unwrap_or(".");
        let unusable = |error: io::Error| {
            Code::PathNotFound.because(format!(
                "cwd {given:?} cannot be used: {}. Pass an existing directory.",
                describe(&error)
            ))
        };
        let cwd = normalize(&std::path::absolute(given).map_err(unusable)?);
        let real_cwd = dunce::canonicalize(&cwd).map_err(unusable)?;
        if !real_cwd.is_dir() {
            return Err(Code::InvalidRequest.because(format!(
                "cwd {given:?} is not a directory. Pass a file as path."
            )));
        }
        // A root that does not exist holds nothing to find.
        let extra = extra_roots
            .into_iter()
            .filter_map(|root| dunce::canonicalize(cwd.join(expand_home(&root))).ok());
        Ok(Self {
            extra: extra.collect(),
            cwd,
            real_cwd,
            extra_roots_hint,
        })
    }

    /// How results spell `path`: relative to `cwd` if it is inside, and otherwise as given.
    pub fn spell(&self, path: &str) -> String {
        let absolute = self.absolute(path);
        let inside = absolute
            .strip_prefix(&self.cwd)
            .or_else(|_| absolute.strip_prefix(&self.real_cwd));
        match inside {
            Ok(inside) => with_slashes(inside),
            Err(_) => self
                .spell_inside(&self.real_path(path))
                .unwrap_or_else(|| with_slashes(&normalize(path.as_ref()))),
        }
    }

    /// How results spell a real path that lies under `cwd`.
    pub(super) fn spell_inside(&self, real: &Path) -> Option<String> {
        real.strip_prefix(&self.real_cwd).ok().map(with_slashes)
    }

    /// Where `path` leads, whether or not it exists or may be read.
    pub fn real_path(&self, path: &str) -> PathBuf {
        resolve_links(&self.absolute(path)).0
    }

    pub fn is_inside(&self, path: &str) -> bool {
        self.real_path(path).starts_with(&self.real_cwd)
    }

    /// Whether `path` may be read, and a name in it below `cwd` is a link.
    pub fn leads_through_link(&self, path: &str) -> bool {
        self.resolve(path)
            .is_ok_and(|root| root.real != normalize(&self.real_cwd.join(&root.shown)))
    }

    fn absolute(&self, path: &str) -> PathBuf {
        let absolute = normalize(&self.cwd.join(path));
        if path.is_ascii() {
            absolute
        } else {
            as_on_disk(&absolute)
        }
    }

    /// A glob that matches from `cwd` and from nowhere else.
    pub fn anchor(&self, glob: &str) -> String {
        normalize(&self.real_cwd.join(glob))
            .to_string_lossy()
            .into_owned()
    }

    pub fn resolve(&self, path: &str) -> Result<Root> {
        if path.contains('\0') || path.len() > MAX_PATH_BYTES {
            return Err(Code::InvalidRequest
                .because("A path must be under 16 KiB and have no NUL character."));
        }
        let shown = self.spell(path);
        let (real, failure) = resolve_links(&self.absolute(path));
        // Before existence, so that no answer tells what is outside.
        if !std::iter::once(&self.real_cwd)
            .chain(&self.extra)
            .any(|allowed| real.starts_with(allowed))
        {
            let hint = self
                .extra_roots_hint
                .as_ref()
                .map(|hint| format!(" ({hint})"))
                .unwrap_or_default();
            return Err(Code::PathDenied.because(format!(
 "{path:?} is outside the working directory. The user can allow its directory in extraRoots{hint}."
            )));
        }
        if real.iter().chain(Path::new(&shown)).any(is_version_control) {
            return Err(Code::PathDenied.because(format!(
                "{path:?} is version-control internals, which are never searched. Use git or its like instead."
            )));
        }
        match failure.map_or_else(|| real.metadata(), Err) {
            Ok(found) if found.is_dir() || found.is_file() => Ok(Root {
                real,
                shown,
                is_directory: found.is_dir(),
            }),
            Ok(_) => Err(Code::InvalidRequest.because(format!(
                "{path:?} is a FIFO, socket or device. Name a file or directory."
            ))),
            Err(error) => Err(Code::PathNotFound.because(match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                    format!("{path:?} does not exist.")
                }
                _ => format!("{path:?} cannot be reached: {}.", describe(&error)),
            })),
        }
    }

    pub fn exists(&self, path: &str) -> bool {
        self.resolve(path).is_ok()
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub fn expand_home(path: &Path) -> PathBuf {
    path.strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

/// Removes `.` and `..` by spelling alone, as Node's `path.resolve` does.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// Where `path` leads, as far as that can be told, and why it cannot be followed to its end.
/// A dangling link leads to its target.
fn resolve_links(path: &Path) -> (PathBuf, Option<io::Error>) {
    let failure = match dunce::canonicalize(path) {
        Ok(real) => return (real, None),
        Err(error) => error,
    };
    let mut path = path.to_owned();
    for _ in 0..MAX_LINK_HOPS {
        let reached = path.ancestors().find_map(|known| {
            Some((
                dunce::canonicalize(known).ok()?,
                path.strip_prefix(known).ok()?,
            ))
        });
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
