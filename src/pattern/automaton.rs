//! The fast pass for a pattern with no good literal.
//!
//! A DFA spends its time waiting for each step's table load. This one runs over several parts of the
//! text at once, so the waits overlap. It knows only ASCII, and proposes any line with another byte.

use std::collections::HashMap;

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_syntax::hir::Hir;

const LANES: usize = 8;
const STATES: usize = 256;
/// At the start of a line, just after one that is proposed. Otherwise the same as `LINE_START`.
const PROPOSED: u8 = 0;
const LINE_START: u8 = 1;
/// The line will be proposed when it ends.
const ACCEPTING: u8 = 2;

pub struct Automaton(Box<[[u8; 256]; STATES]>);

impl Automaton {
    /// `None` if the pattern needs too many states.
    pub fn new(hir: &Hir) -> Option<Self> {
        let nfa_config = thompson::Config::new()
            .utf8(false)
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(4 << 20));
        let nfa = thompson::Compiler::new().configure(nfa_config).build_from_hir(hir).ok()?;
        let dfa_config = DFA::config().unicode_word_boundary(true).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(dfa_config).build_from_nfa(nfa).ok()?;
        let mut cache = dfa.create_cache();

        let start = dfa.start_state(&mut cache, &start::Config::new()).ok()?;
        let mut table = vec![[ACCEPTING; 256]; STATES];
        table[ACCEPTING as usize][b'\n' as usize] = PROPOSED;
        let mut numbers = HashMap::from([(start, LINE_START)]);
        let mut pending = vec![(start, LINE_START)];
        while let Some((state, number)) = pending.pop() {
            let matches_at_end = dfa.next_eoi_state(&mut cache, state).ok()?.is_match();
            for byte in 0..128 {
                let next = dfa.next_state(&mut cache, state, byte).ok()?;
                table[number as usize][byte as usize] = match byte {
                    b'\n' if matches_at_end => PROPOSED,
                    b'\n' => LINE_START,
                    b'\r' if matches_at_end => ACCEPTING,
                    _ if next.is_match() => ACCEPTING,
                    _ => {
                        let unused = u8::try_from(numbers.len() + ACCEPTING as usize).ok()?;
                        *numbers.entry(next).or_insert_with(|| {
                            pending.push((next, unused));
                            unused
                        })
                    }
                };
            }
        }
        table[PROPOSED as usize] = table[LINE_START as usize];
        table.try_into().ok().map(Self)
    }

    /// The offset of the last byte of each proposed line, in order.
    pub fn line_ends(&self, text: &[u8]) -> impl Iterator<Item = usize> + use<> {
        let stride = text.len() / LANES;
        let parts: [&[u8]; LANES] = std::array::from_fn(|lane| &text[lane * stride..][..stride]);
        // A lane that begins mid-line proposes that line, not having seen its start.
        let mut states =
            std::array::from_fn::<_, LANES, _>(
                |lane| if lane * stride == 0 { LINE_START } else { ACCEPTING },
            );
        let mut ends = Vec::new();
        #[expect(clippy::needless_range_loop, reason = "the lanes must advance in step")]
        for offset in 0..stride {
            for lane in 0..LANES {
                states[lane] = self.0[states[lane] as usize][parts[lane][offset] as usize];
                if states[lane] == PROPOSED {
                    propose(&mut ends, lane * stride + offset);
                }
            }
        }
        let mut state = states[LANES - 1];
        for (offset, &byte) in text.iter().enumerate().skip(LANES * stride) {
            state = self.0[state as usize][byte as usize];
            if state == PROPOSED {
                ends.push(offset);
            }
        }
        if text.last().is_some_and(|&last| last != b'\n') {
            ends.push(text.len() - 1);
        }
        ends.sort_unstable();
        ends.into_iter()
    }
}

#[cold]
#[inline(never)]
fn propose(ends: &mut Vec<usize>, offset: usize) {
    ends.push(offset);
}
