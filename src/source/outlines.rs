//! Outlines of recently parsed texts. They are keyed by content, so none can be stale.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use lru::LruCache;
use parking_lot::Mutex;

use super::symbols::{self, Outline};
use crate::control::Control;
use crate::error::Result;

const MAX_OUTLINES: usize = 256;
const MAX_SYMBOLS: usize = 100_000;

/// A file's name, which decides its language, and a hash of its text.
type OutlineKey = (OsString, u128);

static RECENT: LazyLock<Mutex<LruCache<OutlineKey, Arc<Outline>>>> =
    LazyLock::new(|| Mutex::new(LruCache::unbounded()));

pub fn outline(path: &Path, text: &[u8], control: &Control) -> Result<Arc<Outline>> {
    let key = (
        path.file_name().unwrap_or_default().to_owned(),
        xxhash_rust::xxh3::xxh3_128(text),
    );
    if let Some(known) = RECENT.lock().get(&key) {
        return Ok(known.clone());
    }
    let outline = Arc::new(symbols::outline(path, text, control)?);
    // A failure may pass: the parser ran out of time, or Ctags was not yet installed.
    if outline.parsed().is_some() {
        let mut recent = RECENT.lock();
        recent.push(key, outline.clone());
        let count = |outline: &Outline| outline.parsed().map_or(0, |parsed| parsed.symbols.len());
        let mut symbols: usize = recent.iter().map(|(_, outline)| count(outline)).sum();
        while recent.len() > MAX_OUTLINES || (symbols > MAX_SYMBOLS && recent.len() > 1) {
            symbols -= recent.pop_lru().map_or(0, |(_, oldest)| count(&oldest));
        }
    }
    Ok(outline)
}

/// Forgets every outline. Returns them, as they take a while to drop.
pub fn clear_outlines() -> impl Send {
    std::mem::replace(&mut *RECENT.lock(), LruCache::unbounded())
}

impl Outline {
    pub fn parsed(&self) -> Option<&symbols::Parsed> {
        match self {
            Self::Parsed(parsed) => Some(parsed),
            Self::NoProvider | Self::ParseError => None,
        }
    }
}
