//! Truncated and half-edited copies of every language, which must give a sound outline or none.

use std::path::Path;
use std::time::{Duration, Instant};

use super::super::outline;
use super::inferred::infer;
use super::limits::assert_well_formed;
use super::{DOCUMENTS, SOUND, fixture, sample};
use crate::control::Control;

fn check(path: &Path, text: &[u8]) {
    if let Some(parsed) = outline(path, text, &Control::default()).unwrap().parsed() {
        assert_well_formed(parsed, text);
    }
    assert_well_formed(&infer(text), text);
}

#[test]
fn every_prefix_and_suffix_of_a_fixture_is_safe() {
    for name in SOUND.into_iter().chain(DOCUMENTS) {
        let text = std::fs::read(fixture(name)).unwrap();
        for cut in 0..text.len() {
            check(Path::new(name), &text[..cut]);
            check(Path::new(name), &text[cut..]);
        }
    }
}

#[test]
fn what_a_scanner_mishandles_never_reaches_it() {
    for (name, text) in [
        ("a.kt", "class A {\n  val a = 1\n  @B".to_owned()),
        ("a.kt", "val a: Int\n@B(c d".to_owned()),
        ("a.kt", "class A\n@B".to_owned()),
        ("a.sh", "echo {\u{10FFFF}..1} {1..\u{10FFFF}}\n".to_owned()),
        ("a.sh", "cat <<A ".repeat(300)),
        ("a.sh", format!("cat <<{}\n", "A".repeat(2000))),
        ("a.tf", format!("a = {}", "\"${".repeat(300))),
        ("a.toml", format!("a = {}", "[".repeat(100_000))),
        ("a.yml", "- ".repeat(100_000)),
        ("a.json", "{\"a\":".repeat(100_000)),
        ("a.md", ">".repeat(100_000)),
        (
            "a.ipynb",
            format!(
                "{{\"cells\":[],\"metadata\":{}{}}}",
                "[".repeat(100_000),
                "]".repeat(100_000)
            ),
        ),
    ] {
        check(Path::new(name), text.as_bytes());
    }
}

#[test]
#[ignore = "needs SYMBOL_SAMPLE, a file that lists source files"]
fn damaged_copies_of_real_files_are_safe() {
    let mut slowest = Duration::ZERO;
    for (path, text) in sample() {
        let offset =
            |seed| xxhash_rust::xxh3::xxh3_64_with_seed(&text, seed) as usize % (text.len() + 1);
        let (head, tail) = text.split_at(offset(0));
        let mut copies = vec![head.to_vec(), [head, &text[offset(1)..]].concat()];
        copies.push([head, &[b"\"'`{(["[offset(2) % 6]], tail].concat());
        for copy in copies {
            let started = Instant::now();
            check(&path, &copy);
            if started.elapsed() > slowest {
                slowest = started.elapsed();
                println!("{}: {slowest:?}", path.display());
            }
        }
    }
}
