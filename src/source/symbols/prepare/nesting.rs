//! Limits on how much may be open at once.
//!
//! If a file ends while the parser still holds several readings of many open brackets, it takes
//! memory quadratic in their number, in one step that cannot be interrupted. That can end the
//! process. The worst case is `<`, which may compare or may open type arguments.

use std::collections::VecDeque;

use super::super::budget::ParseBudget;
use super::super::lexer::{Lexeme, LexemeKind};
use super::PreparedText;

const MAX_OPEN_BRACKETS: usize = 4000;
/// No real type arguments nest this deep.
const MAX_OPEN_ANGLES: usize = 200;
/// Takes the place of a `<`. It is a binary operator too, but has only one reading.
const UNAMBIGUOUS_OPERATOR: u8 = b'%';

/// The brackets that are open at some point in the code.
#[derive(Default)]
struct OpenBrackets {
    stack: Vec<u8>,
    braces: usize,
}

impl OpenBrackets {
    fn read(&mut self, lexeme: &Lexeme) {
        match (lexeme.text, self.stack.last()) {
            (b"(" | b"[", _) => self.stack.push(lexeme.text[0]),
            (b"{", _) => {
                self.stack.push(b'{');
                self.braces += 1;
            }
            (b")", Some(b'(')) | (b"]", Some(b'[')) => {
                self.stack.pop();
            }
            // A brace also closes any stray bracket inside it.
            (b"}", _) if self.braces > 0 => {
                let opener = self.stack.iter().rposition(|&byte| byte == b'{');
                self.stack.truncate(opener.unwrap_or(0));
                self.braces -= 1;
            }
            _ => {}
        }
    }

    fn depth(&self) -> usize {
        self.stack.len()
    }
}

/// Refuses code that has too many brackets open at once.
pub fn check_brackets(prepared: &PreparedText) -> Option<()> {
    let openers = [b'(', b'[', b'{'].map(|opener| bytecount::count(&prepared.text, opener));
    if openers.iter().sum::<usize>() <= MAX_OPEN_BRACKETS {
        return Some(());
    }
    let mut open = OpenBrackets::default();
    for lexeme in prepared.lexemes() {
        open.read(&lexeme);
        if open.depth() > MAX_OPEN_BRACKETS {
            return None;
        }
    }
    Some(())
}

/// A `<` that no `>` has matched yet.
struct OpenAngle {
    offset: usize,
    /// How many other brackets are open around it.
    depth: usize,
}

/// Keeps the number of open `<` low, by masking the oldest. One that stays open while so many
/// others open is a comparison, and no symbol depends on which operator it is.
pub fn guard_angles(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    let text = &prepared.text;
    let count = bytecount::count(text, b'<');
    if count <= MAX_OPEN_ANGLES {
        return Some(());
    }
    if count > MAX_OPEN_BRACKETS {
        check_chains(prepared)?;
    }
    let mut masked = Vec::new();
    let mut quoted = Vec::new();
    let mut brackets = OpenBrackets::default();
    let mut angles = VecDeque::<OpenAngle>::new();
    for lexeme in prepared.lexemes() {
        brackets.read(&lexeme);
        let (offset, depth) = (lexeme.start, brackets.depth());
        let neighbours = (text[..offset].last(), text.get(offset + 1));
        match (lexeme.text, neighbours) {
            (b"<", (Some(b'<'), _) | (_, Some(b'<' | b'='))) => {}
            (b"<", _) => angles.push_back(OpenAngle { offset, depth }),
            (b">", (Some(b'=' | b'-'), _)) => {}
            (b">", _) => {
                angles.pop_back_if(|angle| angle.depth == depth);
            }
            (b";", _) => forget_from_depth(&mut angles, depth),
            (b")" | b"]" | b"}", _) => forget_from_depth(&mut angles, depth + 1),
            _ if matches!(lexeme.kind, LexemeKind::Literal | LexemeKind::Comment) => {
                quoted.extend(unmatched_angles(&lexeme));
            }
            _ => {}
        }
        if angles.len() > MAX_OPEN_ANGLES {
            masked.extend(angles.pop_front().map(|oldest| oldest.offset));
        }
    }
    // After an error, the parser may read the inside of a string or a comment as code.
    masked.extend(quoted.iter().skip(MAX_OPEN_ANGLES));
    for offset in masked {
        prepared.text.to_mut()[offset] = UNAMBIGUOUS_OPERATOR;
    }
    Some(())
}

fn forget_from_depth(angles: &mut VecDeque<OpenAngle>, depth: usize) {
    angles.truncate(angles.partition_point(|angle| angle.depth < depth));
}

/// The offset of each `<` in the lexeme that no later `>` in it matches.
fn unmatched_angles(lexeme: &Lexeme) -> Vec<usize> {
    let mut open = Vec::new();
    for at in memchr::memchr2_iter(b'<', b'>', lexeme.text) {
        if lexeme.text[at] == b'<' {
            open.push(lexeme.start + at);
        } else {
            open.pop();
        }
    }
    open
}

/// Refuses long chains such as `a<a<a<` and `<a><a><a>`, which are no comparisons. In TypeScript,
/// each `<a>` may be an element, a cast or the type parameters of an arrow function.
fn check_chains(prepared: &PreparedText) -> Option<()> {
    let mut links = 0_usize;
    let mut recent: [&[u8]; 3] = [b""; 3];
    for lexeme in prepared
        .lexemes()
        .filter(|lexeme| lexeme.kind != LexemeKind::Comment)
    {
        recent = [recent[1], recent[2], lexeme.text];
        match recent {
            [_, _, b";"] => links = 0,
            [_, b">", b"<"] | [b"<", _, b"<"] => links += 1,
            // The `<` of this closing tag may just have been counted.
            [_, b"<", b"/"] => links = links.saturating_sub(2),
            [_, b"/" | b">", b">"] => links = links.saturating_sub(1),
            _ => {}
        }
        if links > MAX_OPEN_BRACKETS {
            return None;
        }
    }
    Some(())
}
