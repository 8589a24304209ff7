//! The lines that are reported for a broken file.

use std::fs;

use super::{SOUND, fixture, parse};

#[test]
fn a_sound_file_has_none() {
    for name in SOUND {
        let parsed = parse(name, &fs::read(fixture(name)).unwrap());
        assert_eq!(parsed.unparsed_lines(), [], "{name}");
    }
    let files = [
        (
            "a.ts",
            "export declare const a: import(\"b\").C<import(\"b\").D[]>;\n",
        ),
        (
            "a.go",
            "package a\nvar a = `\n<<<<<<< HEAD\n=======\n>>>>>>> b\n`\n",
        ),
        ("a.py", ""),
    ];
    for (name, text) in files {
        assert_eq!(parse(name, text.as_bytes()).unparsed_lines(), [], "{text}");
    }
}

#[test]
fn the_lines_of_a_lost_symbol_are_reported_and_no_others() {
    let cases = [
        (
            "a.js",
            "function a() {\n  if (x) {\n    return 1;\n}\n",
            1..=4,
        ),
        (
            "a.js",
            "function a() {}\n\nfunction b<T>(x: ?T): T {\n  return x;\n}\n",
            3..=5,
        ),
        (
            "a.go",
            "package a\nfunc a() {}\nconst\n\tB = 1\n\tC = 2\n)\nfunc d() {}\n",
            3..=6,
        ),
        (
            "a.c",
            "int a(void) {}\nint b void) {\n}\nint c(void) {}\n",
            2..=3,
        ),
        ("a.c", "int a(void) {}\n/* open\nint b(void) {}\n", 2..=3),
    ];
    for (name, text, lines) in cases {
        assert_eq!(
            parse(name, text.as_bytes()).unparsed_lines(),
            [lines],
            "{text}"
        );
    }
}

#[test]
fn both_sides_of_a_conflict_are_read_and_the_conflict_is_reported() {
    let languages = [
        ("a.js", "function NAME() {}"),
        ("a.py", "def NAME(): pass"),
        ("a.rb", "def NAME; end"),
        ("a.rs", "fn NAME() {}"),
        ("a.c", "int NAME(void) {}"),
    ];
    for (name, function) in languages {
        let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| function.replace("NAME", name));
        let text = format!("{a}\n<<<<<<< HEAD\n{b}\n=======\n{c}\n>>>>>>> topic/x\n{d}\n");
        let parsed = parse(name, text.as_bytes());
        let names: Vec<_> = parsed.symbols.iter().map(|symbol| &symbol.name).collect();
        assert_eq!(names, ["a", "b", "c", "d"], "{name}");
        assert_eq!(parsed.unparsed_lines(), [2..=6], "{name}");
    }
}

#[test]
fn deleting_a_closing_brace_loses_no_symbol_unreported() {
    for name in SOUND {
        let text = fs::read_to_string(fixture(name)).unwrap();
        let original = parse(name, text.as_bytes());
        let lines: Vec<&str> = text.lines().collect();
        for (index, _) in lines
            .iter()
            .enumerate()
            .filter(|(_, line)| line.trim() == "}")
        {
            let mut damaged = lines.clone();
            damaged[index] = "";
            let parsed = parse(name, damaged.join("\n").as_bytes());
            for symbol in &original.symbols {
                let line = symbol.name_line;
                let is_kept = parsed.symbols.iter().any(|kept| kept.name_line == line);
                assert!(
                    is_kept || parsed.has_error_at(line),
                    "{name}:{}: {symbol:?}",
                    index + 1
                );
            }
        }
    }
}
