//! Compares the built-in parsers with Universal Ctags on real files. `docs/symbols.md` has the command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::super::budget::ParseBudget;
use super::super::ctags::{self, CtagsTag};
use super::super::{Outline, Symbol, languages, outline};
use crate::control::Control;

#[derive(Debug, Default)]
struct AgreementCounts {
    files: usize,
    files_with_errors: usize,
    lines: usize,
    time: Duration,
    tags: usize,
    found: usize,
    with_end: usize,
    same_end: usize,
    only_ours: usize,
}

fn is_compared(kind: &str, language: &str) -> bool {
    let shared = [
        "function",
        "func",
        "method",
        "singletonMethod",
        "class",
        "struct",
        "union",
        "enum",
        "interface",
        "trait",
    ];
    shared.contains(&kind) || (kind, language) == ("member", "Python")
}

fn is_same(tag: &CtagsTag, symbol: &Symbol) -> bool {
    let squeeze = |name: &str| name.replace([' ', '#'], "");
    (symbol.start_line..=symbol.signature_end_line.max(symbol.name_line)).contains(&tag.line)
        && squeeze(&tag.name).ends_with(&squeeze(&symbol.name))
}

fn as_ctags_knows_it(path: &Path) -> PathBuf {
    if path.extension().is_some_and(|extension| extension == "tsx") {
        path.with_extension("ts")
    } else {
        path.to_owned()
    }
}

fn compare(path: &Path, text: &[u8], language: &str, counts: &mut AgreementCounts) {
    let control = Control::default();
    let started = Instant::now();
    let Outline::Parsed(parsed) = outline(path, text, &control).unwrap() else {
        return println!("{}: not parsed", path.display());
    };
    counts.time += started.elapsed();
    counts.files += 1;
    counts.lines += bytecount::count(text, b'\n');
    let report = |line: usize, what: &str| println!("{}:{line}: {language} {what}", path.display());
    if let Some(lines) = parsed.errors.first() {
        counts.files_with_errors += 1;
        report(*lines.start(), "error");
    }
    let budget = ParseBudget::new(&control);
    let tags = ctags::installed(&budget)
        .unwrap()
        .tags(&as_ctags_knows_it(path), text, &budget)
        .unwrap_or_default();
    let is_named = |tag: &&CtagsTag| {
        !tag.name.starts_with("__anon") && !tag.name.to_lowercase().starts_with("anonymous")
    };
    for tag in tags
        .iter()
        .filter(is_named)
        .filter(|tag| is_compared(&tag.kind, language))
    {
        counts.tags += 1;
        let Some(symbol) = parsed.symbols.iter().find(|symbol| is_same(tag, symbol)) else {
            report(tag.line, &format!("missing {} {}", tag.kind, tag.name));
            continue;
        };
        counts.found += 1;
        let Some(end) = tag.end else { continue };
        counts.with_end += 1;
        if end == symbol.end_line {
            counts.same_end += 1;
        } else {
            report(
                tag.line,
                &format!("end {} at {}, not {end}", tag.name, symbol.end_line),
            );
        }
    }
    for symbol in parsed
        .symbols
        .iter()
        .filter(|symbol| symbol.is_definition && is_compared(&symbol.kind, language))
    {
        if !tags.iter().any(|tag| is_same(tag, symbol)) {
            counts.only_ours += 1;
            report(
                symbol.name_line,
                &format!("extra {} {}", symbol.kind, symbol.name),
            );
        }
    }
}

#[test]
#[ignore = "needs SYMBOL_SAMPLE, a file that lists source files"]
fn agreement_with_ctags() {
    let mut by_language = BTreeMap::<_, AgreementCounts>::new();
    for (path, text) in super::sample() {
        let language = languages::of(&path).unwrap().name;
        compare(
            &path,
            &text,
            language,
            by_language.entry(language).or_default(),
        );
    }
    by_language
        .iter()
        .for_each(|(language, counts)| println!("{language}: {counts:?}"));
    assert!(
        by_language
            .values()
            .all(|counts| counts.same_end * 100 >= counts.with_end * 98)
    );
}
