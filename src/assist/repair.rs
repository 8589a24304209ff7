//! Guessing the regex that a pattern meant: grep's `\|`, and code typed without escapes.

use super::tokens::{PatternToken, TokenKind, tokenize};

const MAX_PATTERN_BYTES: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Escapes only what cannot be regex syntax.
    Regex,
    /// Escapes whatever could be code, and keeps `.*`, `\w+` and their like.
    Code,
}

enum PatternNode<'a> {
    Token(PatternToken<'a>),
    Group {
        open: PatternToken<'a>,
        branches: Vec<Branch<'a>>,
    },
}

type Branch<'a> = Vec<PatternNode<'a>>;

/// Other readings of `pattern`, likeliest first. None has an empty branch or group.
pub fn repairs(pattern: &str) -> Vec<String> {
    if pattern.len() > MAX_PATTERN_BYTES {
        return Vec::new();
    }
    let tokens = tokenize(pattern);
    let mut repairs = Vec::new();
    // Brackets around a bar are usually a group, but in `open(a\|b)` they may be two pieces of code.
    for groups_hold_bars in [true, false] {
        match parse(&tokens, groups_hold_bars).as_deref() {
            None => {}
            Some([only]) => {
                repairs.extend([Style::Regex, Style::Code].map(|style| render(only, style)))
            }
            Some(branches) => {
                let mut readings: Vec<_> = branches
                    .iter()
                    .flat_map(|branch| {
                        [Style::Regex, Style::Code].map(|style| render(branch, style))
                    })
                    .collect();
                readings.dedup();
                repairs.push(readings.join("|"));
            }
        }
    }
    repairs
}

/// Whether the pattern has brackets, signs or `||` that compile, but were more likely meant as text.
pub fn looks_like_code(pattern: &str) -> bool {
    if pattern.len() > MAX_PATTERN_BYTES || !pattern.contains(['(', '[', '|', '+', '*', '?']) {
        return false;
    }
    let tokens = tokenize(pattern);
    // As in `run(x)`, `a[0]`, `i++` and `user?.name`.
    let is_code = |pair: &[PatternToken]| {
        pair[0].kind == TokenKind::Plain
            && matches!(
                pair[1].kind,
                TokenKind::Open | TokenKind::Brackets | TokenKind::Quantifier
            )
    };
    !tokens.iter().any(|token| token.kind == TokenKind::Bar)
        && (tokens.windows(2).any(is_code) || tokens.iter().any(|token| token.text == "||"))
}

/// `None` if a branch would be empty, or a mere bracket.
fn parse<'a>(tokens: &[PatternToken<'a>], groups_hold_bars: bool) -> Option<Vec<Branch<'a>>> {
    let mut branches = vec![Vec::new()];
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let group = closing(&tokens[at..]).and_then(|close| {
            let inner = parse(&tokens[at + 1..at + close], groups_hold_bars)?;
            let is_group = match token.kind {
                TokenKind::SpecialOpen => true,
                _ if inner.len() > 1 => groups_hold_bars,
                kind => kind == TokenKind::Open,
            };
            is_group.then_some((close, inner))
        });
        match (group, token.kind) {
            (Some((close, inner)), _) => {
                branches.last_mut()?.push(PatternNode::Group {
                    open: token,
                    branches: inner,
                });
                at += close;
            }
            (None, TokenKind::Bar) => branches.push(Vec::new()),
            (None, _) => branches.last_mut()?.push(PatternNode::Token(token)),
        }
        at += 1;
    }
    let is_bracket = |node: &PatternNode| {
        use TokenKind::{Close, EscapedClose, EscapedOpen, Open};
        matches!(
            node,
            PatternNode::Token(PatternToken {
                kind: Open | Close | EscapedOpen | EscapedClose,
                ..
            })
        )
    };
    let is_hollow = |branch: &Branch| {
        branch.is_empty() || (branches.len() > 1 && branch.iter().all(is_bracket))
    };
    (!branches.iter().any(is_hollow)).then_some(branches)
}

/// Where the bracket that `tokens` begins with is closed.
fn closing(tokens: &[PatternToken]) -> Option<usize> {
    const MAX_DEPTH: usize = 6;
    let (opens, close): (&[TokenKind], _) = match tokens[0].kind {
        TokenKind::Open | TokenKind::SpecialOpen => {
            (&[TokenKind::Open, TokenKind::SpecialOpen], TokenKind::Close)
        }
        TokenKind::EscapedOpen => (&[TokenKind::EscapedOpen], TokenKind::EscapedClose),
        _ => return None,
    };
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        if opens.contains(&token.kind) {
            depth += 1;
        } else if token.kind == close {
            depth -= 1;
        }
        depth == 0 || depth > MAX_DEPTH
    });
    end.filter(|_| depth == 0)
}

fn render(branch: &[PatternNode], style: Style) -> String {
    let mut out = String::new();
    // Whether what was just written can be repeated, and whether it is clearly meant as regex.
    let (mut is_atom, mut is_regex) = (false, false);
    for (place, node) in branch.iter().enumerate() {
        let is_repeated = matches!(
            branch.get(place + 1),
            Some(PatternNode::Token(PatternToken {
                kind: TokenKind::Quantifier,
                ..
            }))
        );
        let (text, atom, regex) = match node {
            PatternNode::Group { open, branches } => {
                let inner = branches
                    .iter()
                    .map(|branch| render(branch, style))
                    .collect::<Vec<_>>()
                    .join("|");
                match open.kind {
                    TokenKind::SpecialOpen => (format!("{}{inner})", open.text), true, true),
                    _ if style == Style::Regex || branches.len() > 1 || is_repeated => {
                        (format!("({inner})"), true, true)
                    }
                    _ => (format!(r"\({inner}\)"), true, false),
                }
            }
            &PatternNode::Token(PatternToken { kind, text }) => {
                let kept = |atom, regex| (text.to_owned(), atom, regex);
                match kind {
                    // Other dialects take the hyphen in `[\w-.]` for itself.
                    TokenKind::Set => (
                        text.replace(r"\w-", r"\w\-")
                            .replace(r"\d-", r"\d\-")
                            .replace(r"\s-", r"\s\-"),
                        true,
                        true,
                    ),
                    TokenKind::Assertion => kept(false, false),
                    TokenKind::Anchor
                        if place == if text == "^" { 0 } else { branch.len() - 1 } =>
                    {
                        kept(false, false)
                    }
                    TokenKind::Brackets if style == Style::Regex || is_repeated => kept(true, true),
                    TokenKind::Quantifier if is_regex || (is_atom && style == Style::Regex) => {
                        kept(false, false)
                    }
                    TokenKind::EscapedQuantifier if is_regex && style == Style::Code => {
                        (text.replace('\\', ""), false, false)
                    }
                    TokenKind::Plain
                    | TokenKind::EscapedQuantifier
                    | TokenKind::EscapedOpen
                    | TokenKind::EscapedClose => kept(true, false),
                    TokenKind::Brackets => (
                        format!(r"\[{}\]", render_text(&text[1..text.len() - 1])),
                        true,
                        false,
                    ),
                    _ => (regex_syntax::escape(text), true, false),
                }
            }
        };
        out += &text;
        (is_atom, is_regex) = (atom, regex);
    }
    out
}

/// What stands between brackets, as in `items[.*]` or `rows[i+1]`.
fn render_text(text: &str) -> String {
    render(
        &tokenize(text)
            .into_iter()
            .map(PatternNode::Token)
            .collect::<Vec<_>>(),
        Style::Code,
    )
}
