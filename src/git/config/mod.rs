//! Which files make up a repository's configuration, and in what order.
//!
//! `gix-config` can gather them too, but it runs git to find the system's file, and follows
//! includes without a limit on their size or number.

mod setting;

use std::path::{Path, PathBuf};
use std::{env, io};

use bstr::{BString, ByteSlice};
use gix_glob::wildmatch::Mode;

use super::Problems;
use super::repository::GitDirs;
use crate::platform::SmallFile;
use setting::Setting;

/// In all, which also ends a cycle.
const MAX_INCLUDES: usize = 100;

pub struct Config {
    /// Weakest first.
    settings: Vec<Setting>,
    /// The length of an object's name.
    pub hash_bytes: usize,
}

impl Config {
    pub(super) fn read(directories: &GitDirs, problems: &mut Problems) -> Self {
        let mut reader = ConfigReader::new(directories, Remotes::Unneeded).read_all();
        // This condition is about the whole configuration, also what comes after it.
        if reader.asks_for_remotes {
            let urls = ConfigReader::new(directories, Remotes::Gathering)
                .read_all()
                .remote_urls();
            reader = ConfigReader::new(directories, Remotes::Known(urls)).read_all();
        }
        problems.append(&mut reader.problems);
        Self {
            settings: reader.settings,
            hash_bytes: reader.hash_bytes,
        }
    }

    pub fn is_on(&self, section: &str, name: &str) -> bool {
        last(&self.settings, section, name).is_some_and(Setting::is_on)
    }

    /// `None` if it is not set, and `Some(None)` if it is set to no file.
    pub fn path(&self, section: &str, name: &str) -> Option<Option<PathBuf>> {
        last(&self.settings, section, name).map(Setting::path)
    }
}

fn last<'a>(settings: &'a [Setting], section: &str, name: &str) -> Option<&'a Setting> {
    settings
        .iter()
        .rfind(|setting| setting.key == (section, name) && setting.subsection.is_none())
}

/// A file in git's folder under `XDG_CONFIG_HOME`.
pub fn user_file(name: &str) -> Option<PathBuf> {
    let base = match env::var_os("XDG_CONFIG_HOME").filter(|base| !base.is_empty()) {
        Some(base) => base.into(),
        None => env::home_dir()?.join(".config"),
    };
    Some(base.join("git").join(name))
}

/// The system's file and then the user's.
fn outer_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    let skips_system = env::var_os("GIT_CONFIG_NOSYSTEM")
        .is_some_and(|value| gix_config::Boolean::try_from(value).is_ok_and(bool::from));
    if !skips_system {
        match env::var_os("GIT_CONFIG_SYSTEM") {
            Some(path) => files.push(path.into()),
            None => files.extend(system_file()),
        }
    }
    match env::var_os("GIT_CONFIG_GLOBAL") {
        Some(path) => files.push(path.into()),
        None => {
            files.extend(user_file("config"));
            files.extend(env::home_dir().map(|home| home.join(".gitconfig")));
        }
    }
    files
}

/// Where the usual build of git for this system looks.
fn system_file() -> Option<PathBuf> {
    if cfg!(windows) {
        env::var_os("ProgramFiles").map(|base| Path::new(&base).join("Git/etc/gitconfig"))
    } else {
        Some("/etc/gitconfig".into())
    }
}

/// The URLs that `hasconfig` conditions are tested against.
#[derive(PartialEq)]
enum Remotes {
    Unneeded,
    Gathering,
    Known(Vec<BString>),
}

struct ConfigReader<'a> {
    directories: &'a GitDirs,
    remotes: Remotes,
    asks_for_remotes: bool,
    includes: usize,
    settings: Vec<Setting>,
    hash_bytes: usize,
    problems: Problems,
}

impl<'a> ConfigReader<'a> {
    fn new(directories: &'a GitDirs, remotes: Remotes) -> Self {
        Self {
            directories,
            remotes,
            asks_for_remotes: false,
            includes: 0,
            settings: Vec::new(),
            hash_bytes: 20,
            problems: Problems::new(),
        }
    }

    fn read_all(mut self) -> Self {
        for path in outer_files() {
            self.read_file(&path);
        }
        // Git passes over these without a word, as they may belong to another user.
        self.problems
            .retain(|(_, error)| error.kind() != io::ErrorKind::PermissionDenied);

        let outer = self.settings.len();
        self.read_file(&self.directories.common.join("config"));
        let extension = |name| last(&self.settings[outer..], "extensions", name);
        let format = extension("objectformat").and_then(|setting| setting.value.as_ref());
        if format.is_some_and(|format| format == "sha256") {
            self.hash_bytes = 32;
        }
        if extension("worktreeconfig").is_some_and(Setting::is_on) {
            self.read_file(&self.directories.own.join("config.worktree"));
        }
        self.add(setting::from_environment(), Path::new(""));
        self
    }

