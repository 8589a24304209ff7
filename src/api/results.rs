use napi_derive::napi;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{ChangedFile, Mode};

#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// Ready to hand to a model. Empty with `raw`.
    pub text: String,
    #[napi(ts_type = "'summary' | 'matches'")]
    pub mode: Mode,
    /// Matching lines in the whole search.
    #[napi(ts_type = "number")]
    pub total_matches: usize,
    #[napi(ts_type = "number")]
    pub total_files: usize,
    /// False when the search stopped early, or kept only some of its matches.
    pub complete: bool,
    #[napi(
        ts_type = "'SEARCH_RAW_OUTPUT_OVERFLOW' | 'SEARCH_MATCH_LIMIT' | 'SEARCH_STOPPED_EARLY'"
    )]
    pub partial_reason: Option<&'static str>,
    /// The files on this page, each with its count in the whole search.
    pub files: Vec<FileCount>,
    /// The matches on this page; in a summary, the samples.
    pub matches: Vec<Match>,
    /// With `raw` and `context`: the lines around the matches.
    pub context: Option<Vec<ContextLine>>,
    /// Absent when nothing matched, and on the last page of matches that `cursor` returns.
    pub cursor: Option<String>,
    /// Whether more matches follow this page or, in a summary, more files.
    pub has_more: bool,
    #[napi(ts_type = "number")]
    pub files_searched: usize,
    pub searched_paths: Vec<String>,
    pub skipped: Skipped,
    /// The first ten paths that `skipped` counts as `unreadable` or `tooLarge`.
    pub unread: Option<Vec<String>>,
    /// The first ten files that are not UTF-8 where the pattern might match. `encoding` reads them.
    pub not_utf8: Option<Vec<String>>,
    /// The first ten notebooks that match in their outputs or metadata. `encoding` searches those too.
    pub notebook_outputs: Option<Vec<String>>,
    /// On a very long line this is a lower bound.
    #[napi(ts_type = "number")]
    pub occurrence_ranges_omitted: usize,
    #[napi(ts_type = "number")]
    pub occurrence_matches_truncated: usize,
    /// Files on this page whose context is missing because they changed after the search.
    #[napi(ts_type = "number")]
    pub source_unverified_file_count: usize,
    /// Present when `assist` ran something other than the pattern as written.
    pub reinterpretation: Option<Reinterpretation>,
    /// Where the searched name is defined, with `assist`.
    pub definitions: Option<Vec<Definition>>,
    /// With `changed` and no pattern: what happened to each of `files`.
    pub changes: Option<Vec<ChangedFile>>,
    pub spill_path: Option<String>,
    pub baseline: Option<TextSize>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
pub struct FileCount {
    pub path: String,
    #[napi(ts_type = "number")]
    pub count: usize,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Match {
    /// The match's number in its search, from 1.
    #[napi(ts_type = "number")]
    pub index: usize,
    pub path: String,
    #[napi(ts_type = "number")]
    pub line: usize,
    /// The line without its ending, or an excerpt of a long one.
    pub text: String,
    /// Occurrences, as UTF-16 offsets into the whole line.
    pub ranges: Vec<Occurrence>,
    /// Present when `text` is an excerpt: its offset in the line, in the unit of `ranges`.
    #[napi(ts_type = "number")]
    pub excerpt_start: Option<usize>,
    /// True when the line is not valid UTF-8, so that offsets count bytes.
    pub byte_offsets: Option<bool>,
    /// With `changed`: true if the line is new or altered.
    pub changed: Option<bool>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
pub struct ContextLine {
    pub path: String,
    #[napi(ts_type = "number")]
    pub line: usize,
    pub text: String,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
pub struct Occurrence {
    #[napi(ts_type = "number")]
    pub start: usize,
    #[napi(ts_type = "number")]
    pub end: usize,
}

/// What was met and not searched, by reason. An ignored or hidden directory counts once.
#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Skipped {
    #[napi(ts_type = "number")]
    pub ignored: usize,
    #[napi(ts_type = "number")]
    pub hidden: usize,
    #[napi(ts_type = "number")]
    pub binary: usize,
    #[napi(ts_type = "number")]
    pub symlink: usize,
    /// FIFOs, sockets and devices.
    #[napi(ts_type = "number")]
    pub special: usize,
    #[napi(ts_type = "number")]
    pub unreadable: usize,
    /// Past the limit on a line's length, on nesting or on backtracking.
    #[napi(ts_type = "number")]
    pub too_large: usize,
}

impl std::ops::AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        let Self {
            ignored,
            hidden,
            binary,
            symlink,
            special,
            unreadable,
            too_large,
        } = other;
        self.ignored += ignored;
        self.hidden += hidden;
        self.binary += binary;
        self.symlink += symlink;
        self.special += special;
        self.unreadable += unreadable;
        self.too_large += too_large;
    }
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Clone, Serialize)]
pub struct Reinterpretation {
    #[napi(ts_type = "'repaired' | 'literal' | 'multiline' | 'ignoreCase'")]
    pub kind: &'static str,
    /// The regex that was really run.
    pub pattern: String,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Clone, Serialize)]
