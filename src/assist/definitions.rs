//! The code that a model would read next: where a name is defined, and what surrounds a few matches.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use rayon::prelude::*;
use regex_automata::meta::Regex;

use super::interpretations::Interpretation;
use crate::api::Definition;
use crate::control::Control;
use crate::matches::{FileMatches, Line, Matches};
use crate::report::Surrounding;
use crate::source::symbols::{Outline, has_parser};
use crate::source::{self, Source};

const FEW_MATCHES: usize = 3;
const MAX_DEFINITIONS: usize = 5;
const MAX_PARSED_FILES: usize = 6;
const MAX_PARSED_BYTES: usize = 512 << 10;
const KEYWORDS: [&str; 23] = [
    "fn",
    "def",
    "func",
    "function",
    "class",
    "struct",
    "enum",
    "union",
    "interface",
    "trait",
    "type",
    "record",
    "module",
    "mod",
    "namespace",
    "const",
    "let",
    "var",
    "static",
    "#define",
    "macro_rules!",
    "function*",
    "delegate",
];

/// A name, perhaps after words such as `pub fn`, and perhaps before `(` or a word such as `struct`.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let lead = r"(?:\^|\\b)*(?:(?:pub|export|async|public|default) )*(?:#?[a-z_!]+(?: |\\s[+*]|\.\*)(?:\\\(.*\\\) )?)?(?:\\b)?";
    let tail = r"(?:\\b|\\s[+*]|\\\(|\\\)|\\\{| struct| interface| |\$)*";
    Regex::new(&format!(r"^{lead}([A-Za-z_][0-9A-Za-z_]*){tail}$")).expect("the pattern is valid")
});

pub fn surroundings(matches: &Matches, control: &Control) -> Vec<Surrounding> {
    if matches.total > FEW_MATCHES {
        return Vec::new();
    }
    let in_file = |file: &FileMatches| {
        let outline = outline(file, control);
        let around = |(index, line): (usize, &Line)| {
            let symbol = outline.as_ref()?.parsed()?.enclosing(line.number)?.clone();
            Some(Surrounding {
                index,
                symbol,
                is_shown: false,
            })
        };
        (file.first_index..)
            .zip(&file.lines[..file.kept])
            .filter_map(around)
            .collect::<Vec<_>>()
    };
    matches.files.par_iter().flat_map_iter(in_file).collect()
}

pub fn definitions<'a>(
    reading: &Interpretation,
    matches: &'a Matches,
    control: &Control,
) -> Vec<Definition> {
    let Some(name) = name_in(&reading.source) else {
        return Vec::new();
    };
    let is_name = |other: &str| {
        other == name || (reading.pattern.ignores_case && other.eq_ignore_ascii_case(name))
    };
    let promise = |file: &'a FileMatches| {
        let strength = file
            .lines
            .iter()
            .map(|line| definition_strength(&line.text, name))
            .max()?;
        (strength > 0 && has_parser(file.path.as_ref()))
            .then(|| (is_test(&file.path), std::cmp::Reverse(strength), file))
    };
    let mut promising: Vec<_> = matches.files.par_iter().filter_map(promise).collect();
    promising.sort_by_key(|&(is_test, strength, _)| (is_test, strength));
    promising.truncate(MAX_PARSED_FILES);

    let confirm = |&(_, _, file): &(_, _, &FileMatches)| {
        let outline = outline(file, control);
        let symbols = outline
            .as_ref()
            .and_then(|outline| outline.parsed())
            .map_or(&[][..], |parsed| &parsed.symbols);
        let named = symbols
            .iter()
            .filter(|symbol| symbol.is_definition && is_name(&symbol.name));
        let found = named.filter_map(|symbol| {
            let place = file
                .lines
                .binary_search_by_key(&symbol.name_line, |line| line.number)
                .ok()?;
            Some(Definition {
                index: file.first_index + place,
                path: file.path.clone(),
                symbol: symbol.into(),
            })
        });
        found.take(MAX_DEFINITIONS).collect::<Vec<_>>()
    };
    let mut definitions: Vec<_> = promising.par_iter().flat_map_iter(confirm).collect();
    definitions
        .sort_by_key(|definition| (is_test(&definition.path), definition.symbol.name != name));
    definitions.truncate(MAX_DEFINITIONS);
    definitions
}