    fn remote_urls(self) -> Vec<BString> {
        let settings = self.settings.into_iter();
        let urls = settings.filter(|setting| setting.key == ("remote", "url"));
        urls.filter_map(|setting| setting.value).collect()
    }

    fn read_file(&mut self, path: &Path) {
        let settings = SmallFile::read(path).and_then(|file| match file {
            Some(file) if self.remotes == Remotes::Gathering || setting::may_matter(&file.text) => {
                setting::parse(&file.text)
            }
            _ => Ok(Vec::new()),
        });
        match settings {
            Ok(settings) => self.add(settings, path),
            Err(error) => self.problems.push((path.to_owned(), error)),
        }
    }

    /// Adds the settings of `file`, with what each include brings in its place.
    fn add(&mut self, settings: Vec<Setting>, file: &Path) {
        for setting in settings {
            let is_included = match (setting.key.0, &setting.subsection) {
                ("include", None) => true,
                ("includeif", Some(condition)) => self.holds(condition, file),
                _ => {
                    self.settings.push(setting);
                    continue;
                }
            };
            let Some(path) = setting.path().filter(|_| is_included) else {
                continue;
            };
            self.includes += 1;
            if self.includes <= MAX_INCLUDES {
                self.read_file(&file.with_file_name("").join(path));
            } else if self.includes == MAX_INCLUDES + 1 {
                let error = io::Error::other("git's configuration has too many includes");
                self.problems.push((file.to_owned(), error));
            }
        }
    }

    /// Whether the condition of an `includeIf` in `file` is met.
    fn holds(&mut self, condition: &[u8], file: &Path) -> bool {
        if let Some(pattern) = condition.strip_prefix(b"gitdir:") {
            self.is_git_directory(pattern, file, Mode::empty())
        } else if let Some(pattern) = condition.strip_prefix(b"gitdir/i:") {
            self.is_git_directory(pattern, file, Mode::IGNORE_CASE)
        } else if let Some(pattern) = condition.strip_prefix(b"onbranch:") {
            let branch = self.directories.branch();
            branch.is_some_and(|branch| matches(&with_contents(pattern), &branch, Mode::empty()))
        } else if let Some(pattern) = condition.strip_prefix(b"hasconfig:remote.*.url:") {
            self.asks_for_remotes = true;
            let Remotes::Known(urls) = &self.remotes else {
                return false;
            };
            urls.iter().any(|url| matches(pattern, url, Mode::empty()))
        } else {
            false
        }
    }

    fn is_git_directory(&self, pattern: &[u8], file: &Path, mode: Mode) -> bool {
        let real = |path: &Path| crate::platform::canonicalize(path).ok();
        // The directory that `./` or `~/` stands for is taken with its links resolved.
        let pattern = match pattern {
            [b'.', b'/', rest @ ..] => real(file)
                .and_then(|file| Some([&slashed(file.parent()?), &b"/"[..], rest].concat())),
            [b'~', b'/', rest @ ..] => env::home_dir()
                .and_then(|home| real(&home))
                .map(|home| [&slashed(&home), &b"/"[..], rest].concat()),
            [b'~', ..] => setting::expand_path(pattern).map(|path| slashed(&path)),
            _ if pattern.to_path_lossy().has_root() => Some(pattern.to_vec()),
            _ => Some([b"**/", pattern].concat()),
        };
        let own = &self.directories.own;
        pattern.is_some_and(|pattern| {
            let pattern = with_contents(&pattern);
            let is_match = |path: &Path| matches(&pattern, &slashed(path), mode);
            // Git would also try the path as the shell spells it, which may go through a link.
            let as_in_shell = || {
                let spelled = PathBuf::from(env::var_os("PWD")?).join(".git");
                (real(&spelled)? == real(own)?).then_some(spelled)
            };
            real(own).is_some_and(|own| is_match(&own))
                || as_in_shell().is_some_and(|own| is_match(&own))
        })
    }
}

/// A pattern that ends in a slash stands for all that is below it.
fn with_contents(pattern: &[u8]) -> Vec<u8> {
    let ending: &[u8] = if pattern.ends_with(b"/") { b"**" } else { b"" };
    [pattern, ending].concat()
}

fn matches(pattern: &[u8], text: &[u8], mode: Mode) -> bool {
    let mode = mode | Mode::NO_MATCH_SLASH_LITERAL;
    gix_glob::wildmatch(pattern.as_bstr(), text.as_bstr(), mode)
}

fn slashed(path: &Path) -> Vec<u8> {
    super::patterns::with_slashes(path.as_os_str().as_encoded_bytes()).into_owned()
}
