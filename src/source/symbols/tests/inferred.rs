//! Blocks that are inferred from layout.

use std::collections::BTreeMap;
use std::path::Path;

use super::super::{Outline, Parsed, TIME_LIMIT, infer_within, is_callable};
use super::{parse, sample};
use crate::control::Control;

pub fn infer(text: &[u8]) -> Parsed {
    match infer_within(text, TIME_LIMIT, &Control::default()) {
        Outline::Parsed(parsed) => parsed,
        _ => Parsed::default(),
    }
}

/// The header and the lines of the block around the line that has `HERE`.
fn around(text: &str) -> String {
    let line = text.lines().position(|line| line.contains("HERE")).unwrap() + 1;
    let blocks = infer(text.as_bytes());
    let block = blocks.enclosing_or_inferred(line).unwrap();
    assert!(!block.is_definition);
    format!("{} {}-{}", block.name, block.doc_line, block.end_line)
}

#[test]
fn the_block_is_the_function_and_not_a_statement_in_it() {
    for (text, expected) in [
        (
            "# Adds.\nsub add {\n  if ($a) {\n    HERE\n  }\n}\nnext;\n",
            "sub add 1-6",
        ),
        (
            "class A\n{\n  int f(int a,\n        int b)\n  {\n    g(a,\n      HERE);\n  }\n}\n",
            "int f(int a 3-8",
        ),
        (
            "function f(x)\n  for i in x\n    HERE\n  end\nend\nf(1)\n",
            "function f(x) 1-5",
        ),
        (
            "proc f(\n  a: int\n): int =\n  HERE\n\nproc g() =\n  1\n",
            "proc f( 1-4",
        ),
        (
            "void f() {\n  a();\nout:\n#if B\n  HERE\n#endif\n}\n",
            "void f() 1-7",
        ),
        (
            "def f():\n  s = r'''\nHERE }\n'''\n  g()\nh()\n",
            "def f() 1-5",
        ),
        ("fn f<T>()\nwhere\n  T: A,\n{\n  HERE\n}\n", "fn f<T>() 1-6"),
        (
            "void f() {\n  each(a) {\n    int g() {\n      HERE;\n    }\n  }\n}\n",
            "int g() 3-5",
        ),
        ("server {\nlisten 80;\nHERE;\n}\nother;\n", "server 1-4"),
        ("build: a.o\n\tcc HERE\n\nclean:\n\trm\n", "build: a.o 1-2"),
        ("<a>\n  <b>HERE</b>\n</a>\n<c/>\n", "<a> 1-3"),
        ("steps:\n- a: 1\n- b: HERE\nnext: 2\n", "steps 1-3"),
    ] {
        assert_eq!(around(text), expected, "{text}");
    }
}

#[test]
fn a_long_block_gives_way_to_its_parts() {
    let text = format!(
        "<all>\n{}  <b>\n    HERE\n  </b>\n</all>\n",
        "  <a/>\n".repeat(70)
    );
    assert_eq!(around(&text), "<b> 72-74");
}

#[test]
fn prose_has_no_blocks() {
    assert!(
        infer(b"It's one line (of\ntwo.\n\nAnd `another.\n")
            .inferred
            .is_empty()
    );
}

/// Counts the lines inside parsed functions, and those whose inferred block is that function.
fn count_agreement(path: &Path, text: &[u8], (lines, same): &mut (usize, usize)) {
    let (parsed, blocks) = (parse(&path.to_string_lossy(), text), infer(text));
    for function in parsed
        .symbols
        .iter()
        .filter(|symbol| is_callable(&symbol.kind))
    {
        let head = function.start_line..=function.name_line;
        // A function on one line has no block to infer.
        if function.name_line == function.end_line {
            continue;
        }
        let own_lines = (function.name_line..=function.end_line).filter(|&line| {
            parsed
                .enclosing(line)
                .is_some_and(|inner| std::ptr::eq(inner, function))
        });
        let mut missed = 0;
        for line in own_lines {
            let is_same = blocks.enclosing_or_inferred(line).is_some_and(|block| {
                head.contains(&block.start_line) && block.end_line == function.end_line
            });
            *lines += 1;
            if is_same { *same += 1 } else { missed += 1 }
        }
        if missed > 0 {
            println!("{}:{}: missed {missed}", path.display(), function.name_line);
        }
    }
}

#[test]
#[ignore = "needs SYMBOL_SAMPLE, a file that lists source files"]
fn inferred_blocks_agree_with_parsed_functions() {
    let mut by_extension = BTreeMap::new();
    for (path, text) in sample() {
        let extension = path.extension().unwrap().to_owned();
        count_agreement(&path, &text, by_extension.entry(extension).or_default());
    }
    by_extension.retain(|_, (lines, _)| *lines > 0);
    for (extension, (lines, same)) in &by_extension {
        println!(
            "{extension:?}: {:.1}% of {lines}",
            100.0 * *same as f64 / *lines as f64
        );
    }
    assert!(
        by_extension
            .values()
            .all(|(lines, same)| same * 10 >= lines * 9)
    );
}
