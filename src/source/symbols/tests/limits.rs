//! Damaged and extreme input.

use std::fs;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::super::{Outline, outline};
use super::{SOUND, fixture, parse};
use crate::control::Control;
use crate::error::Code;

const C_TOKENS: &str = "{|}|(|)|()|;|<|>|[|=|:|::|,|*|~|\n|\n\n|\\\n|\"|/*|a|int|MACRO|operator|struct|enum|typedef|using|\
    template|namespace|extern|public|#define|#if 0\n|#else\n|#endif\n";

fn assert_in_order(name: &str, text: &[u8]) {
    let line_count = text.split(|&byte| byte == b'\n').count();
    for symbol in parse(name, text).symbols {
        let lines = [
            1,
            symbol.doc_line,
            symbol.start_line,
            symbol.name_line,
            symbol.end_line,
            line_count,
        ];
        assert!(lines.is_sorted(), "{symbol:?}");
        assert!(
            (symbol.start_line..=symbol.end_line).contains(&symbol.signature_end_line),
            "{symbol:?}"
        );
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

    #[test]
    fn any_sequence_of_c_tokens_gives_well_formed_symbols(tokens in vec(select(C_TOKENS.split('|').collect::<Vec<_>>()), 0..24)) {
        assert_in_order("a.cc", tokens.join(" ").as_bytes());
    }
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let depth = 3000;
    for (name, opener) in [
        ("a.js", "function f() {\n"),
        ("a.rs", "mod m {\n"),
        ("a.cc", "struct s {\n"),
    ] {
        let text = opener.repeat(depth) + &"};\n".repeat(depth);
        assert_eq!(
            parse(name, text.as_bytes()).symbols.last().unwrap().depth,
            depth - 1,
            "{name}"
        );
    }
    let macros = "m! { fn f() {} ".repeat(depth) + &"}".repeat(depth);
    assert_eq!(parse("a.rs", macros.as_bytes()).symbols.len(), 3);
}

#[test]
fn text_beyond_a_limit_is_a_parse_error() {
    let deep_python = (0..1500)
        .map(|depth| " ".repeat(depth) + "if f\"{a}\":\n")
        .collect();
    let cases = [
        ("too_many_steps.js", "a;".repeat(5 << 19)),
        ("open_angles.java", "a<".repeat(30_000)),
        ("open_brackets.cs", "a(".repeat(30_000)),
        ("deep.py", deep_python),
        ("deep.rb", "\"#{".repeat(203) + "<<A"),
    ];
    for (name, text) in cases {
        let outline = outline(Path::new(name), text.as_bytes(), &Control::default()).unwrap();
        assert!(matches!(outline, Outline::ParseError), "{name}");
    }
}

#[test]
fn heredocs_that_overrun_the_ruby_scanner_do_not_end_the_process() {
    for heredocs in [
        format!("<<{}", "A".repeat(256)),
        format!("<<'{}'", "A ".repeat(150)),
        "<<AAAAAAA,".repeat(400),
    ] {
        let text = format!("def first\nend\n\nputs({heredocs})\n");
        assert_eq!(parse("a.rb", text.as_bytes()).symbols[0].name, "first");
    }
}

#[test]
fn a_long_table_of_shifts_is_not_taken_for_nesting() {
    let text = format!("package a\nconst (\n{})\n", "A = 1 << 2\n".repeat(5000));
    assert_eq!(parse("a.go", text.as_bytes()).symbols.len(), 5000);
}

#[test]
fn an_aborted_call_fails() {
    let control = Control::default();
    control.fail(Code::Aborted.because("stop"));
    for name in ["a.rs", "a.c", "a.md"] {
        assert_eq!(
            outline(Path::new(name), b"text", &control)
                .unwrap_err()
                .code,
            Code::Aborted
        );
    }
}
