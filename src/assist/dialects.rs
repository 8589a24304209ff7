//! Patterns that are right in another spelling: another regex dialect, or another Unicode form.

use unicode_normalization::UnicodeNormalization;

use super::tokens::{PatternToken, TokenKind, tokenize};

/// The pattern in our syntax, if it uses that of Perl, JavaScript, Java or basic grep.
pub fn translated(pattern: &str) -> Option<String> {
    let (flags, body) = regex_literal(pattern).unwrap_or((String::new(), pattern));
    let mut out = flags;
    let mut rest = body;
    while let Some((before, after)) = rest.split_once('\\') {
        out += before;
        let (text, length) = escape_sequence(after);
        out += &text;
        rest = &after[length..];
    }
    out += rest;
    let out = out.replace("[[:<:]]", r"\<").replace("[[:>:]]", r"\>");
    (out != pattern).then_some(out)
}

/// `func Save` as it must be written to find a method of Go.
pub fn with_receivers(pattern: &str) -> Option<String> {
    let mut parts = pattern.split("func ");
    let mut out = parts.next()?.to_owned();
    for part in parts {
        out += if part.starts_with(char::is_alphabetic) {
            r"func \([^)]*\) "
        } else {
            "func "
        };
        out += part;
    }
    (out != pattern).then_some(out)
}

/// `/list/i`. Without a flag it is as likely to be a path.
fn regex_literal(pattern: &str) -> Option<(String, &str)> {
    let (body, flags) = pattern.strip_prefix('/')?.rsplit_once('/')?;
    let has_flags =
        flags.contains(['g', 'i', 'm']) && flags.chars().all(|flag| "gimsu".contains(flag));
    let is_one_literal = !body.is_empty() && !body.replace(r"\/", "").contains('/');
    let switches = if flags.contains('i') { "(?i)" } else { "" };
    (has_flags && is_one_literal).then(|| (switches.to_owned(), body))
}

/// What the text after a backslash stands for, and how many bytes of it that takes.
fn escape_sequence(text: &str) -> (String, usize) {
    let Some(letter) = text.chars().next() else {
        return ("\\".to_owned(), 0);
    };
    let rest = &text[letter.len_utf8()..];
    let is_count = |count: &&str| {
        count.starts_with(|digit: char| digit.is_ascii_digit())
            && count
                .chars()
                .all(|digit| digit.is_ascii_digit() || digit == ',')
    };
    match letter {
        'Q' => match rest.split_once(r"\E") {
            Some((quoted, _)) => (escape(quoted), quoted.len() + 3),
            None => (escape(rest), text.len()),
        },
        '{' => match rest
            .split_once(r"\}")
            .map(|(count, _)| count)
            .filter(is_count)
        {
            Some(count) => (format!("{{{count}}}"), count.len() + 3),
            None => (r"\{".to_owned(), 1),
        },
        'h' => (r"[\t\p{Zs}]".to_owned(), 1),
        'H' => (r"[^\t\p{Zs}]".to_owned(), 1),
        'e' => (r"\x1B".to_owned(), 1),
        'Z' => ("$".to_owned(), 1),
        'R' => (r"\n".to_owned(), 1),
        _ => (format!("\\{letter}"), letter.len_utf8()),
    }
}

/// The pattern with its accents decomposed or, if they already are, composed.
pub fn other_unicode_form(pattern: &str, is_literal: bool) -> Option<String> {
    if pattern.is_ascii() {
        return None;
    }
    let mut other: String = pattern.nfc().collect();
    if other == pattern {
        other = if is_literal {
            pattern.nfd().collect()
        } else {
            decomposed_regex(pattern)
        };
    }
    (other != pattern).then_some(other)
}

/// Classes are left alone, as a decomposed letter is several characters.
fn decomposed_regex(pattern: &str) -> String {
    let tokens = tokenize(pattern);
    let decompose = |(place, token): (usize, &PatternToken)| {
        let text: String = token.text.nfd().collect();
        let is_repeated = tokens
            .get(place + 1)
            .is_some_and(|next| next.kind == TokenKind::Quantifier);
        match token.kind {
            TokenKind::Plain if is_repeated && text != token.text => format!("(?:{text})"),
            TokenKind::Plain => text,
            _ => token.text.to_owned(),
        }
    };
    tokens.iter().enumerate().map(decompose).collect()
}

/// Escapes no more than a regex needs, since the model reads the result.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if regex_syntax::is_meta_character(letter) && !"-#&~".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
