//! A matching line, and cutting a long one down to an excerpt.

use std::ops::Range;

use bstr::ByteSlice;
use smallvec::SmallVec;

use crate::text::utf16_len;

/// How many occurrences a page gives for a line.
pub const SHOWN_RANGES: usize = 20;

/// Where occurrences start and end. The unit is UTF-16, or bytes in a line that is not valid UTF-8.
pub type Ranges = SmallVec<[[u32; 2]; 2]>;

#[derive(Clone)]
pub struct Line {
    pub number: usize,
    pub text: Box<[u8]>,
    /// Offsets into the whole line, even when `text` is an excerpt.
    pub ranges: Ranges,
    pub occurrences: u32,
    /// The first occurrence, as bytes of `text`.
    focus: Range<u32>,
    /// Where `text` starts in the whole line, in the unit of `ranges`.
    pub start: u32,
    pub is_cut_at_end: bool,
    pub is_utf8: bool,
    /// The search was among changed files, and this is one of their changed lines.
    pub is_changed: bool,
}

#[derive(Clone, Copy)]
pub enum Width {
    Bytes(usize),
    Characters(usize),
}

impl Line {
    /// `ranges` are in bytes and in order. A line wider than `width` is kept as an excerpt.
    pub fn new(
        number: usize,
        text: &[u8],
        mut ranges: Ranges,
        occurrences: u32,
        width: Width,
    ) -> Self {
        for offset in ranges.iter_mut().flatten() {
            *offset = (*offset).min(text.len() as u32);
        }
        let focus = ranges.first().map_or(0..0, |&[start, end]| start..end);
        let is_ascii = text.is_ascii();
        let is_utf8 = is_ascii || text.is_utf8();
        if is_utf8 && !is_ascii {
            let (mut bytes, mut units) = (0, 0);
            for offset in ranges.iter_mut().flatten() {
                units += utf16_len(&text[bytes..*offset as usize]) as u32;
                bytes = *offset as usize;
                *offset = units;
            }
        }
        let empty = Self {
            number,
            text: Box::default(),
            ranges,
            occurrences,
            focus,
            start: 0,
            is_cut_at_end: false,
            is_utf8,
            is_changed: false,
        };
        empty.holding(text, width)
    }

    /// A line with no occurrence in it, such as context.
    pub fn plain(number: usize, text: &[u8], width: Width) -> Self {
        Self::new(number, text, Ranges::new(), 0, width)
    }

    pub fn clipped(&self, width: Width) -> Self {
        let ranges = self.ranges.iter().take(SHOWN_RANGES).copied().collect();
        Self {
            text: Box::default(),
            ranges,
            focus: self.focus.clone(),
            ..*self
        }
        .holding(&self.text, width)
    }

    pub fn is_excerpt(&self) -> bool {
        self.start > 0 || self.is_cut_at_end
    }

    /// As bytes of `text`.
    pub fn first_occurrence(&self) -> Range<usize> {
        self.focus.start as usize..self.focus.end as usize
    }

    /// The column of the first occurrence, from 1.
    pub fn column(&self) -> u32 {
        self.ranges.first().map_or(0, |range| range[0]) + 1
    }

    /// What it counts against a search's cap.
    pub fn bytes(&self) -> usize {
        self.text.len()
            + if self.ranges.spilled() {
                self.ranges.len() * size_of::<[u32; 2]>()
            } else {
                0
            }
    }

    fn holding(mut self, text: &[u8], width: Width) -> Self {
        let window = window(
            text,
            self.focus.start as usize..self.focus.end as usize,
            width,
        );
        let dropped = &text[..window.start];
        self.start += if self.is_utf8 {
            utf16_len(dropped)
        } else {
            dropped.len()
        } as u32;
        self.is_cut_at_end |= window.end < text.len();
        let shift =
            |offset: u32| ((offset as usize).clamp(window.start, window.end) - window.start) as u32;
        self.focus = shift(self.focus.start)..shift(self.focus.end);
        self.text = text[window].into();
        self
    }
}

/// The widest part of `text` within `width` that is centred on `focus` and splits no character.
fn window(text: &[u8], focus: Range<usize>, width: Width) -> Range<usize> {
    let (Width::Bytes(mut room) | Width::Characters(mut room)) = width;
    if text.len() <= room {
        return 0..text.len();
    }
    // Returns the bytes of a character if there is room for it, and otherwise 0.
    let mut take = |bytes: usize| {
        let cost = if matches!(width, Width::Bytes(_)) {
            bytes
        } else {
            1
        };
        if bytes == 0 || cost > room {
            return 0;
        }
        room -= cost;
        bytes
    };
    // A pattern of bytes can match from the middle of a character.
    let continues = |at: &usize| text.get(*at).is_some_and(|byte| byte & 0xC0 == 0x80);
    let first = (focus.start.saturating_sub(3)..=focus.start)
        .rev()
        .find(|at| !continues(at))
        .unwrap_or(focus.start);
    let mut window = first..first;
    loop {
        let after = take(bstr::decode_utf8(&text[window.end..]).1);
        window.end += after;
        let before = if window.end >= focus.end {
            take(bstr::decode_last_utf8(&text[..window.start]).1)
        } else {
            0
        };
        window.start -= before;
        if after + before == 0 {
            return window;
        }
    }
}
