//! Universal Ctags, for languages that have no built-in grammar.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use bstr::ByteSlice;
use parking_lot::Mutex;
use serde::Deserialize;

use super::budget::ParseBudget;
use super::lines::LineTable;
use super::names::owner_by_nesting;
use super::node_context::tidy_name;
use super::{Outline, Parsed, Symbol, signature};
use crate::platform;

/// Systems whose `ctags` is another program install Universal Ctags under one of the other names.
const PROGRAM_NAMES: [&str; 4] = ["universal-ctags", "ctags-universal", "uctags", "ctags"];
const MAX_OUTPUT_BYTES: u64 = 32 * 1024 * 1024;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone)]
pub struct Ctags {
    program: PathBuf,
    pub version: String,
}

#[derive(Deserialize)]
pub struct CtagsTag {
    pub name: String,
    pub kind: String,
    pub line: usize,
    pub end: Option<usize>,
}

pub fn outline(path: &Path, text: &[u8], budget: &ParseBudget) -> Outline {
    let Some(ctags) = installed(budget) else {
        return Outline::NoProvider;
    };
    let Some(tags) = ctags.tags(path, text, budget) else {
        return Outline::ParseError;
    };
    let symbols = nest(tags, &LineTable::new(text));
    if symbols.is_empty() {
        Outline::NoProvider
    } else {
        Outline::Parsed(Parsed {
            symbols,
            ..Parsed::default()
        })
    }
}

/// Asks the programs on `PATH` for their version again only when the list of them has changed.
pub fn installed(budget: &ParseBudget) -> Option<Ctags> {
    static KNOWN: Mutex<(Vec<PathBuf>, Option<Ctags>)> = Mutex::new((Vec::new(), None));
    let programs = candidates(&env::var_os("PATH")?);
    let (known_programs, known) = KNOWN.lock().clone();
    if known_programs == programs {
        return known;
    }
    let found = programs
        .iter()
        .find_map(|program| Ctags::probe(program, budget));
    if !budget.is_spent() {
        *KNOWN.lock() = (programs, found.clone());
    }
    found
}

pub fn candidates(search_path: &OsStr) -> Vec<PathBuf> {
    platform::programs_on(search_path, &PROGRAM_NAMES).collect()
}

impl Ctags {
    pub fn probe(program: &Path, budget: &ParseBudget) -> Option<Self> {
        let output = run(
            program,
            &["--version"],
            tempfile::tempdir().ok()?.path(),
            budget,
        )?;
        let output = output.to_str_lossy();
        let version = output
            .strip_prefix("Universal Ctags ")?
            .split([',', '('])
            .next()?;
        output.contains("+json").then(|| Self {
            program: program.to_owned(),
            version: version.to_owned(),
        })
    }

    /// Runs on a copy of `text`, as the file may have changed. The copy's name tells the language.
    pub fn tags(&self, path: &Path, text: &[u8], budget: &ParseBudget) -> Option<Vec<CtagsTag>> {
        let folder = tempfile::tempdir().ok()?;
        let copy = format!("./{}", path.file_name()?.to_string_lossy());
        fs::write(folder.path().join(&copy), text).ok()?;
        let arguments = [
            "--output-format=json",
            "--fields=NKne",
            "--sort=no",
            "--guess-language-eagerly",
            "-f",
            "-",
            &copy,
        ];
        let output = run(&self.program, &arguments, folder.path(), budget)?;
        Some(
            output
                .lines()
                .filter_map(|line| serde_json::from_slice(line).ok())
                .collect(),
        )
    }
}

/// Runs the program and returns its output, or `None` if it fails or passes a limit.
/// Output goes to a file, so that one thread can watch its size, the clock and the caller.
fn run(program: &Path, arguments: &[&str], folder: &Path, budget: &ParseBudget) -> Option<Vec<u8>> {
    let output = tempfile::NamedTempFile::new().ok()?;
    let mut command = Command::new(program);
    // Only as the first argument does this keep Ctags from reading any configuration.
    command
        .arg("--options=NONE")
        .args(arguments)
        .current_dir(folder);
    command
        .stdin(Stdio::null())
        .stdout(output.reopen().ok()?)
        .stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let is_small = || {
        output
            .as_file()
            .metadata()
            .is_ok_and(|file| file.len() <= MAX_OUTPUT_BYTES)
    };
    while matches!(child.try_wait(), Ok(None)) && is_small() && !budget.is_spent() {
        thread::sleep(POLL_INTERVAL);
    }
    // Does nothing to a child that has exited.
    let _ = child.kill();
    let status = child.wait().ok()?;
    if !status.success() || !is_small() {
        return None;
    }
    fs::read(output.path()).ok()
}

/// Turns tags into nested symbols. A tag without an end line has no range, and is left out.
fn nest(mut tags: Vec<CtagsTag>, lines: &LineTable) -> Vec<Symbol> {
    tags.sort_by_key(|tag| (tag.line, Reverse(tag.end)));
    let mut symbols: Vec<Symbol> = Vec::new();
    for tag in tags {
        let end_line = match tag.end {
            Some(end) if tag.line > 0 && (tag.line..=lines.last_line()).contains(&end) => end,
            _ => continue,
        };
        let mut parent = symbols.len().checked_sub(1);
        while let Some(index) = parent
            && symbols[index].end_line < end_line
        {
            parent = symbols[index].parent;
        }
        let parent_symbol = parent.map(|index| &symbols[index]);
        let is_definition = tag.kind != "prototype";
        let kind: Cow<str> = match tag.kind.as_str() {
            "namespace" | "package" => "module".into(),
            _ => tag.kind.into(),
        };
        symbols.push(Symbol {
            end_line,
            depth: parent_symbol.map_or(0, |parent| parent.depth + 1),
            parent,
            owner: owner_by_nesting(parent_symbol),
            is_definition,
            ..Symbol::on_line(
                tidy_name(tag.name.as_bytes()),
                kind,
                signature::one_line(lines.get(tag.line)),
                tag.line,
            )
        });
    }
    symbols
}
