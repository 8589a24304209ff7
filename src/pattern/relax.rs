//! Simpler expressions that match wherever a pattern does, for the cache and the fast pass.

use fancy_regex::{Expr, LookAround};
use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Dot, Hir, HirKind, Repetition};

/// Lets a class that has any non-ASCII character match every one, which compiles far smaller.
/// It also matches most letters of legacy encodings, so that the fast pass proposes their lines.
/// On ASCII text the result matches exactly as `hir` does.
pub fn widen(hir: &Hir) -> Hir {
    rewrite(hir, &|part| match part.kind() {
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => {
            let ascii = class.iter().filter(|range| range.start().is_ascii());
            let ascii = ascii.map(|range| (range.start() as u8, range.end().min('\x7F') as u8));
            let continuation = repeat(bytes([(0x80, 0xBF)]), 0, None);
            Some(Hir::concat(vec![
                bytes(ascii.chain([(0xC0, 0xFF)])),
                continuation,
            ]))
        }
        _ => None,
    })
}

/// Replaces the leaves for which `replacement` gives something, and drops capture groups.
pub fn rewrite(hir: &Hir, replacement: &impl Fn(&Hir) -> Option<Hir>) -> Hir {
    let rewrite = |part| rewrite(part, replacement);
    match hir.kind() {
        HirKind::Repetition(repetition) => Hir::repetition(Repetition {
            sub: Box::new(rewrite(&repetition.sub)),
            ..*repetition
        }),
        HirKind::Capture(capture) => rewrite(&capture.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(rewrite).collect()),
        HirKind::Alternation(branches) => Hir::alternation(branches.iter().map(rewrite).collect()),
        _ => replacement(hir).unwrap_or_else(|| hir.clone()),
    }
}

pub fn bytes(ranges: impl IntoIterator<Item = (u8, u8)>) -> Hir {
    let ranges = ranges
        .into_iter()
        .map(|(start, end)| ClassBytesRange::new(start, end));
    Hir::class(Class::Bytes(ClassBytes::new(ranges)))
}

/// Regular expressions for a pattern with lookaround or backreferences.
pub fn required(pattern: &Expr) -> Vec<Hir> {
    let mut looked_for = Vec::new();
    let Some(matched) = relax(pattern, &mut looked_for) else {
        return Vec::new();
    };
    looked_for.insert(0, matched);
    looked_for
}

/// Adds to `looked_for` the positive lookarounds that every match must pass.
/// `None` for control flow that makes even the surrounding text optional.
fn relax(expr: &Expr, looked_for: &mut Vec<Hir>) -> Option<Hir> {
    let optional = |expr| relax(expr, &mut Vec::new());
    Some(match expr {
        Expr::Empty | Expr::Assertion(_) | Expr::KeepOut | Expr::ContinueFromPreviousMatchEnd => {
            Hir::empty()
        }
        Expr::LookAround(_, LookAround::LookAheadNeg | LookAround::LookBehindNeg) => Hir::empty(),
        Expr::LookAround(inner, _) => {
            let inner = relax(inner, looked_for)?;
            looked_for.push(inner);
            Hir::empty()
        }
        Expr::Any { .. } | Expr::Literal { .. } | Expr::Delegate { .. } => {
            let mut source = String::new();
            expr.to_str(&mut source, 0);
            regex_syntax::ParserBuilder::new()
                .utf8(false)
                .build()
                .parse(&source)
                .ok()?
        }
        Expr::Concat(parts) => Hir::concat(
            parts
                .iter()
                .map(|part| relax(part, looked_for))
                .collect::<Option<_>>()?,
        ),
        Expr::Alt(branches) => {
            Hir::alternation(branches.iter().map(optional).collect::<Option<_>>()?)
        }
        Expr::Group(inner) => relax(inner, looked_for)?,
        Expr::AtomicGroup(inner) => relax(inner, looked_for)?,
        Expr::Repeat { child, lo, hi, .. } => {
            let child = if *lo == 0 {
                optional(child)
            } else {
                relax(child, looked_for)
            }?;
            repeat(child, u32::try_from(*lo).ok()?, u32::try_from(*hi).ok())
        }
        Expr::Backref { .. } => repeat(Hir::dot(Dot::AnyByte), 0, None),
        _ => return None,
    })
}

pub fn repeat(sub: Hir, min: u32, max: Option<u32>) -> Hir {
    Hir::repetition(Repetition {
        min,
        max,
        greedy: true,
        sub: Box::new(sub),
    })
}
