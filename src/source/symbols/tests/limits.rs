//! Damaged and extreme input.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::super::{Outline, outline};
use super::{SOUND, fixture, parse};
use crate::control::Control;
use crate::error::Code;

fn assert_in_order(name: &str, text: &[u8]) {
    let line_count = text.split(|&byte| byte == b'\n').count();
    for symbol in parse(name, text).symbols {
        let lines = [1, symbol.doc_line, symbol.start_line, symbol.name_line, symbol.end_line, line_count];
        assert!(lines.is_sorted(), "{symbol:?}");
        assert!((symbol.start_line..=symbol.end_line).contains(&symbol.signature_end_line), "{symbol:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn spliced_code_gives_well_formed_symbols(name in select(&SOUND[..]), cuts in any::<[(Index, Index); 4]>()) {
        let text = fs::read(fixture(name)).unwrap();
        let piece = |(a, b): &(Index, Index)| {
            let (a, b) = (a.index(text.len()), b.index(text.len()));
            &text[a.min(b)..a.max(b)]
        };
        assert_in_order(name, &cuts.iter().map(piece).collect::<Vec<_>>().concat());
    }
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let depth = 20_000;
    for (name, opener) in [("a.js", "function f() {\n"), ("a.rs", "mod m {\n"), ("a.cc", "struct s {\n")] {
        let text = opener.repeat(depth) + &"};\n".repeat(depth);
        assert_eq!(parse(name, text.as_bytes()).symbols.last().unwrap().depth, depth - 1, "{name}");
    }
    let macros = "m! { fn f() {} ".repeat(depth) + &"}".repeat(depth);
    assert_eq!(parse("a.rs", macros.as_bytes()).symbols.len(), 3);
}

#[test]
fn a_file_beyond_the_budget_is_a_parse_error() {
    let outline = outline(Path::new("a.js"), &b"[".repeat(5 << 20), &Control::default()).unwrap();
    assert!(matches!(outline, Outline::ParseError));
}

#[test]
fn an_aborted_call_fails() {
    let control = Control::default();
    control.fail(Code::Aborted.because("stop"));
    for name in ["a.rs", "a.c", "a.md"] {
        assert_eq!(outline(Path::new(name), b"text", &control).unwrap_err().code, Code::Aborted);
    }
}
