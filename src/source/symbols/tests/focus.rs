//! Cutting a file down to some of its lines must not change what encloses them.

use std::path::Path;

use bstr::ByteSlice;

use super::super::{Parsed, focused};
use super::{fixture, parse, sample};

fn label(parsed: &Parsed, line: usize) -> Option<String> {
    let symbol = parsed.enclosing(line)?;
    let name = parsed.qualified_name(symbol);
    Some(format!(
        "{} {name} {:?}",
        symbol.kind,
        [symbol.doc_line, symbol.start_line, symbol.end_line]
    ))
}

/// The lines that were cut down to, and those of them whose label then differed.
fn compare(path: &Path, text: &[u8], step: usize) -> (usize, Vec<usize>) {
    let name = path.to_str().unwrap();
    let whole = parse(name, text);
    let (mut tried, mut different) = (0, Vec::new());
    for line in (1..=text.lines().count()).step_by(step) {
        let Some(part) = focused(path, text, &[line]).filter(|part| part.len() < text.len()) else {
            continue;
        };
        let part = parse(name, &part);
        if part.is_sound() && !whole.has_error_at(line) {
            tried += 1;
            different.extend((label(&part, line) != label(&whole, line)).then_some(line));
        }
    }
    (tried, different)
}

#[test]
fn each_line_of_each_fixture_keeps_its_label() {
    let mut all_tried = 0;
    for entry in fixture("").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read(&path).unwrap_or_default();
        if focused(&path, &text, &[]).is_some() {
            let (tried, different) = compare(&path, &text, 1);
            assert_eq!(different, [0; 0], "{}", path.display());
            all_tried += tried;
        }
    }
    assert!(all_tried > 300, "{all_tried}");
}

#[test]
fn only_the_first_run_and_the_wanted_ones_are_left() {
    let text = "package a;\n\nclass A {\n int a;\n\n void b() {}\n\n // }\n void c() {}\n\n void d() {}\n}\n\nclass B {}\n";
    let part = focused(Path::new("A.java"), text.as_bytes(), &[9]).unwrap();
    assert_eq!(
        part.as_bstr(),
        "package a;\n\nclass A {\n int a;\n\n\n\n // }\n void c() {}\n\n\n}\n\n\n"
    );
}

#[test]
#[ignore = "needs a sample of real files"]
fn real_files_keep_their_labels() {
    let (mut all_tried, mut all_different) = (0, 0);
    for (path, text) in sample().filter(|(path, text)| focused(path, text, &[]).is_some()) {
        let (tried, different) = compare(&path, &text, 37);
        all_tried += tried;
        all_different += different.len();
        if !different.is_empty() {
            println!("{}: {different:?}", path.display());
        }
    }
    println!("{all_different} of {all_tried} lines differ");
    assert!(all_different * 1000 < all_tried);
}

#[test]
fn a_comment_does_not_part_an_expression() {
    let text = b"fun a() {}\n\nfun f() = xs.map {\n hit\n}\n\n// why\n.filter { it }\n";
    assert_eq!(
        focused(Path::new("a.kt"), text, &[4]).unwrap().as_bstr(),
        text.as_bstr()
    );
}
