//! Names outside ASCII. One name may be spelled composed or decomposed, and means the same either way.

use std::borrow::Cow;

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
