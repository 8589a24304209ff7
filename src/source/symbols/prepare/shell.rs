//! Keeps from the shell grammar's scanner what it handles unsafely.

use bstr::ByteSlice;

use super::super::budget::ParseBudget;
use super::super::lexer::{line_length, word_length};
use super::PreparedText;

/// Turns each heredoc into a plain redirection. The scanner never forgets a heredoc that the parser
/// only tried, and loses its state once they fill 1 KiB.
pub fn mask_heredocs(prepared: &mut PreparedText, budget: &ParseBudget) -> Option<()> {
    let mut at = 0;
    while let Some(distance) = prepared.text[at..].find("<<") {
        if budget.is_spent() {
            return None;
        }
        let operator = at + distance;
        let text = &prepared.text;
        at = operator
            + text[operator..]
                .iter()
                .take_while(|&&byte| byte == b'<')
                .count();
        let body_start = at + line_length(&text[at..]);
        let body_length = heredoc_name(&text[at..body_start])
            .filter(|_| at - operator == 2)
            .and_then(|name| length_through_line(&text[body_start..], name));
        prepared.mask(operator + 1..at);
        if let Some(length) = body_length {
            prepared.mask(body_start..body_start + length);
        }
    }
    Some(())
}

/// The scanner passes code points to `isdigit`, which reads past its table for those over 255.
pub fn mask_non_ascii(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    if !prepared.text.is_ascii() {
        for byte in prepared
            .text
            .to_mut()
            .iter_mut()
            .filter(|byte| !byte.is_ascii())
        {
            *byte = b'_';
        }
    }
    Some(())
}

/// `END` in `-'END' | sort`.
fn heredoc_name(after_operator: &[u8]) -> Option<&[u8]> {
    let word = after_operator.strip_prefix(b"-").unwrap_or(after_operator);
    let name = match word.trim_ascii_start() {
        [quote @ (b'"' | b'\''), rest @ ..] => &rest[..rest.find_byte(*quote)?],
        [b'\\', rest @ ..] | rest => &rest[..word_length(rest)],
    };
    (!name.is_empty()).then_some(name)
}

/// The length of `text` up to the end of the first line that has only `content`.
fn length_through_line(text: &[u8], content: &[u8]) -> Option<usize> {
    let mut length = 0;
    for line in text.lines_with_terminator() {
        length += line.len();
        if line.trim_ascii() == content {
            return Some(length);
        }
    }
    None
}
