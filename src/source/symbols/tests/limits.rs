//! Damaged and extreme input.

use std::fs;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::super::{Outline, Parsed, outline};
use super::{SOUND, fixture, parse};
use crate::control::Control;
use crate::error::Code;

const C_TOKENS: &str = "{|}|(|)|()|;|<|>|[|=|:|::|,|*|~|\n|\n\n|\\\n|\"|/*|a|int|MACRO|operator|struct|enum|typedef|using|\
    template|namespace|extern|public|#define|#if 0\n|#else\n|#endif\n";

/// What starts or ends a comment, a literal or a body in some language.
const DELIMITERS: &str = r#"" ' ` """ \'\'\' r# @" R"( ${ / /* */ // # \ <<A <<<A A =begin <?php ?> { } ( ) [ ] < > : = @ é def class import( <<<<<<< >>>>>>>"#;

fn assert_in_order(name: &str, text: &[u8]) {
    assert_well_formed(&parse(name, text), text);
}

pub fn assert_well_formed(parsed: &Parsed, text: &[u8]) {
    let line_count = text.split(|&byte| byte == b'\n').count();
    let mut first_allowed = 1;
    for lines in parsed.unparsed_lines() {
        assert!(
            [first_allowed, *lines.start(), *lines.end(), line_count].is_sorted(),
            "{lines:?}"
        );
        first_allowed = lines.end() + 2;
    }
    for (index, symbol) in parsed.symbols.iter().chain(&parsed.inferred).enumerate() {
        assert!(
            symbol.parent.is_none_or(|parent| parent < index),
            "{symbol:?}"
        );
        assert!(!symbol.signature.contains('\n'), "{symbol:?}");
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
    fn any_sequence_of_delimiters_gives_well_formed_symbols(
        name in select(&SOUND[..]),
        pieces in vec((select(DELIMITERS.split(' ').collect::<Vec<_>>()), select(&["", " ", "\n"][..])), 0..16),
    ) {
        let text: String = pieces.into_iter().flat_map(<[&str; 2]>::from).collect();
        assert_in_order(name, text.as_bytes());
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
        ("open_tags.ts", "<a>".repeat(30_000)),
        ("closers_in_strings.cs", "a(\")\",".repeat(30_000)),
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
fn comparisons_and_quoted_brackets_are_not_taken_for_nesting() {
    let files = [
        ("a.py", "", "def f(a):\n    return a < 1\n"),
        ("a.py", "", "def f(a='('):  # [\n    \'\'\'{\n    \'\'\'\n"),
        (
            "a.rb",
            "",
            "def f(a)\n  a < 1 && a =~ /[(]/ && g(<<~A, '(') # [\n    {\n  A\nend\n",
        ),
        (
            "a.js",
            "",
            "const f = (a) => a < 1 && /[(]/.test(`[${a}(`) // {\n",
        ),
        ("a.ts", "", "const f = (a: Set<A>) => a < b && g<A>('(<')\n"),
        (
            "a.tsx",
            "",
            "const f = (a) => a < b && (<p>it's {a < 1}</p>)\n",
        ),
        (
            "a.go",
            "package a\n",
            "var f = a < 1 && g('(', `[\n`) /* { */\n",
        ),
        (
            "a.rs",
            "",
            "const f: &'static A = g(a < 1, '(', r#\"\"[\"#); /* /* */ { */\n",
        ),
        (
            "A.java",
            "",
            "class f { String a = \"\"\"\n (<\"\"\" + '['; } // {\n",
        ),
        (
            "a.cs",
            "",
            "class f { string a = @\"\\\" + @\"\"\"(\n<\"; } // {\n",
        ),
        (
            "a.php",
            "<?php\n",
            "function f() { return $a < '(' . <<<A\n[\nA; } # {\n",
        ),
        ("a.c", "", "int f(void) { return a < '('; } /* { */\n"),
    ];
    for (name, start, function) in files {
        let parsed = parse(name, (start.to_owned() + &function.repeat(4100)).as_bytes());
        assert_eq!(parsed.symbols.len(), 4100, "{function}");
        assert_eq!(parsed.unparsed_lines(), [], "{function}");
    }
}

#[test]
fn a_list_of_comparisons_parses_whether_or_not_it_is_closed() {
    let list = "a < b, ".repeat(20_000);
    let closed = parse(
        "a.ts",
        format!("const all = [{list}];\nfunction last<T>() {{}}\n").as_bytes(),
    );
    assert_eq!(closed.symbols[1].signature, "function last<T>()");
    assert_eq!(closed.unparsed_lines(), []);
    for unclosed in [list.clone(), format!("@ \"{list}\"")] {
        let parsed = parse(
            "a.ts",
            format!("function first() {{}}\n{unclosed}").as_bytes(),
        );
        assert_eq!(parsed.symbols[0].name, "first");
        assert_eq!(parsed.unparsed_lines(), [2..=2]);
    }
}

#[test]
fn wide_white_space_in_python_is_not_taken_for_nesting() {
    let text = format!("ART = \'\'\'\n{}*\n\'\'\'\n", " ".repeat(2000));
    assert_eq!(parse("a.py", text.as_bytes()).symbols[0].name, "ART");
}

/// Quadratic time would be far beyond the limit for one file.
#[test]
fn a_long_run_of_comments_parses_and_is_still_documentation() {
    const COUNT: usize = 100_000;
    let files = [
        (
            "a.py",
            "def f():\n    return 1\n",
            "# A comment.\n",
            "def g():\n    pass\n",
        ),
        (
            "a.js",
            "function f() {}\nf()\n",
            "// A comment.\n",
            "function g() {}\n",
        ),
        (
            "a.ts",
            "function f() {}\nf()\n",
            "/* A comment. */\n",
            "function g() {}\n",
        ),
        (
            "a.php",
            "<?php\nfunction f() {}\n",
            "// A comment.\n",
            "function g() {}\n",
        ),
    ];
    for (name, before, comment, after) in files {
        let parsed = parse(
            name,
            [before, &comment.repeat(COUNT), after].concat().as_bytes(),
        );
        let [first, second] = &parsed.symbols[..] else {
            panic!("{name}")
        };
        assert!(first.end_line <= 2, "{name}");
        assert_eq!(
            (second.doc_line, second.start_line),
            (3, COUNT + 3),
            "{name}"
        );
    }
}

#[test]
fn an_aborted_call_fails() {
    let control = Control::default();
    control.fail(Code::Aborted.because("stop"));
    for name in ["a.rs", "a.c", "a.md", "a.proto"] {
        assert_eq!(
            outline(Path::new(name), b"text", &control)
                .unwrap_err()
                .code,
            Code::Aborted
        );
    }
}
