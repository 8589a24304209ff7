//! From options as they were sent to values that the rest of the engine can trust. No other module
//! reads the raw options.

mod cursor;
mod glob;
mod inspect;
mod locate;
pub mod numbers;
mod prepare;
mod search;
mod view;

use std::path::PathBuf;

pub use cursor::CursorRequest;
pub use glob::GlobRequest;
pub use inspect::{Focus, InspectRequest, MAX_TARGETS, Targets};
pub use locate::LocateRequest;
pub use prepare::PrepareRequest;
pub use search::SearchRequest;
pub use view::{Context, View};

use crate::api::CacheMode;
use crate::cache::{CachePolicy, PreparationId};
use crate::error::{Code, Result};
use crate::scope::{AllowedRoots, Ignored, Visibility};
use crate::spill;
use crate::text::Charset;

fn allowed_roots(
    cwd: Option<String>,
    extra_roots: Option<Vec<String>>,
    hint: Option<String>,
) -> Result<AllowedRoots> {
    let extra_roots = extra_roots.into_iter().flatten().map(PathBuf::from);
    AllowedRoots::new(cwd.as_deref(), extra_roots.chain(spill::directory()), hint)
}

fn cache_policy(
    mode: Option<CacheMode>,
    max_bytes: Option<f64>,
    prepared: Option<String>,
    charset: Charset,
) -> Result<CachePolicy> {
    // Signatures are of a file's bytes, and say nothing of its text in another encoding.
    let mode = if charset == Charset::default() {
        mode
    } else {
        Some(CacheMode::Off)
    };
    let max_bytes = numbers::whole_or("cacheMaxBytes", max_bytes, 0, 256 << 20)?;
    Ok(CachePolicy {
        mode: mode.unwrap_or_default(),
        max_bytes,
        prepared: prepared.as_deref().map(PreparationId::named),
    })
}

fn charset(encoding: Option<String>) -> Result<Charset> {
    let Some(label) = encoding else {
        return Ok(Charset::default());
    };
    Charset::named(&label).ok_or_else(|| {
        Code::InvalidRequest.because(format!("encoding {label:.40?} is unknown. Use one such as windows-1252, gbk, shift_jis or utf-16le."))
    })
}

fn visibility(hidden: Option<bool>, no_ignore: Option<bool>) -> Visibility {
    Visibility {
        skips_hidden: hidden == Some(false),
        ignored: if is_set(no_ignore) {
            Ignored::Disregard
        } else {
            Ignored::Skip
        },
    }
}

fn listed_paths(path: Option<String>, paths: Option<Vec<String>>) -> Vec<String> {
    path.into_iter()
        .chain(paths.into_iter().flatten())
        .collect()
}

fn is_set(flag: Option<bool>) -> bool {
    flag == Some(true)
}
