//! Parsing a pattern under its flags, with ripgrep's meaning.

use std::convert::Infallible;
use std::fmt::Display;

use fancy_regex::Expr;
use regex_syntax::ast::{self, Ast, ClassSetItem};
use regex_syntax::hir::{self, Class, Hir, HirKind, Look};

use super::relax;
use crate::error::{Code, Error, Result};

const MAX_PATTERN_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Case {
    /// Ignored if the pattern has letters and none is a capital.
    #[default]
    Smart,
    Sensitive,
    Ignored,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flags {
    pub literal: bool,
    pub word: bool,
    pub multiline: bool,
    pub case: Case,
}

pub enum Syntax {
    Regular(Hir),
    Fancy(String),
}

pub struct ParsedPattern {
    pub syntax: Syntax,
    /// Regular expressions that each match wherever the pattern does: on its line, or in its file.
    pub required: Vec<Hir>,
    pub ignores_case: bool,
    pub spans_lines: bool,
    pub sees_returns: bool,
}

pub fn parse(source: &str, flags: Flags) -> Result<ParsedPattern> {
    if source.len() > MAX_PATTERN_BYTES {
        return Err(Code::InvalidPattern
            .because("The pattern is over 32 KiB. Search for a distinctive part of it."));
    }
    let source = if flags.literal {
        &regex_syntax::escape(source)
    } else {
        source
    };
    let mut parsed = match ast::parse::ParserBuilder::new()
        .nest_limit(100)
        .build()
        .parse(source)
    {
        Ok(ast) => regular(source, &ast, flags)?,
        Err(error) => match error.kind() {
            ast::ErrorKind::UnsupportedLookAround | ast::ErrorKind::UnsupportedBackreference => {
                fancy(source, flags)?
            }
            _ if [r"\k<", r"\K", "(?>", "(?P="]
                .iter()
                .any(|syntax| source.contains(syntax)) =>
            {
                fancy(source, flags)?
            }
            cause => return Err(invalid_at(cause, source, error.span())),
        },
    };
    if !flags.multiline
        && parsed
            .required
            .iter()
            .any(|hir| has_part(hir, &|kind| spells(kind, b'\n')))
    {
        return Err(Code::InvalidPattern.because(
            "The pattern has a line break. Set multiline: true (-U) to match across lines.",
        ));
    }
    parsed.spans_lines &= flags.multiline;
    Ok(parsed)
}

fn regular(source: &str, ast: &Ast, flags: Flags) -> Result<ParsedPattern> {
    let ignores_case = flags
        .case
        .ignores(|| ast::visit(ast, Letters::default()).unwrap_or_default());
    let mut builder = hir::translate::TranslatorBuilder::new();
    let mut translator = builder
        .utf8(false)
        .multi_line(true)
        .case_insensitive(ignores_case)
        .build();
    let mut hir = translator
        .translate(source, ast)
        .map_err(|error| invalid_at(error.kind(), source, error.span()))?;
    let sees_returns = has_part(&hir, &names_return);
    if sees_returns {
        let end = |part: &Hir| {
            (part.kind() == &HirKind::Look(Look::EndLF)).then(|| Hir::look(Look::EndCRLF))
        };
        hir = relax::rewrite(&hir, &end);
    }
    if flags.word {
        hir = Hir::concat(vec![
            Hir::look(Look::WordStartHalfUnicode),
            hir,
            Hir::look(Look::WordEndHalfUnicode),
        ]);
    }
    let spans_lines = hir.properties().look_set().contains_anchor_haystack()
        || has_part(&hir, &|kind| may_match(kind, b'\n'));
    Ok(ParsedPattern {
        required: vec![hir.clone()],
        syntax: Syntax::Regular(hir),
        ignores_case,
        spans_lines,
        sees_returns,
    })
}

fn fancy(source: &str, flags: Flags) -> Result<ParsedPattern> {
    let plain = Expr::parse_tree(source).map_err(invalid)?.expr;
    let moves_start = |part: &Expr| matches!(part, Expr::KeepOut);
    if plain.has_descendant_or_self(|part| matches!(part, Expr::LookAround(inner, _) if inner.has_descendant_or_self(moves_start))) {
        return Err(invalid(r"\K cannot stand inside a lookaround"));
    }
    let has_literal = |test: fn(char) -> bool| {
        plain.has_descendant_or_self(
            |part| matches!(part, Expr::Literal { val, .. } if val.contains(test)),
        )
    };
    let has_class_capital = || {
        plain.has_descendant_or_self(|part| {
            let Expr::Delegate { inner, .. } = part else {
                return false;
            };
            let letters = ast::parse::Parser::new()
                .parse(inner)
                .map(|ast| ast::visit(&ast, Letters::default()));
            matches!(
                letters,
                Ok(Ok(Letters {
                    has_capital: true,
                    ..
                }))
            )
        })
    };
    let ignores_case = flags.case.ignores(|| Letters {
        has_any: has_literal(|_| true),
        has_capital: has_literal(char::is_uppercase) || has_class_capital(),
    });
    let sees_returns = has_literal(|letter| letter == '\r');
    let switches = if ignores_case { "mi" } else { "m" };
    let source = match flags.word {
        // The line break ends a comment that `(?x)` may have left open, and is itself ignored.
        true => format!("(?{switches})(?<!\\w)(?:{source}(?x)\n)(?!\\w)"),
        false => format!("(?{switches}){source}"),
    };
    let required = relax::required(&Expr::parse_tree(&source).map_err(invalid)?.expr);
    Ok(ParsedPattern {
        syntax: Syntax::Fancy(source),
        required,
        ignores_case,
        spans_lines: true,
        sees_returns,
    })
}

impl Case {
    fn ignores(self, letters: impl FnOnce() -> Letters) -> bool {
        match self {
            Self::Smart => matches!(
                letters(),
                Letters {
                    has_any: true,
                    has_capital: false
                }
            ),
            forced => forced == Self::Ignored,
        }
    }
}

/// The characters that a pattern spells out, as opposed to those in escapes such as `\W`.
#[derive(Default)]
struct Letters {
    has_any: bool,
    has_capital: bool,
}

impl Letters {
    fn note(&mut self, literal: &ast::Literal) {
        self.has_any = true;
        self.has_capital |= literal.c.is_uppercase();
    }
}

impl ast::Visitor for Letters {
    type Output = Self;
    type Err = Infallible;

    fn finish(self) -> std::result::Result<Self, Infallible> {
        Ok(self)
    }

    fn visit_pre(&mut self, ast: &Ast) -> std::result::Result<(), Infallible> {
        if let Ast::Literal(literal) = ast {
            self.note(literal);
        }
        Ok(())
    }

    fn visit_class_set_item_pre(
        &mut self,
        item: &ClassSetItem,
    ) -> std::result::Result<(), Infallible> {
        match item {
            ClassSetItem::Literal(literal) => self.note(literal),
            ClassSetItem::Range(range) => [&range.start, &range.end]
                .into_iter()
                .for_each(|end| self.note(end)),
            _ => {}
        }
        Ok(())
    }
}

pub fn has_part(hir: &Hir, test: &impl Fn(&HirKind) -> bool) -> bool {
    test(hir.kind()) || hir.kind().subs().iter().any(|part| has_part(part, test))
}

fn spells(kind: &HirKind, byte: u8) -> bool {
    matches!(kind, HirKind::Literal(literal) if literal.0.contains(&byte))
}

fn may_match(kind: &HirKind, byte: u8) -> bool {
    match kind {
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&char::from(byte))),
        HirKind::Class(Class::Bytes(class)) => class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&byte)),
        _ => spells(kind, byte),
    }
}

/// A class such as `\s` or `[^a]` has CR only in passing, along with the form feed beside it.
fn names_return(kind: &HirKind) -> bool {
    spells(kind, b'\r') || (may_match(kind, b'\r') && !may_match(kind, b'\x0C'))
}

fn invalid_at(cause: impl Display, source: &str, span: &ast::Span) -> Error {
    let (before, rest) = source.split_at(span.start.offset);
    let culprit: String = rest.chars().take(20).collect();
    invalid(format_args!(
        "{cause} at character {} (`{culprit}`)",
        before.chars().count() + 1
    ))
}

pub fn invalid(cause: impl Display) -> Error {
    Code::InvalidPattern.because(format!(
        "Invalid regex: {cause}. Escape special characters with \\, or search it as literal text."
    ))
}
