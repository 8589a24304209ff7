use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;

/// The programs on `search_path` that have one of `names`. Relative entries are skipped, because they
/// could name a program in the project being searched.
pub fn programs_on(search_path: &OsStr, names: &[&str]) -> impl Iterator<Item = PathBuf> {
    env::split_paths(search_path)
        .filter(|folder| folder.is_absolute())
        .flat_map(move |folder| names.iter().map(move |name| folder.join(name)))
        .map(|program| program.with_extension(env::consts::EXE_EXTENSION))
        .filter(|program| program.is_file())
}
