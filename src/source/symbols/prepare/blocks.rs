//! Empties the blocks that cannot hold a symbol. Most of a file is such blocks, and parsing them
//! would be most of the work.
//!
//! This suits only a language in which `{}` is valid wherever braces are, and relies on the lexer's
//! rare mistakes leaving some bracket without a partner.

use std::ops::Range;

use super::super::lexer::{Lexeme, LexemeKind};
use super::PreparedText;

/// What a lexeme says about the blocks near it.
#[derive(Clone, Copy, PartialEq)]
pub enum SymbolHint {
    None,
    /// A symbol may be declared here, so the blocks around it are kept.
    Declaration,
    /// As `Declaration`, and the next block is kept too, as its members may have no keyword.
    TypeWithMembers,
}

/// A lexeme and what leads up to it.
pub struct HintContext<'a> {
    pub current: &'a [u8],
    pub previous: &'a [u8],
    /// The `f` of the last `f(…)` that was closed.
    pub last_callee: &'a [u8],
}

struct OpenGroup<'a> {
    opener: Lexeme<'a>,
    /// The lexeme before the opener.
    leader: &'a [u8],
    is_kept: bool,
    /// Whether the next block directly inside this group is kept.
    keeps_next_block: bool,
}

/// Does nothing if the brackets do not pair up, so that the parser sees the error as it is.
pub fn mask_without_symbols(
    prepared: &mut PreparedText,
    hint: impl Fn(&HintContext) -> SymbolHint,
) {
    for inside in blocks_without_symbols(prepared, hint).unwrap_or_default() {
        prepared.mask(inside);
        prepared.has_masked_bodies = true;
    }
}

/// The insides of the outermost blocks that have no hint of a symbol.
fn blocks_without_symbols(
    prepared: &PreparedText,
    hint: impl Fn(&HintContext) -> SymbolHint,
) -> Option<Vec<Range<usize>>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let mut outer_groups = Vec::new();
    // The file itself is the outermost group.
    let mut group = OpenGroup {
        opener: Lexeme {
            kind: LexemeKind::Punctuation,
            start: 0,
            text: b"",
        },
        leader: b"",
        is_kept: true,
        keeps_next_block: false,
    };
    let mut context = HintContext {
        current: b"",
        previous: b"",
        last_callee: b"",
    };
    for lexeme in prepared.lexemes() {
        if lexeme.kind == LexemeKind::Comment {
            continue;
        }
        context.previous = context.current;
        context.current = lexeme.text;
        let hint = hint(&context);
        group.is_kept |= hint != SymbolHint::None;
        group.keeps_next_block |= hint == SymbolHint::TypeWithMembers;
        match (lexeme.text, group.opener.text) {
            (b"(" | b"[" | b"{", _) => {
                let inner = OpenGroup {
                    opener: lexeme,
                    leader: context.previous,
                    is_kept: lexeme.text == b"{" && std::mem::take(&mut group.keeps_next_block),
                    keeps_next_block: false,
                };
                outer_groups.push(std::mem::replace(&mut group, inner));
            }
            (b")", b"(") | (b"]", b"[") | (b"}", b"{") => {
                let closed = std::mem::replace(&mut group, outer_groups.pop()?);
                group.is_kept |= closed.is_kept;
                if lexeme.text == b")" {
                    context.last_callee = closed.leader;
                } else if lexeme.text == b"}" && !closed.is_kept {
                    let inside = closed.opener.start + 1..lexeme.start;
                    blocks.truncate(blocks.partition_point(|block| block.start < inside.start));
                    blocks.push(inside);
                }
            }
            (b")" | b"]" | b"}", _) => return None,
            _ => {}
        }
    }
    outer_groups.is_empty().then_some(blocks)
}
