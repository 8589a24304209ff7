//! The fast pass for a pattern with no good literal.
//!
//! A DFA spends its time waiting for each step's table load. This one runs over several parts of the
//! text at once, so the waits overlap.

use regex_syntax::hir::Hir;

use super::dfa::{LINE_START, PROPOSED, PairTable, StateId, TransitionTable};

const LANES: usize = 8;
/// The bytes that each lane takes between looks at its state.
const STEP: usize = 64;

pub struct LaneDfa {
    bytes: TransitionTable,
    pairs: Option<PairTable>,
}

impl LaneDfa {
    /// `None` if the pattern is too big.
    pub fn new(hir: &Hir) -> Option<Self> {
        TransitionTable::new(hir).map(|bytes| Self {
            pairs: PairTable::new(&bytes),
            bytes,
        })
    }

    /// The offset of the last byte of each proposed line, in order.
    pub fn line_ends(&self, text: &[u8]) -> Vec<usize> {
        let share = text.len().div_ceil(LANES);
        let starts: [usize; LANES] = std::array::from_fn(|lane| {
            memchr::memrchr(b'\n', &text[..text.len().min(lane * share)])
                .map_or(0, |newline| newline + 1)
        });
        // All lanes go as far as the longest, so the others run on into the next one's lines.
        let longest = (0..LANES)
            .map(|lane| starts.get(lane + 1).unwrap_or(&text.len()) - starts[lane])
            .max();
        let mut states = [LINE_START; LANES];
        let mut pieces = [[0; STEP]; LANES];
        let mut ends = Vec::new();
        for offset in (0..=longest.unwrap_or(0)).step_by(STEP) {
            for (piece, start) in pieces.iter_mut().zip(&starts) {
                match text.get(start + offset..).and_then(<[u8]>::first_chunk) {
                    Some(bytes) => *piece = *bytes,
                    None => *piece = last_piece(text, start + offset),
                }
            }
            let mut after = match &self.pairs {
                Some(pairs) => advance(&pairs.table, states, &pieces, |pair| pairs.symbol(pair)),
                None => advance(&self.bytes, states, &pieces, |[byte]| byte),
            };
            if after.contains(&PROPOSED) {
                for (lane, state) in after
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, state)| **state == PROPOSED)
                {
                    *state = self.retrace(
                        states[lane],
                        &pieces[lane],
                        starts[lane] + offset,
                        &mut ends,
                    );
                }
            }
            states = after;
        }
        // The padding's first newline ends a last line that has none.
        let lines_end = text.len() + usize::from(text.last().is_some_and(|&last| last != b'\n'));
        ends.retain(|&end| end < lines_end);
        ends.iter_mut()
            .for_each(|end| *end = (*end).min(text.len() - 1));
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// Goes over a piece again, to see where in it proposed lines end.
    fn retrace(
        &self,
        state: StateId,
        piece: &[u8; STEP],
        offset: usize,
        ends: &mut Vec<usize>,
    ) -> StateId {
        (offset..).zip(piece).fold(state, |state, (offset, &byte)| {
            match self.bytes.next(state, byte) {
                PROPOSED => {
                    ends.push(offset);
                    LINE_START
                }
                next => next,
            }
        })
    }
}

/// Not inlined, so that every lane's state stays in a register.
#[inline(never)]
fn advance<const WIDTH: usize>(
    table: &TransitionTable,
    mut states: [StateId; LANES],
    pieces: &[[u8; STEP]; LANES],
    symbol: impl Fn([u8; WIDTH]) -> u8,
) -> [StateId; LANES] {
    for place in 0..STEP / WIDTH {
        for (state, piece) in states.iter_mut().zip(pieces) {
            *state = table.next(*state, symbol(piece.as_chunks().0[place]));
        }
    }
    states
}

/// The bytes at `offset`, padded with newlines past the end.
#[cold]
fn last_piece(text: &[u8], offset: usize) -> [u8; STEP] {
    let (rest, mut piece) = (text.get(offset..).unwrap_or_default(), [b'\n'; STEP]);
    piece[..rest.len()].copy_from_slice(rest);
    piece
}