pub struct Definition {
    /// Absent if its line is no match, as when the search was for a qualified name.
    #[napi(ts_type = "number")]
    pub index: Option<usize>,
    pub path: String,
    pub symbol: SymbolRange,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SymbolRange {
    pub name: String,
    /// With `assist`: the name with its owner and what it is nested in, such as `Suite.test_x > index`.
    pub qualified_name: Option<String>,
    /// With `assist`: the head of its declaration, on one line.
    pub signature: Option<String>,
    pub kind: String,
    #[napi(ts_type = "number")]
    pub start_line: usize,
    #[napi(ts_type = "number")]
    pub end_line: usize,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
pub struct TextSize {
    /// UTF-16 code units, as JavaScript counts them.
    #[napi(ts_type = "number")]
    pub characters: usize,
    /// UTF-8 bytes.
    #[napi(ts_type = "number")]
    pub bytes: usize,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
pub struct InspectResult {
    pub text: String,
    /// False when any entry was deferred or failed, or is an outline with lines that did not parse.
    pub complete: bool,
    pub inspections: Vec<Inspection>,
}

#[napi(string_enum = "lowercase")]
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InspectionStatus {
    #[default]
    Returned,
    Deferred,
    Error,
}

/// Whether a symbol was proven and, if not, why.
#[napi(string_enum = "camelCase")]
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Structure {
    #[default]
    Found,
    /// No parser has a symbol here. The block, or the outline, is inferred from indentation and brackets.
    Inferred,
    /// The call named the lines with `endLine`.
    LinesAsked,
    /// The path is a directory, which the text describes.
    Directory,
    /// No definition of the name was found.
    NotFound,
    NoProvider,
    NoEnclosingSymbol,
    ParseError,
    FileTooLarge,
    SourceUnavailable,
    SourceChanged,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// The entry's place in the request, from 1.
    #[napi(ts_type = "number")]
    pub position: usize,
    pub status: InspectionStatus,
    pub structure: Structure,
    pub path: String,
    #[napi(ts_type = "number")]
    pub line: Option<usize>,
    #[napi(ts_type = "number")]
    pub match_index: Option<usize>,
    pub symbol: Option<SymbolRange>,
    pub range: Option<ReturnedRange>,
    /// The file's symbols, for `{path}` alone.
    pub outline: Option<Vec<SymbolRange>>,
    /// For an outline: the lines that did not parse, where symbols may be missing.
    pub unparsed: Option<Vec<LineRange>>,
    /// The arguments that fetch a deferred entry, or the rest of a cut one.
    #[napi(ts_type = "InspectOptions")]
    pub retry: Option<serde_json::Value>,
    pub error: Option<String>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReturnedRange {
    #[napi(ts_type = "number")]
    pub start_line: usize,
    #[napi(ts_type = "number")]
    pub end_line: usize,
    /// Lines of the symbol that were left out before and after the range.
    #[napi(ts_type = "number")]
    pub omitted_before: usize,
    #[napi(ts_type = "number")]
    pub omitted_after: usize,
    /// Lines shown as excerpts.
    #[napi(ts_type = "number[]")]
    pub clipped_lines: Vec<usize>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GlobResult {
    pub text: String,
    /// By modification time, oldest first.
    pub paths: Vec<String>,
    #[napi(ts_type = "number")]
    pub total_files: usize,
    /// False when `paths` leaves files out.
    pub complete: bool,
    /// The first few directories or files that could not be read.
    pub unread: Option<Vec<String>>,
    pub spill_path: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct Progress {
    pub files_searched: f64,
    pub matches: f64,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    #[napi(ts_type = "number")]
    pub snapshots: usize,
    #[napi(ts_type = "number")]
    pub snapshot_bytes: usize,
    pub cache: CacheStats,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CacheStats {
    /// Memory that the cache holds.
    #[napi(ts_type = "number")]
    pub bytes: usize,
    /// Files that it has signatures for, and the size of their text.
    #[napi(ts_type = "number")]
    pub files: usize,
    #[napi(ts_type = "number")]
    pub text_bytes: usize,
    #[napi(ts_type = "number")]
    pub watched_directories: usize,
    /// Reads that it has saved since it was last cleared.
    #[napi(ts_type = "number")]
    pub files_ruled_out: usize,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Serialize)]
pub struct Capabilities {
    pub version: &'static str,
    /// The Rust target that the binary was built for.
    pub target: &'static str,
    /// Languages with a built-in parser.
    pub languages: Vec<&'static str>,
    /// The version of a usable Universal Ctags on `PATH`.
    pub ctags: Option<String>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LineRange {
    #[napi(ts_type = "number")]
    pub start_line: usize,
    #[napi(ts_type = "number")]
    pub end_line: usize,
}
