//! Outlines of recently parsed texts. They are keyed by content, so none can be stale.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;

use super::symbols::{self, Outline, TIME_LIMIT};
use crate::control::Control;
use crate::error::Result;

/// Room for about 100,000 symbols, which is a few thousand ordinary files.
const MAX_CACHE_BYTES: usize = 32 * 1024 * 1024;
/// What an entry costs beside its symbols: its key, its links and its allocations.
const ENTRY_BYTES: usize = 512;

/// A file's name, which decides its language, and a hash of its text.
type OutlineKey = (OsString, u128);

static CACHE: LazyLock<Mutex<OutlineCache>> = LazyLock::new(|| Mutex::new(OutlineCache::new()));

/// The outline of `text`, for a caller who asked for it. Fails only if `control` does.
pub fn outline(path: &Path, text: &[u8], control: &Control) -> Result<Arc<Outline>> {
    let key = key_of(path, text);
    if let Some(known) = CACHE.lock().get(&key, TIME_LIMIT) {
        return Ok(known);
    }
    let started = Instant::now();
    let outline = Arc::new(symbols::outline(path, text, control)?);
    // Ctags may be installed later, or may have failed to start.
    let may_succeed_later =
        outline.parsed().is_none() && !symbols::has_parser(path) && started.elapsed() < TIME_LIMIT;
    if !may_succeed_later {
        CACHE.lock().insert(key, outline.clone(), TIME_LIMIT);
    }
    Ok(outline)
}

/// The outline of `text`, for extra work that must neither fail nor delay an answer. Gives
/// `Outline::ParseError` if parsing takes longer than `time`, or if `control` fails.
///
/// A failure is remembered, so the next such call returns at once. Only one that offers more than
/// twice the time tries again: a file is not written off because a reply once had no time left.
pub fn outline_within(path: &Path, text: &[u8], time: Duration, control: &Control) -> Arc<Outline> {
    let make = |time| symbols::outline_within(path, text, time, control);
    cached(key_of(path, text), time, control, make)
}

/// As `outline_within`, but with only the blocks that the layout suggests.
pub fn infer_within(text: &[u8], time: Duration, control: &Control) -> Arc<Outline> {
    let make = |time| symbols::infer_within(text, time, control);
    cached(key_of(Path::new(""), text), time, control, make)
}

fn cached(
    key: OutlineKey,
    time: Duration,
    control: &Control,
    make: impl FnOnce(Duration) -> Outline,
) -> Arc<Outline> {
    let time = time.min(TIME_LIMIT);
    if let Some(known) = CACHE.lock().get(&key, time / 2) {
        return known;
    }
    let outline = Arc::new(make(time));
    if !control.has_failed() {
        // Whatever the time was, this must not keep `outline` from trying.
        CACHE
            .lock()
            .insert(key, outline.clone(), time.min(TIME_LIMIT / 2));
    }
    outline
}

/// Forgets every outline. Returns them, as they take a while to drop.
pub fn clear_outlines() -> impl Send {
    std::mem::replace(&mut *CACHE.lock(), OutlineCache::new())
}

fn key_of(path: &Path, text: &[u8]) -> OutlineKey {
    let name = path.file_name().unwrap_or_default();
    (name.to_owned(), xxhash_rust::xxh3::xxh3_128(text))
}

struct CachedOutline {
    outline: Arc<Outline>,
    /// How long the attempt was allowed to take.
    time: Duration,
    bytes: usize,
}

struct OutlineCache {
    entries: LruCache<OutlineKey, CachedOutline>,
    bytes: usize,
}

impl OutlineCache {
    fn new() -> Self {
        Self {
            entries: LruCache::unbounded(),
            bytes: 0,
        }
    }

    /// A known success, or the failure of an attempt that was allowed at least `time`.
    fn get(&mut self, key: &OutlineKey, time: Duration) -> Option<Arc<Outline>> {
        let entry = self.entries.get(key)?;
        let is_final = entry.outline.parsed().is_some() || entry.time >= time;
        is_final.then(|| entry.outline.clone())
    }

    fn insert(&mut self, key: OutlineKey, outline: Arc<Outline>, time: Duration) {
        // Another call may have done better in the meantime.
        if outline.parsed().is_none() && self.get(&key, time).is_some() {
            return;
        }
        let bytes = ENTRY_BYTES + outline.parsed().map_or(0, symbols::Parsed::heap_bytes);
        self.bytes += bytes;
        if let Some(replaced) = self.entries.put(
            key,
            CachedOutline {
                outline,
                time,
                bytes,
            },
        ) {
            self.bytes -= replaced.bytes;
        }
        while self.bytes > MAX_CACHE_BYTES
            && self.entries.len() > 1
            && let Some((_, oldest)) = self.entries.pop_lru()
        {
            self.bytes -= oldest.bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Code;

    const TEXT: &[u8] = b"def first():\n    return 1\n";

    fn within(name: &str, time: Duration) -> Arc<Outline> {
        outline_within(Path::new(name), TEXT, time, &Control::default())
    }

    #[test]
    fn a_missed_deadline_is_remembered_but_does_not_bind_a_full_parse() {
        let missed = within("missed.py", Duration::ZERO);
        assert!(matches!(*missed, Outline::ParseError));
        assert!(Arc::ptr_eq(&missed, &within("missed.py", Duration::ZERO)));

        let full = outline(Path::new("missed.py"), TEXT, &Control::default()).unwrap();
        assert_eq!(full.parsed().unwrap().symbols[0].name, "first");
        assert!(Arc::ptr_eq(&full, &within("missed.py", Duration::ZERO)));
    }

    #[test]
    fn much_more_time_earns_another_try() {
        assert!(within("retried.py", Duration::ZERO).parsed().is_none());
        assert!(within("retried.py", TIME_LIMIT).parsed().is_some());
    }

    #[test]
    fn an_abort_is_not_remembered() {
        let control = Control::default();
        control.fail(Code::Aborted.because("stop"));
        let aborted = outline_within(Path::new("aborted.py"), TEXT, TIME_LIMIT, &control);
        assert!(aborted.parsed().is_none());
        assert!(within("aborted.py", TIME_LIMIT).parsed().is_some());
    }

    #[test]
    fn a_full_parse_remembers_its_own_failure() {
        let text = "(".repeat(5000);
        let parse = || outline(Path::new("deep.js"), text.as_bytes(), &Control::default()).unwrap();
        let first = parse();
        assert!(matches!(*first, Outline::ParseError));
        assert!(Arc::ptr_eq(&first, &parse()));
    }

    #[test]
    fn the_least_recently_used_entries_make_room() {
        let mut cache = OutlineCache::new();
        let key = |number: usize| (OsString::new(), number as u128);
        let capacity = MAX_CACHE_BYTES / ENTRY_BYTES;
        for number in 0..=capacity {
            cache.insert(key(number), Arc::new(Outline::ParseError), TIME_LIMIT);
        }
        assert_eq!(cache.bytes, MAX_CACHE_BYTES);
        assert!(cache.get(&key(0), TIME_LIMIT).is_none());
        assert!(cache.get(&key(1), TIME_LIMIT).is_some());
    }
}
