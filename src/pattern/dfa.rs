//! A small, loose DFA over lines: it takes one non-ASCII character for another, and where it runs out
//! of states it proposes the line.

use std::collections::{HashMap, VecDeque};

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_syntax::hir::Hir;

use super::relax;

/// The offset of its row in a table.
pub type StateId = u16;
const ROW: usize = 256;
/// A proposed line has ended. Nothing leaves this state, so an inner loop need not look for it.
pub const PROPOSED: StateId = 0;
/// The line will be proposed when it ends.
const ACCEPTING: StateId = ROW as StateId;
pub const LINE_START: StateId = 2 * ROW as StateId;
/// With no more kinds of byte than this, the kinds of pair fit a row.
const MAX_KINDS: usize = 16;

/// The next state, for each state and symbol.
pub struct TransitionTable {
    next: Box<[StateId; ROW * ROW]>,
    rows: usize,
}

/// A table that takes two bytes at a step.
pub struct PairTable {
    pub table: TransitionTable,
    symbols: Box<[u8; 1 << 16]>,
}

impl TransitionTable {
    /// Its symbols are bytes. `None` if the pattern is too big.
    pub fn new(hir: &Hir) -> Option<Self> {
        let nfa_config = thompson::Config::new()
            .utf8(false)
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(1 << 20));
        let nfa = thompson::Compiler::new()
            .configure(nfa_config)
            .build_from_hir(&relax::widen(hir))
            .ok()?;
        let dfa_config = DFA::config()
            .unicode_word_boundary(true)
            .minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder()
            .configure(dfa_config)
            .build_from_nfa(nfa)
            .ok()?;
        let mut cache = dfa.create_cache();

        let start = dfa.start_state(&mut cache, &start::Config::new()).ok()?;
        let mut table = Self::with_rows(LINE_START as usize / ROW + 1);
        table.next[ACCEPTING as usize..][..ROW].fill(ACCEPTING);
        table.next[ACCEPTING as usize + b'\n' as usize] = PROPOSED;
        let mut rows = HashMap::from([(start, LINE_START)]);
        // ASCII goes first, so that it is the other bytes that go without when the states run out.
        let mut ascii = VecDeque::from([(start, LINE_START)]);
        let mut others = ascii.clone();
        loop {
            let ((state, row), bytes) = if let Some(next) = ascii.pop_front() {
                (next, 0..=0x7F)
            } else if let Some(next) = others.pop_front() {
                (next, 0x80..=0xFF)
            } else {
                break;
            };
            let matches_at_end = dfa.next_eoi_state(&mut cache, state).ok()?.is_match();
            let mut previous = (state, row);
            for byte in bytes {
                let next = dfa.next_state(&mut cache, state, byte).ok()?;
                table.next[row as usize + byte as usize] = match byte {
                    b'\n' if matches_at_end => PROPOSED,
                    b'\n' => LINE_START,
                    b'\r' if matches_at_end => ACCEPTING,
                    _ if next.is_match() || next.is_quit() => ACCEPTING,
                    _ if next == previous.0 => previous.1,
                    _ => {
                        let row = *rows.entry(next).or_insert_with(|| {
                            let Ok(unused) = StateId::try_from(table.rows * ROW) else {
                                return ACCEPTING;
                            };
                            table.rows += 1;
                            ascii.push_back((next, unused));
                            others.push_back((next, unused));
                            unused
                        });
                        previous = (next, row);
                        row
                    }
                };
            }
        }
        Some(table)
    }

    fn with_rows(rows: usize) -> Self {
        Self {
            next: vec![PROPOSED; ROW * ROW]
                .try_into()
                .expect("allocated at this size"),
            rows,
        }
    }

    #[inline(always)]
    pub fn next(&self, state: StateId, symbol: u8) -> StateId {
        self.next[usize::from(state) | usize::from(symbol)]
    }

    fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.rows).map(|row| (row * ROW) as StateId)
    }
}

impl PairTable {
    /// `None` if `single` tells too many kinds of byte apart.
    pub fn new(single: &TransitionTable) -> Option<Self> {
        let are_alike = |one, other| {
            single
                .states()
                .all(|state| single.next(state, one) == single.next(state, other))
        };
        let (mut examples, mut kinds) = (Vec::new(), [0; 256]);
        for (byte, kind) in (0..=u8::MAX).zip(&mut kinds) {
            *kind = examples
                .iter()
                .rposition(|&example| are_alike(example, byte))
                .unwrap_or_else(|| {
                    examples.push(byte);
                    examples.len() - 1
                }) as u8;
            if examples.len() > MAX_KINDS {
                return None;
            }
        }
        let mut table = TransitionTable::with_rows(single.rows);
        for state in single.states() {
            let pairs = examples
                .iter()
                .flat_map(|&second| examples.iter().map(move |&first| (first, second)));
            for (next, (first, second)) in table.next[usize::from(state)..].iter_mut().zip(pairs) {
                *next = single.next(single.next(state, first), second);
            }
        }
        let row = |second: &u8| kinds.map(|first| second * examples.len() as u8 + first);
        Some(Self {
            table,
            symbols: kinds
                .iter()
                .map(row)
                .collect::<Vec<_>>()
                .into_flattened()
                .try_into()
                .ok()?,
        })
    }

    #[inline(always)]
    pub fn symbol(&self, pair: [u8; 2]) -> u8 {
        self.symbols[usize::from(u16::from_le_bytes(pair))]
    }
}
