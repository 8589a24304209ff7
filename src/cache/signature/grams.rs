//! Hashing grams to bits. Indexing and probing must agree exactly, so both live here.

use std::cell::RefCell;

use crate::text;

/// A signature is a whole number of these bits.
pub const UNIT_BITS: usize = 256;
pub const MAX_UNITS: u32 = 4096;
const MAX_BITS: usize = MAX_UNITS as usize * UNIT_BITS;
const BATCH: usize = 128;

/// Setting this bit lowers ASCII letters. It merges a few other bytes too, which costs only precision.
/// Other scripts need no folding: a plan lists each case of such a letter.
pub const FOLD: u8 = 0x20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gram(u32);

impl Gram {
    /// These two stand for facts about the whole text, and have the first two bits to themselves.
    pub const NOT_ASCII: Self = Self(0);
    pub const NOT_UTF8: Self = Self(1);
    const RESERVED_BITS: u32 = 2;

    /// Three bytes get two bits, since a pattern of three letters has no other gram to go by.
    #[inline(always)]
    pub fn three(bytes: u32) -> [Self; 2] {
        let folded = (bytes | u32::from_ne_bytes([FOLD; 4])) & 0x00FF_FFFF;
        [
            Self(folded.wrapping_mul(0x85EB_CA6B)),
            Self(folded.wrapping_mul(0xC2B2_AE35)),
        ]
    }

    #[inline(always)]
    pub fn four(bytes: u32) -> Self {
        Self((bytes | u32::from_ne_bytes([FOLD; 4])).wrapping_mul(0x9E37_79B1))
    }

    pub fn bit(self, units: u32) -> u32 {
        if self.0 < Self::RESERVED_BITS {
            self.0
        } else {
            self.hashed_bit(units)
        }
    }

    #[inline(always)]
    fn hashed_bit(self, units: u32) -> u32 {
        ((self.0 >> 12).wrapping_mul(units) >> 12).max(Self::RESERVED_BITS)
    }
}

pub fn signature(text: &[u8], units: u32) -> Box<[u64]> {
    thread_local! {
        // A byte for each bit: a plain store is twice as fast as setting a bit. All zero between calls.
        static MARKS: RefCell<Vec<u8>> = RefCell::new(vec![0; MAX_BITS]);
    }
    MARKS.with_borrow_mut(|marks| {
        mark_grams(
            text,
            units,
            marks
                .as_mut_slice()
                .try_into()
                .expect("allocated at this size"),
        );
        let marks = &mut marks[..units as usize * UNIT_BITS];
        if !text.is_ascii() {
            marks[Gram::NOT_ASCII.bit(units) as usize] = 1;
            marks[Gram::NOT_UTF8.bit(units) as usize] = u8::from(!text::is_utf8(text));
        }
        let words = marks.as_chunks::<64>().0.iter().map(pack).collect();
        marks.fill(0);
        words
    })
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn mark_grams(text: &[u8], units: u32, marks: &mut [u8; MAX_BITS]) {
    let mut bits = [[0u32; BATCH]; 3];
    // Each phase reads the text as whole words, which the compiler turns into vector code.
    for phase in 0..text.len().min(4) {
        for words in text[phase..].as_chunks::<4>().0.chunks(BATCH) {
            let [firsts, seconds, fours] = &mut bits;
            let places = firsts.iter_mut().zip(seconds).zip(fours);
            for (word, ((first, second), four)) in words.iter().zip(places) {
                let word = u32::from_le_bytes(*word);
                let threes = Gram::three(word);
                *first = threes[0].hashed_bit(units);
                *second = threes[1].hashed_bit(units);
                *four = Gram::four(word).hashed_bit(units);
            }
            for bits in &bits {
                // Loading four places before any store is a tenth faster.
                let (groups, rest) = bits[..words.len()].as_chunks::<4>();
                let mut mark = |bit: u32| marks[bit as usize % MAX_BITS] = 1;
                groups
                    .iter()
                    .for_each(|&group| group.into_iter().for_each(&mut mark));
                rest.iter().copied().for_each(mark);
            }
        }
    }
    if let Some(&[a, b, c]) = text.last_chunk() {
        for gram in Gram::three(u32::from_le_bytes([a, b, c, 0])) {
            marks[gram.bit(units) as usize] = 1;
        }
    }
}

/// The multiplication gathers the low bits of eight bytes into the top byte.
fn pack(marks: &[u8; 64]) -> u64 {
    let gather = |eight: &[u8; 8]| {
        (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    let eights = marks.as_chunks::<8>().0;
    u64::from_le_bytes(std::array::from_fn(|index| gather(&eights[index])))
}
