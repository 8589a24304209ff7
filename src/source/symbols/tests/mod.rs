mod agreement;
mod ctags;
mod damaged;
mod focus;
mod inferred;
mod limits;
mod masking;
mod names;
mod unparsed;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Outline, Parsed, outline};
use crate::control::Control;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("src/source/symbols/fixtures")
        .join(name)
}

/// The files that `SYMBOL_SAMPLE` lists, with their text.
fn sample() -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let list = fs::read_to_string(std::env::var("SYMBOL_SAMPLE").unwrap()).unwrap();
    let paths: Vec<_> = list.lines().map(PathBuf::from).collect();
    paths.into_iter().map(|path| {
        let text = fs::read(&path).unwrap();
        (path, text)
    })
}

fn parse(name: &str, text: &[u8]) -> Parsed {
    match outline(Path::new(name), text, &Control::default()).unwrap() {
        Outline::Parsed(parsed) => parsed,
        other => panic!("{name}: {other:?}"),
    }
}

/// Each symbol with its lines (doc, start, name, end of signature, end), then what encloses each line.
fn describe(parsed: &Parsed, line_count: usize) -> String {
    let mut text = String::new();
    for symbol in &parsed.symbols {
        let lines = [
            symbol.doc_line,
            symbol.start_line,
            symbol.name_line,
            symbol.signature_end_line,
            symbol.end_line,
        ];
        let note = if symbol.is_definition {
            ""
        } else {
            " (no definition)"
        };
        writeln!(
            text,
            "{}{} {} {lines:?}{note}",
            "  ".repeat(symbol.depth),
            symbol.kind,
            symbol.name
        )
        .unwrap();
    }
    let answer = |line| match parsed.enclosing(line) {
        Some(symbol) => Some(symbol.name.as_str()),
        None => parsed.has_error_at(line).then_some("(error)"),
    };
    let answers: Vec<_> = (1..=line_count).map(|line| (line, answer(line))).collect();
    let runs = answers.chunk_by(|a, b| a.1 == b.1);
    let runs = runs.filter_map(|run| {
        Some(format!(
            "{}-{} {}",
            run[0].0,
            run[run.len() - 1].0,
            run[0].1?
        ))
    });
    text + "\n" + &runs.collect::<Vec<_>>().join("; ") + "\n"
}

/// Compares a fixture with its `.outline` file, under both line endings. `UPDATE_OUTLINES=1` rewrites it.
fn check(name: &str) {
    let text = fs::read(fixture(name)).unwrap().replace("\r\n", "\n");
    let expected = fixture(&format!("{name}.outline"));
    let actual = |text: &[u8]| describe(&parse(name, text), text.lines().count());
    if std::env::var_os("UPDATE_OUTLINES").is_some() {
        fs::write(&expected, actual(&text)).unwrap();
    }
    let expected = fs::read_to_string(expected).unwrap().replace("\r\n", "\n");
    assert_eq!(actual(&text), expected, "{name}");
    assert_eq!(
        actual(&text.replace("\n", "\r\n")),
        expected,
        "{name} with CRLF"
    );
}

const SOUND: [&str; 21] = [
    "service.ts",
    "view.tsx",
    "queue.js",
    "shapes.py",
    "stack.rs",
    "file.go",
    "Cache.java",
    "driver.c",
    "vector.h",
    "Account.cs",
    "order.rb",
    "page.php",
    "Cart.kt",
    "Cart.swift",
    "Cart.scala",
    "cart.dart",
    "cart.ex",
    "cart.lua",
    "cart.zig",
    "deploy.sh",
    "main.tf",
];
const DOCUMENTS: [&str; 8] = [
    "Cart.vue",
    "Cart.svelte",
    "Cart.astro",
    "guide.md",
    "ci.yml",
    "project.toml",
    "settings.json",
    "sales.ipynb",
];

#[test]
fn every_language_gives_its_symbols() {
    SOUND.into_iter().chain(DOCUMENTS).for_each(check);
}

#[test]
fn a_syntax_error_costs_only_the_symbols_that_it_puts_in_doubt() {
    [
        "unclosed.rs",
        "unclosed.c",
        "overclosed.c",
        "unclosed.py",
        "typo.ts",
    ]
    .into_iter()
    .for_each(check);
}

#[test]
fn other_languages_go_to_ctags() {
    check("cart.proto");
}

#[test]
fn invalid_utf8_moves_no_line() {
    for name in ["a.c", "a.java"] {
        let parsed = parse(
            name,
            b"// caf\xe9\r\xff\nclass A {\n  char *s = \"\xe9\";\n};\n",
        );
        assert_eq!(describe(&parsed, 4), "class A [1, 2, 2, 2, 4]\n\n1-4 A\n");
    }
}