fn name_in(pattern: &str) -> Option<&str> {
    if pattern.bytes().all(is_word_byte) {
        return Some(pattern);
    }
    let mut captures = NAMED.create_captures();
    NAMED.captures(pattern, &mut captures);
    captures.get_group(1).map(|span| &pattern[span.range()])
}

fn outline(file: &FileMatches, control: &Control) -> Option<Arc<Outline>> {
    let is_small = || {
        file.real
            .metadata()
            .is_ok_and(|metadata| metadata.len() <= MAX_PARSED_BYTES as u64)
    };
    if !has_parser(file.path.as_ref()) || !is_small() {
        return None;
    }
    let source = Source::of_matches(file, &[], control).ok()?;
    source::outline(file.path.as_ref(), source.text()?, control).ok()
}

/// A cheap guess, from 0 to 3, at whether a line defines `name`. It only chooses which files to parse.
fn definition_strength(line: &[u8], name: &str) -> u8 {
    let is_name = |word: &&[u8]| word.eq_ignore_ascii_case(name.as_bytes());
    let Some(word) = line.split(|&byte| !is_word_byte(byte)).find(is_name) else {
        return 0;
    };
    let start = word.as_ptr().addr() - line.as_ptr().addr();
    let (before, after) = (
        line[..start].trim_ascii(),
        line[start + word.len()..].trim_ascii(),
    );
    let last_word = before
        .rsplit(u8::is_ascii_whitespace)
        .next()
        .unwrap_or_default();
    let is_margin = !line[0].is_ascii_whitespace();
    let has_only_types = before.find_byteset(b"=(.,!\"/+-|").is_none()
        && !matches!(last_word, b"return" | b"new" | b"await" | b"else");

    let strength = if matches!(last_word, b"struct" | b"enum" | b"union") {
        // In C these words stand before every use of the type, too.
        let opens_body = after.first().is_none_or(|next| b"{<(:".contains(next));
        if has_only_types && opens_body { 2 } else { 0 }
    } else if KEYWORDS
        .iter()
        .any(|keyword| last_word == keyword.as_bytes())
        || (before.starts_with(b"func (") && before.ends_with(b")"))
    {
        let may_be_local =
            !is_margin && matches!(last_word, b"let" | b"var" | b"const" | b"static");
        if may_be_local { 1 } else { 2 }
    } else if before.ends_with(b"def self.")
        || (is_margin && (before == b"}" || before.starts_with(b"typedef ")) && after == b";")
    {
        2
    } else {
        let opens_body = matches!(after.first(), Some(b'(' | b'<')) && !after.ends_with(b";");
        let is_declared = is_margin || !before.is_empty() || after.ends_with(b"{");
        let is_bound = after.starts_with(b"= ") && (is_margin || after.contains_str("=>"));
        match has_only_types && ((opens_body && is_declared) || is_bound) {
            true if is_margin => 2,
            true => 1,
            false => 0,
        }
    };
    if strength == 2 && word == name.as_bytes() {
        3
    } else {
        strength
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_test(path: &str) -> bool {
    const WORDS: [&str; 9] = [
        "test",
        "tests",
        "spec",
        "specs",
        "testdata",
        "testing",
        "selftests",
        "fixtures",
        "mocks",
    ];
    path.split(['/', '.', '_', '-']).any(|word| {
        WORDS.iter().any(|test| word.eq_ignore_ascii_case(test))
            || word.ends_with("Test")
            || word.ends_with("Tests")
    })
}
