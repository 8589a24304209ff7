use napi_derive::napi;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{CacheMode, Skipped, Strings, SymbolRange};

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LocateOptions {
    /// A question, an issue's title or a few names, in plain words.
    pub about: String,
    pub cwd: Option<String>,
    pub path: Option<String>,
    pub paths: Option<Vec<String>>,
    #[napi(ts_type = "string | string[]")]
    pub glob: Option<Strings>,
    #[napi(ts_type = "string | string[]")]
    pub exclude: Option<Strings>,
    #[napi(js_name = "type", ts_type = "string | string[]")]
    #[serde(rename = "type")]
    pub file_type: Option<Strings>,
    pub hidden: Option<bool>,
    pub no_ignore: Option<bool>,
    /// Files to return, 1 to 50. Without it there are 5, and the text has the first one's code.
    pub limit: Option<f64>,
    /// Repair paths and globs, and suggest existing paths for a missing one.
    pub assist: Option<bool>,
    pub cache: Option<CacheMode>,
    pub cache_max_bytes: Option<f64>,
    /// The `name` of a `prepare` call whose checks this call may rely on.
    pub prepared: Option<String>,
    pub extra_roots: Option<Vec<String>>,
    /// Where the user sets `extraRoots` in the calling program. A refusal quotes it.
    pub extra_roots_hint: Option<String>,
    pub timeout_ms: Option<f64>,
    pub grace_ms: Option<f64>,
    /// The caller's own lines for the model, added to the text within its size limit.
    pub notes: Option<Vec<String>>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LocateResult {
    pub text: String,
    /// The best first. This is a ranking: other files may have the words too.
    pub files: Vec<RankedPlace>,
    #[napi(ts_type = "number")]
    pub files_searched: usize,
    pub skipped: Skipped,
}

/// The best place in one file. `inspect` takes its `path` and `line`.
#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Serialize)]
pub struct RankedPlace {
    pub path: String,
    #[napi(ts_type = "number")]
    pub line: usize,
    pub symbol: Option<SymbolRange>,
    /// One or two that have the words, or none if only the path has them.
    pub lines: Vec<PlaceLine>,
    /// In the best three files, up to two other functions that are nearly as likely.
    pub others: Vec<SymbolRange>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
pub struct PlaceLine {
    #[napi(ts_type = "number")]
    pub line: usize,
    /// Without its indentation. `…` marks where a long one was cut.
    pub text: String,
}
