//! Splitting a pattern that may not be a valid regex into the pieces that a repair works on.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum TokenKind {
    /// A character, escaped or not, that stands for itself in either reading.
    Plain,
    /// `.`, `\w`, `[a-z]`: nobody types these to mean their own text.
    Set,
    /// `[0]` or `[key]`: a class, or an index.
    Brackets,
    /// `\b`, `(?i)`
    Assertion,
    Anchor,
    Quantifier,
    /// Grep's `\+`, `\?` and `\{2\}`.
    EscapedQuantifier,
    Open,
    /// `(?:`, `(?=` and their like.
    SpecialOpen,
    Close,
    EscapedOpen,
    EscapedClose,
    Bar,
    /// Special to a regex, and with no meaning here.
    Stray,
}

#[derive(Clone, Copy)]
pub struct PatternToken<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
}

/// Tried in order. The text `||`, and a bar with a space on each side, are code and not alternation.
const RULES: [(&str, TokenKind); 17] = [
    (r"(?:\\\|){2,}| \\\| ", TokenKind::Plain),
    (r"\|{2,}", TokenKind::Stray),
    (r"\\?\|", TokenKind::Bar),
    (r"\.|\\[wWdDsS]|\\[pP](?:\{[^}]+\}|[A-Z])", TokenKind::Set),
    (
        r"\[(?:\^[^\]]+|\[:[a-z]+:\][^\]]*|[^\]]*(?:\\.|[0-9a-zA-Z]-[0-9a-zA-Z])[^\]]*|[a-z][A-Z]|[A-Z][a-z]|[-_ .'\x22]{2,})\]",
        TokenKind::Set,
    ),
    (r"\[[^\[\]|]+\]", TokenKind::Brackets),
    (r"\\[bB<>Az]|\(\?[a-zA-Z-]+\)", TokenKind::Assertion),
    (r"[\^$]", TokenKind::Anchor),
    (r"(?:\\\+){2,}", TokenKind::Plain),
    (
        r"\\[+?]|\\\{[0-9]+,?[0-9]*\\\}",
        TokenKind::EscapedQuantifier,
    ),
    (r"(?:[*+?]|\{[0-9]+,?[0-9]*\})\??", TokenKind::Quantifier),
    (
        r"\(\?(?:[a-zA-Z-]*:|<?[=!]|P?<[a-zA-Z0-9_]+>)",
        TokenKind::SpecialOpen,
    ),
    (r"\(", TokenKind::Open),
    (r"\)", TokenKind::Close),
    (r"\\\(", TokenKind::EscapedOpen),
    (r"\\\)", TokenKind::EscapedClose),
    (
        r"\\(?:[ -/:-@\[-`{-~tnr]|x[0-9a-fA-F]{2})|[^\\\[{}]",
        TokenKind::Plain,
    ),
];

static LEXER: LazyLock<Regex> = LazyLock::new(|| {
    let config = Regex::config()
        .dfa(false)
        .onepass(false)
        .auto_prefilter(false);
    Regex::builder()
        .configure(config)
        .build_many(&RULES.map(|(rule, _)| rule))
        .expect("the rules are valid")
});

pub fn tokenize(mut pattern: &str) -> Vec<PatternToken<'_>> {
    let mut tokens = Vec::new();
    while !pattern.is_empty() {
        let found =
            LEXER.find(regex_automata::Input::new(pattern).anchored(regex_automata::Anchored::Yes));
        let (kind, length) = found.map_or((TokenKind::Stray, 1), |found| {
            (RULES[found.pattern().as_usize()].1, found.end())
        });
        let (text, rest) = pattern.split_at(length);
        tokens.push(PatternToken { kind, text });
        pattern = rest;
    }
    tokens
}
