//! The scripts of a Vue, Svelte or Astro component, which go to the TypeScript grammar.

use std::ops::Range;

use bstr::ByteSlice;

use super::super::budget::ParseBudget;
use super::super::languages::{TSX, TYPESCRIPT};
use super::super::lexer::{Dialect, Lexer};
use super::super::prepare::blank;
use super::super::{Parsed, parse};

pub fn outline(text: &[u8], budget: &ParseBudget) -> Option<Parsed> {
    let mut code = text.to_vec();
    blank(&mut code);
    let mut language = &TYPESCRIPT;
    let mut at = 0;
    if let Some(script) = front_matter(text) {
        at = script.end;
        code[script.clone()].copy_from_slice(&text[script]);
    }
    while let Some((tag, script)) = next_script(text, at) {
        at = script.end;
        if tag.contains_str("tsx") || tag.contains_str("jsx") {
            language = &TSX;
        }
        if !tag.contains_str("json") {
            code[script.clone()].copy_from_slice(&text[script]);
        }
    }
    // The parser would step through a blanked template one byte at a time.
    let parsed = parse::outline(language, code.trim_ascii_end(), budget)?;
    Some(Parsed {
        has_gaps: true,
        ..parsed
    })
}

/// Astro's script, between two lines of `---`.
fn front_matter(text: &[u8]) -> Option<Range<usize>> {
    let script = text.trim_ascii_start().strip_prefix(b"---")?;
    let start = text.len() - script.len();
    Some(start..start + script.find("\n---").unwrap_or(script.len()))
}

/// The attributes and the content of the next `<script>` that starts a line, outside comments.
fn next_script(text: &[u8], mut at: usize) -> Option<(&[u8], Range<usize>)> {
    let attributes = loop {
        at += text[at..].find_byte(b'<')?;
        let starts_line = || {
            let before = text[..at].trim_end_with(|space| space == ' ' || space == '\t');
            before.is_empty() || before.ends_with(b"\n")
        };
        match text[at..].strip_prefix(b"<script") {
            Some(rest @ [b'>' | b' ' | b'\t' | b'\r' | b'\n', ..]) if starts_line() => break rest,
            _ if text[at..].starts_with(b"<!--") => at += text[at..].find("-->")?,
            _ => at += 1,
        }
    };
    // An attribute's value may hold a `>`, as in `generic="T extends Map<K, V>"`.
    let tag_length = Lexer::for_code(attributes, Dialect::Rust)
        .find(|lexeme| lexeme.text == b">")?
        .start;
    let (tag, content) = (&attributes[..tag_length], &attributes[tag_length + 1..]);
    let start = text.len() - content.len();
    let length = if tag.ends_with(b"/") {
        0
    } else {
        content.find("</script").unwrap_or(content.len())
    };
    Some((tag, start..start + length))
}
