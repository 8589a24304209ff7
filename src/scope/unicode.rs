//! Names outside ASCII. One name may be spelled composed or decomposed, and means the same either way.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub fn composed(text: &str) -> Cow<'_, str> {
    if is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// Bytes that are not UTF-8 are left as they are.
pub(super) fn composed_bytes(text: &[u8]) -> Cow<'_, [u8]> {
    match (!text.is_ascii()).then(|| str::from_utf8(text).map(composed)) {
        Some(Ok(Cow::Owned(changed))) => changed.into_bytes().into(),
        _ => text.into(),
    }
}

/// `path`, with each name that does not exist replaced by the same name in the form that it has on disk.
pub(super) fn as_on_disk(path: &Path) -> PathBuf {
    let mut found = PathBuf::new();
    for name in path {
        let is_missing = !name.is_ascii() && found.join(name).symlink_metadata().is_err();
        let equivalent = || {
            let wanted = composed_bytes(name.as_encoded_bytes());
            let mut names = found
                .read_dir()
                .ok()?
                .flatten()
                .map(|entry| entry.file_name());
            names.find(|other| composed_bytes(other.as_encoded_bytes()) == wanted)
        };
        let on_disk = is_missing.then(equivalent).flatten();
        found.push(on_disk.as_deref().unwrap_or(name));
    }
    found
}
