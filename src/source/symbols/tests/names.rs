//! Signatures, owners and qualified names.

use super::parse;

/// Each symbol as `qualified name | signature`.
fn described(name: &str, text: &str) -> Vec<String> {
    let parsed = parse(name, text.as_bytes());
    let describe = |symbol| format!("{} | {}", parsed.qualified_name(symbol), symbol.signature);
    parsed.symbols.iter().map(describe).collect()
}

#[test]
fn nesting_gives_the_chain() {
    let python = "class Suite(Base):\n    @mark(1)\n    def test_x(\n        self,  # why\n        sign='#',\n    ) -> None:\n        def index(): pass\n";
    assert_eq!(
        described("a.py", python),
        [
            "Suite | class Suite(Base)",
            "Suite.test_x | def test_x(self, sign='#') -> None",
            "Suite.test_x > index | def index()",
        ]
    );
    assert_eq!(
        described(
            "a.rs",
            "mod m {\nimpl<T> Drop for a::Stack<T> {\n#[inline]\nfn drop(&mut self) {}\n}\n}"
        ),
        [
            "m | mod m",
            "Stack | impl<T> Drop for a::Stack<T>",
            "Stack.drop | fn drop(&mut self)",
        ]
    );
    assert_eq!(
        described("a.js", "describe('a b', () => {\n  it('c', () => {});\n});"),
        ["a b | describe('a b', () =>", "a b > c | it('c', () =>",]
    );
    assert_eq!(
        described("a.md", "# A\n\n## B\n"),
        ["A | # A", "A > B | ## B"]
    );
}

#[test]
fn the_last_symbol_has_this_name_and_signature() {
    let cases = [
        (
            "a.go",
            "package a\nfunc (f *File[T]) Close() error {\n}",
            "File.Close | func (f *File[T]) Close() error",
        ),
        (
            "a.go",
            "package a\ntype P struct{ x int }",
            "P | type P struct",
        ),
        (
            "a.cc",
            "int a::Stack<b::T>::push(int /* n */) const {}",
            "Stack.push | int a::Stack<b::T>::push(int) const",
        ),
        (
            "a.c",
            "typedef struct {\n int x;\n} point;",
            "point | typedef struct … point",
        ),
        (
            "a.c",
            "#define MAX(a, b) \\\n  (a)\n",
            "MAX | #define MAX(a, b)",
        ),
        (
            "a.js",
            "File.prototype.close = function () {};",
            "File.close | File.prototype.close = function ()",
        ),
        (
            "a.js",
            "File.prototype = { close() {} };",
            "File.close | close()",
        ),
        (
            "a.js",
            "exports.close = () => {};",
            "close | exports.close = () =>",
        ),
        (
            "a.js",
            "class A { hooks = { run() {} } }",
            "A > run | run()",
        ),
        (
            "a.ts",
            "@Tag({ a: 1 })\nexport class A<T> extends B {}",
            "A | export class A<T> extends B",
        ),
        (
            "a.ts",
            "const LIMITS: Limits = {\n  a: 1,\n};",
            "LIMITS | const LIMITS: Limits",
        ),
        ("a.rb", "class A::B < C\nend", "A.B | class A::B < C"),
        (
            "a.rb",
            "def File.open(path)\nend",
            "File.open | def File.open(path)",
        ),
        (
            "A.java",
            "class A {\n@Override\npublic @Nullable B f(@Named(\")\") int x) {}\n}",
            "A.f | public B f(int x)",
        ),
        (
            "A.java",
            "class A { R r = new R() { void run() {} }; }",
            "A > run | void run()",
        ),
        (
            "a.cs",
            "namespace N { class A {\n[Test]\nint[] F() => G();\n} }",
            "A.F | int[] F()",
        ),
        (
            "a.php",
            "<?php class A {\n#[Route('/')]\nfunction f(): void {}\n}",
            "A.f | function f(): void",
        ),
    ];
    for (name, text, expected) in cases {
        assert_eq!(described(name, text).last().unwrap(), expected);
    }
}

#[test]
fn a_long_signature_is_cut_between_characters() {
    let text = format!("def f({}): pass", "é".repeat(20_000));
    let expected = format!("def f({}…", "é".repeat(154));
    assert_eq!(
        parse("a.py", text.as_bytes()).symbols[0].signature,
        expected
    );
}

#[test]
fn a_qualifier_is_the_owner_or_anything_around_it() {
    let cases = [
        (
            "a.go",
            "package os\nfunc (f *File) Close() {}",
            ["os", "File"],
        ),
        (
            "A.java",
            "package java.util;\nclass Map { void f() {} }",
            ["util", "Map"],
        ),
        (
            "a.cs",
            "namespace Shop.Bills;\nclass A { void F() {} }",
            ["Shop", "Bills"],
        ),
        (
            "a.php",
            "<?php namespace App\\Http;\nfunction f() {}",
            ["App", "Http"],
        ),
        ("a.cc", "namespace a::b { void c::D::f() {} }", ["a", "c"]),
        (
            "a.rs",
            "mod net { impl Drop for A { fn f() {} } }",
            ["net", "Drop"],
        ),
        (
            "a.rb",
            "module Shop::Tax\n  def self.f\n  end\nend",
            ["Shop", "Tax"],
        ),
        (
            "a.js",
            "function app() { res.send = () => {}; }",
            ["app", "res"],
        ),
    ];
    for (name, text, words) in cases {
        let parsed = parse(name, text.as_bytes());
        let symbol = parsed.symbols.last().unwrap();
        for word in words {
            assert!(parsed.has_qualifier(symbol, word, false), "{text}: {word}");
            assert!(
                parsed.has_qualifier(symbol, &word.to_uppercase(), true),
                "{text}: {word}"
            );
            assert!(
                !parsed.has_qualifier(symbol, &word.to_uppercase(), false),
                "{text}: {word}"
            );
        }
        assert!(!parsed.has_qualifier(symbol, &symbol.name, true), "{text}");
    }
}
