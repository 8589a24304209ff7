//! The keys of JSON, which may have comments, trailing commas and JSON5's bare keys.

use super::super::Parsed;
use super::super::budget::ParseBudget;
use super::super::lexer::{Dialect, Lexeme, LexemeKind, Lexer};
use super::key_tree::KeyTree;

pub fn outline(text: &[u8], budget: &ParseBudget) -> Option<Parsed> {
    let mut keys = KeyTree::new(text, budget)?;
    // For each open bracket, its closer and how many keys are open around it.
    let mut brackets: Vec<(&[u8], usize)> = Vec::new();
    let mut previous: Option<Lexeme> = None;
    for lexeme in Lexer::for_code(text, Dialect::Java) {
        match (lexeme.text, previous, brackets.last()) {
            _ if lexeme.kind == LexemeKind::Comment => continue,
            (b"{", ..) => brackets.push((b"}", keys.depth())),
            (b"[", ..) => brackets.push((b"]", keys.depth())),
            (b":", Some(key), Some(&(b"}", depth))) if depth == keys.depth() => {
                let name = match key.text {
                    [b'"' | b'\'', name @ .., _] => name,
                    bare => bare,
                };
                keys.open(
                    "key",
                    name,
                    keys.lines.at_byte(key.start),
                    &text[key.start..],
                )?;
            }
            (b"," | b"}" | b"]", Some(last), Some(&(closer, depth)))
                if lexeme.text == b"," || lexeme.text == closer =>
            {
                if keys.depth() > depth {
                    keys.close_from(depth, keys.lines.at_byte(last.start));
                }
                if lexeme.text == closer {
                    brackets.pop();
                }
            }
            (b":" | b"," | b"}" | b"]", ..) => {
                let line = keys.lines.at_byte(lexeme.start);
                return Some(keys.give_up(line));
            }
            _ => {}
        }
        previous = Some(lexeme);
    }
    let last_line = keys.lines.last_line();
    Some(if brackets.is_empty() {
        keys.finish()
    } else {
        keys.give_up(last_line)
    })
}
