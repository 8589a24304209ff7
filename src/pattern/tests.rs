//! Seeded properties: nothing that speeds a search up may lose a line that the plain regex matches.
//! `PROPTEST_CASES` makes a long run.

use std::ops::ControlFlow;
use std::sync::Arc;

use bstr::ByteSlice;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use regex_automata::meta::Regex;

use super::automaton::Automaton;
use super::syntax::{self, Syntax};
use super::{Case, Flags, Pattern};
use crate::budget::Budget;
use crate::control::Control;
use crate::signature::{Block, Store};

const PIECES: [&[u8]; 22] = [
    b"ask",
    b"ASK",
    b"k",
    b"s",
    b"ab",
    b"abab",
    b"7",
    b"42",
    b"_",
    b" ",
    b".",
    b"\n",
    b"\n",
    b"\r\n",
    b"\r",
    b"\xE9",
    b"\x80",
    "\u{212A}".as_bytes(),
    "ſ".as_bytes(),
    "é".as_bytes(),
    "٣".as_bytes(),
    "😀".as_bytes(),
];
const ATOMS: [&str; 30] = [
    "ask",
    "ASK",
    "k",
    "s",
    "ab",
    "bab",
    "42",
    "é",
    "😀",
    " ",
    "_",
    r"\.",
    ".",
    r"\w",
    r"\W",
    r"\d",
    r"\s",
    r"\S",
    "[a-c]",
    "[^a]",
    "[ké]",
    r"\b",
    r"\B",
    "^",
    "$",
    r"\r",
    r"(?-u:\xE9)",
    r"(?-u:\w)",
    r"[^\x00-\x7F]",
    r"(?-u:[\x80-\xFF])",
];

fn texts() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(select(&PIECES[..]), 0..300).prop_map(|pieces| pieces.concat())
}

fn patterns() -> impl Strategy<Value = String> {
    select(&ATOMS[..]).prop_map(str::to_owned).prop_recursive(3, 12, 4, |inner| {
        let repeats = select(&["*", "+", "?", "{2}", "{1,3}", "{5}", "*?"][..]);
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.concat()),
            1 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| format!("({})", parts.join("|"))),
            1 => (inner, repeats).prop_map(|(part, repeat)| format!("(?:{part}){repeat}")),
        ]
    })
}

fn flags() -> impl Strategy<Value = Flags> {
    (
        select(&[Case::Sensitive, Case::Ignored][..]),
        prop::bool::weighted(0.1),
    )
        .prop_map(|(case, word)| Flags {
            case,
            word,
            ..Flags::default()
        })
}

fn check(source: &str, flags: Flags, text: &[u8]) -> Result<(), TestCaseError> {
    let pattern = Pattern::compile(source, flags).unwrap();
    let Syntax::Regular(hir) = syntax::parse(source, flags).unwrap().syntax else {
        unreachable!()
    };
    let plain = Regex::builder()
        .configure(Regex::config().utf8_empty(false))
        .build_from_hir(&hir)
        .unwrap();

    let mut proposed = Vec::new();
    pattern.candidate_lines(text, |line| {
        proposed.push(line);
        ControlFlow::Continue(())
    });
    prop_assert!(proposed.is_sorted_by(|earlier, later| earlier.end <= later.start));
    let accepted = Automaton::new(&hir).map(|automaton| automaton.line_ends(text));

    let budget = Arc::<Budget>::default();
    budget.set_cap(usize::MAX / 2);
    let (store, mut blocks) = (Store::new(budget), Vec::<Block>::new());
    // One small block for each line: a missing gram shows, and long texts fill a slab.
    text.lines_with_terminator()
        .for_each(|line| _ = store.sign(line, true, &mut blocks));
    let sieve = store.sieve(&pattern.plan);

    let mut end = 0;
    for (line, block) in text.lines_with_terminator().zip(&blocks) {
        end += line.len();
        let haystack = pattern.haystack(line);
        let expected: Vec<_> = plain
            .find_iter(haystack)
            .map(|found| found.range())
            .collect();
        let mut found = Vec::new();
        let note = |range| {
            found.push(range);
            ControlFlow::Continue(())
        };
        pattern
            .engine
            .occurrences(haystack, &Control::default(), note)
            .unwrap();
        prop_assert_eq!(&found, &expected, "engine, on {:?}", line.as_bstr());
        if !expected.is_empty() {
            let line_text = line.as_bstr();
            prop_assert!(
                proposed.contains(&(end - line.len()..end)),
                "fast pass, on {line_text:?}"
            );
            prop_assert!(
                accepted
                    .as_ref()
                    .is_none_or(|ends| ends.contains(&(end - 1))),
                "DFA, on {line_text:?}"
            );
            prop_assert!(sieve.may_match(&block.signature), "plan, on {line_text:?}");
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_shortcut_loses_a_line(source in patterns(), flags in flags(), texts in prop::collection::vec(texts(), 1..4)) {
        check(&source, flags, &texts.concat())?;
    }
}

#[test]
fn a_pattern_with_more_states_than_the_table_still_matches() {
    let text: Vec<u8> = (0..3000u32)
        .flat_map(|n| format!("{:b}\n", n * 7919).into_bytes())
        .collect();
    check("1[01]{9}0$", Flags::default(), &text).unwrap();
}

#[test]
fn a_pattern_too_big_for_unicode_is_refused_at_once() {
    let compile = |count| Pattern::compile(&format!(r"\w{{{count}}}"), Flags::default());
    for count in (50..2000).step_by(150) {
        if let Ok(pattern) = compile(count) {
            assert!(
                pattern
                    .engine
                    .is_match("é".repeat(count).as_bytes(), &Control::default())
                    .is_ok(),
                "{count}"
            );
        }
    }
    assert!(compile(2000).is_err());
}
