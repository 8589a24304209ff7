//! Bodies are emptied for speed, and that must cost no symbol.

use std::path::Path;

use bstr::ByteSlice;

use super::super::budget::ParseBudget;
use super::super::languages;
use super::super::prepare::PreparedText;
use super::parse;
use crate::control::Control;

#[test]
fn a_body_without_symbols_is_not_parsed_and_keeps_its_range() {
    let files = [
        ("a.go", "package a; func f() {\n if a { work(`}`) }\n}\n"),
        ("a.rs", "fn f<'a>() {\n if a { work('}') }\n}\n"),
        (
            "A.java",
            "class A { void f() {\n if (a) { work(\"}\"); }\n}}\n",
        ),
        (
            "a.ts",
            "function f() {\n if (a) { work(/}/, `${{}}}`) }\n}\n",
        ),
        ("a.py", "def f():\n    work('''\ndef g():''')\n"),
        ("a.c", "int f(void) {\n if (a) { work('}'); }\n}\n"),
    ];
    for (name, text) in files {
        let language = languages::of(Path::new(name)).unwrap();
        let control = Control::default();
        let prepared = PreparedText::new(language, text.as_bytes(), &ParseBudget::new(&control));
        assert!(!prepared.unwrap().text.contains_str("work"), "{name}");
        let parsed = parse(name, text.as_bytes());
        let last = parsed.symbols.last().unwrap();
        assert_eq!((last.name.as_str(), last.end_line), ("f", 3), "{name}");
    }
}

#[test]
fn every_kind_of_local_symbol_is_found() {
    let languages: [(&str, &str, &[&str]); 6] = [
        (
            "a.go",
            "package a\nfunc f() { if a { BODY } }",
            &[
                "x := func() {}",
                "type x int",
                "var a interface{ b() }; type x struct{}",
            ],
        ),
        (
            "a.rs",
            "fn f() { if a { BODY } }",
            &[
                "fn x() {}",
                "struct x;",
                "enum x {}",
                "union x { a: u8 }",
                "trait x {}",
                "impl x {}",
                "mod x;",
                "type x = u8;",
                "const x: u8 = 1;",
                "static x: u8 = 1;",
                "macro_rules! x { () => {} }",
            ],
        ),
        (
            "A.java",
            "class A { void f() { if (a) { BODY } } }",
            &[
                "interface I { void x(); }",
                "record R(@A({1}) int a) { x { } }",
                "new R() { void x() {} };",
                "new R() { void x() throws E {} };",
                "new R() { static final int x = 1; };",
            ],
        ),
        (
            "a.ts",
            "function f() { if (a) { BODY } }",
            &[
                "const x = () => 1",
                "function* x() {}",
                "class x {}",
                "enum x {}",
                "type x = 1",
                "interface I { x() }",
                "type T = { x() }",
                "g({ x() {} })",
                "g({ async x<T>(): T {} })",
                "let a: { x(): void }",
            ],
        ),
        (
            "a.py",
            "def f():\n    if a:\n        BODY\n",
            &[
                "def x(): pass",
                "class x: pass",
                "x = lambda: 1",
                "type x = int",
            ],
        ),
        (
            "a.cc",
            "void f() { if (a) { g(); BODY g(); } }",
            &[
                "struct x { int a; } b = {1};",
                "enum class x { A };",
                "class C : public B { void x() {} };",
                "\n#define x 1\n",
            ],
        ),
    ];
    for (name, function, bodies) in languages {
        for body in bodies {
            let parsed = parse(name, function.replace("BODY", body).as_bytes());
            assert_eq!(parsed.symbols.last().unwrap().name, "x", "{body}");
            assert_eq!(parsed.unparsed_lines(), [], "{body}");
        }
    }
}

#[test]
fn a_call_of_type_is_no_alias() {
    assert!(parse("a.py", b"type(mock).size = 1\n").symbols.is_empty());
}
