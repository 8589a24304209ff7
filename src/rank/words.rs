//! The names in a line or a pattern, and the words in a name.

use std::ops::Range;

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Where the identifiers of `text` are.
pub fn names(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|&byte| is_name_byte(byte))?;
        end = start
            + text[start..]
                .iter()
                .take_while(|&&byte| is_name_byte(byte))
                .count();
        Some(start..end)
    })
}

/// The identifier that holds byte `at`, or as much of it as is within 200 bytes.
pub fn name_around(text: &[u8], at: usize) -> Range<usize> {
    const REACH: usize = 200;
    let is_in_name = |byte: &&u8| is_name_byte(**byte);
    let before = text[..at]
        .iter()
        .rev()
        .take(REACH)
        .take_while(is_in_name)
        .count();
    at - before..at + text[at..].iter().take(REACH).take_while(is_in_name).count()
}

/// Whether the letter at `at` is the first of a word, as in `get_name`, `getName` and `HTTPName`.
pub fn starts_word(text: &[u8], at: usize) -> bool {
    at == 0 || !text[at - 1].is_ascii_alphabetic() || is_hump(text, at)
}

fn is_hump(text: &[u8], at: usize) -> bool {
    let ends_acronym = || text.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    text[at].is_ascii_uppercase() && (!text[at - 1].is_ascii_uppercase() || ends_acronym())
}

/// The identifiers that a regex spells out. The letter of an escape such as `\b` is not part of one.
pub fn names_in_pattern(pattern: &str) -> impl Iterator<Item = &str> {
    let without_escape = |name: Range<usize>| {
        let is_escaped =
            pattern[..name.start].ends_with('\\') && pattern.as_bytes()[name.start].is_ascii();
        &pattern[if is_escaped {
            name.start + 1
        } else {
            name.start
        }..name.end]
    };
    names(pattern.as_bytes())
        .map(without_escape)
        .filter(|name| !name.is_empty())
}

/// The words of `parseHTTPHeader_v2` are `parse`, `HTTP`, `Header` and `v2`.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .flat_map(|mut rest| {
            std::iter::from_fn(move || {
                let bytes = rest.as_bytes();
                let next_word = (1..bytes.len()).find(|&at| is_hump(bytes, at));
                let (word, later) = rest.split_at(next_word.unwrap_or(bytes.len()));
                rest = later;
                (!word.is_empty()).then_some(word)
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_at_case_and_punctuation() {
        let words: Vec<_> = split("parseHTTPHeader_v2, getÜber").collect();
        assert_eq!(words, ["parse", "HTTP", "Header", "v2", "getÜber"]);
    }

    #[test]
    fn an_escape_is_no_part_of_a_name() {
        let names: Vec<_> = names_in_pattern(r"class\s+Map\b|\bget_all\(").collect();
        assert_eq!(names, ["class", "Map", "get_all"]);
    }
}
