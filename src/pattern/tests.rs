//! Seeded properties: nothing that speeds a search up may lose a line that the plain regex matches.
//! `PROPTEST_CASES` makes a long run.

use std::ops::ControlFlow;

use bstr::ByteSlice;
use grep_matcher::{Match, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{SearcherBuilder, sinks};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::lanes::LaneDfa;
use super::{Case, Flags, Pattern};
use crate::control::Control;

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

pub fn texts() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(select(&PIECES[..]), 0..700).prop_map(|pieces| pieces.concat())
}

pub fn patterns() -> impl Strategy<Value = String> {
    select(&ATOMS[..]).prop_map(str::to_owned).prop_recursive(3, 12, 4, |inner| {
        let repeats = select(&["*", "+", "?", "{2}", "{1,3}", "{5}", "*?"][..]);
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.concat()),
            1 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| format!("({})", parts.join("|"))),
            1 => (inner, repeats).prop_map(|(part, repeat)| format!("(?:{part}){repeat}")),
        ]
    })
}

pub fn flags() -> impl Strategy<Value = Flags> {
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

/// Ripgrep's own matcher, which parses the pattern for itself.
fn oracle(source: &str, flags: Flags) -> RegexMatcher {
    let mut builder = RegexMatcherBuilder::new();
    builder
        .multi_line(true)
        .word(flags.word)
        .case_insensitive(flags.case == Case::Ignored);
    // Where a pattern names CR, `$` may match before one. Ripgrep has no such rule, so it is spelled out.
    let source = if source.contains(r"\r") {
        source.replace('$', "(?R:$)")
    } else {
        source.to_owned()
    };
    builder.build(&source).unwrap()
}

fn check(source: &str, flags: Flags, text: &[u8]) -> Result<(), TestCaseError> {
    let (pattern, oracle, control) = (
        Pattern::compile(source, flags).unwrap(),
        oracle(source, flags),
        Control::default(),
    );

    let mut proposed = Vec::new();
    let sink = sinks::Bytes(|number, _| {
        proposed.push(number);
        Ok(true)
    });
    let mut searcher = SearcherBuilder::new().bom_sniffing(false).build();
    searcher
        .search_slice(pattern.fast_pass.matcher(text), text, sink)
        .unwrap();
    let proposed_by_dfa = LaneDfa::new(&pattern.required[0]).map(|dfa| dfa.line_ends(text));

    let mut end = 0;
    for (number, line) in (1..).zip(text.lines_with_terminator()) {
        end += line.len();
        let haystack = pattern.haystack(line);
        let mut expected = Vec::new();
        let note_expected = |found: Match| {
            expected.push(found.start()..found.end());
            true
        };
        oracle.find_iter(haystack, note_expected).unwrap();
        let mut found = Vec::new();
        let note = |range| {
            found.push(range);
            ControlFlow::Continue(())
        };
        pattern
            .engine
            .occurrences(haystack, &control, note)
            .unwrap();
        prop_assert_eq!(&found, &expected, "engine, on {:?}", line.as_bstr());
        if !expected.is_empty() {
            prop_assert!(
                proposed.contains(&number),
                "fast pass, on {:?}",
                line.as_bstr()
            );
            let is_proposed = proposed_by_dfa
                .as_ref()
                .is_none_or(|ends| ends.contains(&(end - 1)));
            prop_assert!(is_proposed, "DFA, on {:?}", line.as_bstr());
        }
    }

    Ok(())
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_shortcut_loses_a_line(source in patterns(), flags in flags(), text in texts()) {
        check(&source, flags, &text)?;
    }
}

#[test]
fn a_pattern_with_more_states_than_the_table_still_matches() {
    let text: Vec<u8> = (0..7000u32)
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
