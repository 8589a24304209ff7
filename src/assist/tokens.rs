//! Splitting a pattern that may not be a valid regex into the pieces that a repair works on.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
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
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

/// Tried in order. The text `||`, and a bar with a space on each side, are code and not alternation.
const RULES: [(&str, Kind); 17] = [
    (r"(?:\\\|){2,}| \\\| ", Kind::Plain),
    (r"\|{2,}", Kind::Stray),
    (r"\\?\|", Kind::Bar),
    (r"\.|\\[wWdDsS]|\\[pP](?:\{[^}]+\}|[A-Z])", Kind::Set),
    (
        r"\[(?:\^[^\]]+|\[:[a-z]+:\][^\]]*|[^\]]*(?:\\.|[0-9a-zA-Z]-[0-9a-zA-Z])[^\]]*|[a-z][A-Z]|[A-Z][a-z]|[-_ .'\x22]{2,})\]",
        Kind::Set,
    ),
    (r"\[[^\[\]|]+\]", Kind::Brackets),
    (r"\\[bB<>Az]|\(\?[a-zA-Z-]+\)", Kind::Assertion),
    (r"[\^$]", Kind::Anchor),
    (r"(?:\\\+){2,}", Kind::Plain),
    (r"\\[+?]|\\\{[0-9]+,?[0-9]*\\\}", Kind::EscapedQuantifier),
    (r"(?:[*+?]|\{[0-9]+,?[0-9]*\})\??", Kind::Quantifier),
    (
        r"\(\?(?:[a-zA-Z-]*:|<?[=!]|P?<[a-zA-Z0-9_]+>)",
        Kind::SpecialOpen,
    ),
    (r"\(", Kind::Open),
    (r"\)", Kind::Close),
    (r"\\\(", Kind::EscapedOpen),
    (r"\\\)", Kind::EscapedClose),
    (
        r"\\(?:[ -/:-@\[-`{-~tnr]|x[0-9a-fA-F]{2})|[^\\\[{}]",
        Kind::Plain,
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

pub fn tokenize(mut pattern: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while !pattern.is_empty() {
        let found =
            LEXER.find(regex_automata::Input::new(pattern).anchored(regex_automata::Anchored::Yes));
        let (kind, length) = found.map_or((Kind::Stray, 1), |found| {
            (RULES[found.pattern().as_usize()].1, found.end())
        });
        let (text, rest) = pattern.split_at(length);
        tokens.push(Token { kind, text });
        pattern = rest;
    }
    tokens
}
