use napi_derive::napi;
use serde::{Deserialize, Serialize};

/// An option that takes one string or several.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a string or an array of strings")]
pub enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Strings {
    pub fn list(option: Option<Self>) -> Vec<String> {
        match option {
            None => Vec::new(),
            Some(Self::One(one)) => vec![one],
            Some(Self::Many(many)) => many,
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a string or a boolean")]
pub enum StringOrFlag {
    Text(String),
    Flag(bool),
}

#[napi(string_enum = "lowercase")]
#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Auto,
    Summary,
    Matches,
}

/// How the user turns each option on in the calling program, such as `-i`. Advice quotes it.
#[napi(object)]
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OptionHints {
    pub no_ignore: Option<String>,
    pub hidden: Option<String>,
    pub ignore_case: Option<String>,
}

/// `best` puts the likeliest files first. `count` lists matches by path, and summarises files by count.
#[napi(string_enum = "lowercase")]
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Best,
    Count,
}

#[napi(string_enum = "lowercase")]
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheMode {
    Off,
    #[default]
    Verify,
    Watch,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SearchOptions {
    /// A Rust regex, as in ripgrep. Lookaround and backreferences work too.
    /// It may be left out only with `changed`, to list the changed files and symbols.
    pub pattern: Option<String>,
    /// Up to 16 further patterns. Only files that hold a match of each are searched.
    #[napi(ts_type = "string | string[]")]
    pub also: Option<Strings>,
    /// Search only files that differ from the merge base with this git revision. `true` means `"HEAD"`.
    #[napi(ts_type = "string | boolean")]
    pub changed: Option<StringOrFlag>,
    /// Paths in and out are relative to it. Default: the process's.
    pub cwd: Option<String>,
    /// A file or directory to search. Default: `.`
    pub path: Option<String>,
    pub paths: Option<Vec<String>>,
    /// Search only the files that match one of these globs.
    #[napi(ts_type = "string | string[]")]
    pub glob: Option<Strings>,
    /// Leave out the files and directories that match one of these globs.
    #[napi(ts_type = "string | string[]")]
    pub exclude: Option<Strings>,
    /// A ripgrep file type, a language's name or a bare extension.
    #[napi(js_name = "type", ts_type = "string | string[]")]
    #[serde(rename = "type")]
    pub file_type: Option<Strings>,
    pub literal: Option<bool>,
    pub word: Option<bool>,
    /// A match may span lines; each of them counts as a matching line.
    pub multiline: Option<bool>,
    /// Forces case to be ignored or not. Unset, `smartCase` decides.
    pub ignore_case: Option<bool>,
    /// Ignore case unless the pattern has a capital. Default: true.
    pub smart_case: Option<bool>,
    /// Search dot files. Default: true.
    pub hidden: Option<bool>,
    pub no_ignore: Option<bool>,
    /// Read every file in this encoding, such as `gbk`, unless it has a BOM. Default: UTF-8.
    pub encoding: Option<String>,
    /// Lines before and after each match, 0 to 20.
    pub context: Option<f64>,
    /// Lines before each match, 0 to 200. It wins over `context`.
    pub before: Option<f64>,
    /// Lines after each match, 0 to 200. It wins over `context`.
    pub after: Option<f64>,
    /// Default: `best` with `assist`, unless `raw` is set, and otherwise `count`.
    pub order: Option<Order>,
    /// Matches on a page, 1 to `maxLimit`. Default: as many as fit.
    pub limit: Option<f64>,
    /// The ceiling of `limit`. Default: 100.
    pub max_limit: Option<f64>,
    pub mode: Option<Mode>,
    /// Size, in characters ÷ 4, up to which `auto` lists every match. Default: 2000.
    pub token_budget: Option<f64>,
    /// For programs: no text, no clipping, up to 50,000 matches on a page.
    pub raw: Option<bool>,
    /// Stop once this many lines match. Totals become lower bounds.
    pub stop_after: Option<f64>,
    /// Repair the request, explain an empty result, rank, and add symbols, definitions and likely code.
    pub assist: Option<bool>,
    pub cache: Option<CacheMode>,
    /// Default: 256 MiB.
    pub cache_max_bytes: Option<f64>,
    /// The `name` of a `prepare` call whose checks this call may rely on.
    pub prepared: Option<String>,
    /// Directories outside `cwd` that may be searched.
    pub extra_roots: Option<Vec<String>>,
    /// Where the user sets `extraRoots` in the calling program. A refusal quotes it.
    pub extra_roots_hint: Option<String>,
    /// Default: 30000.
    pub timeout_ms: Option<f64>,
    /// How long a cancelled call waits for a worker that is stuck in the kernel. Default: 3000.
    pub grace_ms: Option<f64>,
    /// Matching lines that the snapshot keeps. Three times as many files keep a count. Default: 50000.
    pub max_kept_lines: Option<f64>,
    /// Bytes of matching lines that the snapshot keeps. Default: 20 MiB.
    pub max_kept_bytes: Option<f64>,
    /// A longer line is kept as an excerpt, unless `raw` is set. Default: 2000.
    pub max_line_bytes: Option<f64>,
    /// When the first page leaves matches out, write them all to a private temporary file.
    pub spill: Option<bool>,
    /// Write `path:line:column: text` lines, with no match numbers, cursor or symbols.
    pub concise: Option<bool>,
    /// With `false`, the text names no cursor or match number, for a reader who cannot send one.
    pub follow_ups: Option<bool>,
    pub option_hints: Option<OptionHints>,
    /// Also measure what Pi's own `grep` would have printed for these matches.
    pub baseline: Option<bool>,
    /// The caller's own lines for the model, added to the text within its size limit.
    pub notes: Option<Vec<String>>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CursorOptions {
    pub cursor: String,
    /// `summary` gives the next files; otherwise matches are listed.
    pub mode: Option<Mode>,
    /// List only this file's or directory's matches.
    pub path: Option<String>,
    /// The same for up to 20 paths.
    pub paths: Option<Vec<String>>,
    /// These three choose among the search's files, as they do in `search`.
    #[napi(ts_type = "string | string[]")]
    pub glob: Option<Strings>,
    #[napi(ts_type = "string | string[]")]
    pub exclude: Option<Strings>,
    #[napi(js_name = "type", ts_type = "string | string[]")]
    #[serde(rename = "type")]
    pub file_type: Option<Strings>,
    pub limit: Option<f64>,
    pub context: Option<f64>,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub raw: Option<bool>,
    /// If given, it must be the pattern that the cursor came from.
    pub pattern: Option<String>,
    /// The caller's own lines for the model, added to the text within its size limit.
    pub notes: Option<Vec<String>>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Target {
    pub path: String,
    /// Without it, the file's outline.
    pub line: Option<f64>,
    /// Gives exactly the lines from `line` to this one, instead of the symbol around `line`.
    pub end_line: Option<f64>,
}

/// One form a call: `{path, line}`, `{path}`, `{targets}`, `{symbol}`, `{cursor, matchIndex}` or `{cursor, matchIndices}`.
#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct InspectOptions {
    /// The definitions of these names, such as `resize`, `HashMap.resize` or `Stack::push`.
    #[napi(ts_type = "string | string[]")]
    pub symbol: Option<Strings>,
    /// Without `line`, gives the file's outline. With `symbol`, it says where to look.
    pub path: Option<String>,
    pub line: Option<f64>,
    /// Up to five. With `assist`, later ones are named in the reply.
    pub targets: Option<Vec<Target>>,
    pub cursor: Option<String>,
    pub match_index: Option<f64>,
    /// Up to five.
    pub match_indices: Option<Vec<f64>>,
    /// As in `search`. A cursor keeps that of its search.
    pub encoding: Option<String>,
    pub cwd: Option<String>,
    pub extra_roots: Option<Vec<String>>,
    /// Where the user sets `extraRoots` in the calling program. A refusal quotes it.
    pub extra_roots_hint: Option<String>,
    /// Take places such as `a.ts:12`, stack frames and directories, repair paths, and name symbols in full.
    pub assist: Option<bool>,
    /// A shell command that takes places as its arguments. The text then gives each follow-up as that command.
    pub command: Option<String>,
    /// For `symbol` and directories, as in `search`.
    pub cache: Option<CacheMode>,
    pub cache_max_bytes: Option<f64>,
    /// The `name` of a `prepare` call whose checks this call may rely on.
    pub prepared: Option<String>,
    pub timeout_ms: Option<f64>,
    pub grace_ms: Option<f64>,
    /// The caller's own lines for the model, added to the text within its size limit.
    pub notes: Option<Vec<String>>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GlobOptions {
    pub pattern: String,
    pub cwd: Option<String>,
    pub path: Option<String>,
    /// List ignored files too. Default: true.
    pub no_ignore: Option<bool>,
    /// Default: 100.
    pub limit: Option<f64>,
    /// Repair the pattern and path, and suggest existing paths for a missing one.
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
    /// When paths are left out, write them all to a private temporary file.
    pub spill: Option<bool>,
    /// The caller's own lines for the model, added to the text within its size limit.
    pub notes: Option<Vec<String>>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PrepareOptions {
    /// Any string that is not used again. Later calls give it as `prepared`.
    pub name: String,
    pub cwd: Option<String>,
    pub hidden: Option<bool>,
    pub no_ignore: Option<bool>,
    pub cache: Option<CacheMode>,
    pub cache_max_bytes: Option<f64>,
}
