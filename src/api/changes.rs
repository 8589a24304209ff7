use napi_derive::napi;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::SymbolRange;

#[napi(string_enum = "lowercase")]
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeStatus {
    Modified,
    Added,
    Untracked,
    Renamed,
    Deleted,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFile {
    pub path: String,
    pub status: ChangeStatus,
    /// The path that a renamed file had.
    pub from: Option<String>,
    /// Absent where git has no changed lines to count, as for an untracked file.
    #[napi(ts_type = "number")]
    pub lines_added: Option<usize>,
    #[napi(ts_type = "number")]
    pub lines_removed: Option<usize>,
    /// Of a new file, the outermost ones. Absent if the file was not parsed.
    pub symbols: Option<Vec<ChangedSymbol>>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Serialize)]
pub struct ChangedSymbol {
    #[napi(ts_type = "'modified' | 'added' | 'deleted'")]
    pub status: ChangeStatus,
    /// A deleted one has the lines that it had in the merge base.
    pub symbol: SymbolRange,
}
