//! Settings, from a file's text or from the environment. `gix-config` does the parsing.

use std::path::PathBuf;
use std::{env, io};

use bstr::{BString, ByteSlice};
use gix_config::KeyRef;
use gix_config::parse::{EventRef, Events};
use gix_config::path::interpolate::Context;
use parking_lot::Mutex;

/// The keys that bear on which files are ignored, as section and name. No others are kept.
const KEYS: [(&str, &str); 8] = [
    ("core", "excludesfile"),
    ("core", "ignorecase"),
    ("core", "precomposeunicode"),
    ("extensions", "objectformat"),
    ("extensions", "worktreeconfig"),
    ("include", "path"),
    ("includeif", "path"),
    ("remote", "url"),
];

pub struct Setting {
    /// One of [`KEYS`].
    pub key: (&'static str, &'static str),
    pub subsection: Option<BString>,
    /// `None` for a name with no `=`, which means true.
    pub value: Option<BString>,
}

impl Setting {
    fn new(section: &[u8], subsection: Option<&[u8]>, name: &[u8]) -> Option<Self> {
        let key = KEYS.into_iter().find(|key| {
            name.eq_ignore_ascii_case(key.1.as_bytes())
                && section.eq_ignore_ascii_case(key.0.as_bytes())
        })?;
        Some(Self {
            key,
            subsection: subsection.map(BString::from),
            value: None,
        })
    }

    fn from_pair(key: &[u8], value: Option<&[u8]>) -> Option<Self> {
        let key = KeyRef::parse_unvalidated(key.as_bstr())?;
        let subsection = key.subsection_name.map(|name| name.as_bytes());
        let setting = Self::new(
            key.section_name.as_bytes(),
            subsection,
            key.value_name.as_bytes(),
        )?;
        Some(Self {
            value: value.map(BString::from),
            ..setting
        })
    }

    pub fn is_on(&self) -> bool {
        self.value.as_ref().is_none_or(|value| {
            gix_config::Boolean::try_from(value.as_bstr()).is_ok_and(bool::from)
        })
    }

    /// `None` if the value is empty, or names an unknown user's home.
    pub fn path(&self) -> Option<PathBuf> {
        expand_path(self.value.as_ref()?)
    }
}

/// Expands a leading `~` or `~user`.
pub fn expand_path(path: &[u8]) -> Option<PathBuf> {
    // `gix-config` finds another user's home with `getpwnam`, which is not for two threads at once.
    static USER_LOOKUP: Mutex<()> = Mutex::new(());
    let home = env::home_dir();
    let context = Context {
        home_dir: home.as_deref(),
        ..Context::default()
    };
    let _alone = USER_LOOKUP.lock();
    gix_config::Path::from(path.as_bstr())
        .interpolate(context)
        .ok()
}

/// Whether `text` may hold any of [`KEYS`] but a remote's. Most files do not, and parsing them in
/// every call would show in a warm search.
pub fn may_matter(text: &[u8]) -> bool {
    let text = text.to_ascii_lowercase();
    KEYS.into_iter().any(|key| match key {
        ("remote", _) => false,
        (section, "path") => text.contains_str(section),
        (_, name) => text.contains_str(name),
    })
}

pub fn parse(text: &[u8]) -> io::Result<Vec<Setting>> {
    let events = Events::from_bytes(text, None)
        .map_err(|_| io::Error::other("git's configuration does not parse"))?;
    let mut settings = Vec::new();
    let mut section = (&b""[..], None);
    let mut current = None;
    for event in events.iter() {
        match (event, &mut current) {
            (
                EventRef::SectionHeader {
                    name,
                    subsection_name,
                    ..
                },
                _,
            ) => section = (name, subsection_name.map(|name| name.as_bytes())),
            (EventRef::SectionValueName(name), _) => {
                current = Setting::new(section.0, section.1, name);
            }
            (EventRef::KeyValueSeparator, Some(setting)) => {
                setting.value = Some(BString::default());
            }
            (
                EventRef::ValueNotDone(part),
                Some(Setting {
                    value: Some(value), ..
                }),
            ) => value.extend_from_slice(part),
            (EventRef::Value(last) | EventRef::ValueDone(last), Some(setting)) => {
                if let Some(value) = &mut setting.value {
                    value.extend_from_slice(last);
                    *value = gix_config::value::normalize(value).into_owned();
                }
                settings.extend(current.take());
            }
            _ => {}
        }
    }
    Ok(settings)
}

/// Those of `GIT_CONFIG_COUNT`, and then those that `git -c` passes to the programs that it runs.
pub fn from_environment() -> Vec<Setting> {
    let variable = |name: &str| Some(env::var_os(name)?.into_encoded_bytes());
    let count = env::var("GIT_CONFIG_COUNT").ok();
    let count: usize = count.and_then(|count| count.parse().ok()).unwrap_or(0);
    let numbered = (0..count)
        .map_while(|number| {
            variable(&format!("GIT_CONFIG_KEY_{number}"))
                .zip(variable(&format!("GIT_CONFIG_VALUE_{number}")))
        })
        .filter_map(|(key, value)| Setting::from_pair(&key, Some(&value)));
    let words = variable("GIT_CONFIG_PARAMETERS").and_then(|words| shlex::bytes::split(&words));
    let passed = words
        .into_iter()
        .flatten()
        .filter_map(|word| match word.split_once_str("=") {
            Some((key, value)) => Setting::from_pair(key, Some(value)),
            None => Setting::from_pair(&word, None),
        });
    numbered.chain(passed).collect()
}
