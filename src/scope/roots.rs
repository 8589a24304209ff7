//! Which paths a call may touch, and how they are spelled in its results.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::resolve::{as_on_disk, expand_home, normalize, resolve_links, standard, with_slashes};
use crate::error::{Code, Result, describe};
use crate::platform::{PathRules, canonicalize};

const MAX_PATH_BYTES: usize = 16 << 10;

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
        let cwd = normalize(&std::path::absolute(standard(given.as_ref())).map_err(unusable)?);
        let real_cwd = canonicalize(&cwd).map_err(unusable)?;
        if !real_cwd.is_dir() {
            return Err(Code::InvalidRequest.because(format!(
                "cwd {given:?} is not a directory. Pass a file as path."
            )));
        }
        // A root that does not exist holds nothing to find.
        let extra = extra_roots
            .into_iter()
            .filter_map(|root| canonicalize(&cwd.join(expand_home(&standard(&root)))).ok());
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
                .unwrap_or_else(|| with_slashes(&normalize(&standard(path.as_ref())))),
        }
    }

    /// How results spell a real path that lies under `cwd`.
    pub(super) fn spell_inside(&self, real: &Path) -> Option<String> {
        real.strip_prefix(&self.real_cwd).ok().map(with_slashes)
    }

    /// Where `path` leads, whether or not it exists or may be read.
    pub fn real_path(&self, path: &str) -> PathBuf {
        self.follow(path).0
    }

    /// Whether `path` leads to a directory, whether or not it may be read.
    pub(super) fn is_directory(&self, path: &str) -> bool {
        let (real, failure) = self.follow(path);
        failure.is_none() && real.is_dir()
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
        let absolute = normalize(&self.cwd.join(standard(path.as_ref())));
        let is_exact = path.is_ascii() && !PathRules::HOST.may_ignore_case();
        if is_exact || self.is_on_unknown_share(&absolute) {
            absolute
        } else {
            as_on_disk(&absolute, &self.cwd)
        }
    }

    /// Where `path` leads, and why it cannot be followed to its end.
    fn follow(&self, path: &str) -> (PathBuf, Option<io::Error>) {
        let absolute = self.absolute(path);
        if self.is_on_unknown_share(&absolute) {
            return (absolute, Some(io::ErrorKind::PermissionDenied.into()));
        }
        resolve_links(&absolute)
    }

    /// Such a path is never looked up, since Windows would offer its host the user's credentials.
    fn is_on_unknown_share(&self, absolute: &Path) -> bool {
        let share_of = |path: &Path| PathRules::HOST.network_share(&path.to_string_lossy());
        let mut allowed = [&self.cwd, &self.real_cwd].into_iter().chain(&self.extra);
        share_of(absolute)
            .is_some_and(|share| !allowed.any(|root| share_of(root).as_ref() == Some(&share)))
    }

    /// A glob that matches from `cwd` and from nowhere else.
    pub fn anchor(&self, glob: &str) -> String {
        normalize(&self.real_cwd.join(standard(glob.as_ref())))
            .to_string_lossy()
            .into_owned()
    }

    pub fn resolve(&self, path: &str) -> Result<Root> {
        if path.contains('\0') || path.len() > MAX_PATH_BYTES {
            return Err(Code::InvalidRequest
                .because("A path must be under 16 KiB and have no NUL character."));
        }
        let shown = self.spell(path);
        let (real, failure) = self.follow(path);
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
