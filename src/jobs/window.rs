//! The two ends of a job's output and its totals, in bounded memory.

use std::collections::VecDeque;

use encoding_rs::{CoderResult, Decoder, UTF_8};

use super::log::omission_marker;

/// Pi gives programmatic callers this much of each end.
pub const END_BYTES: usize = 512 * 1024;

/// Measured on the decoded text, as Pi measures them.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub bytes: u64,
    pub last_line_bytes: u64,
    newlines: u64,
}

pub struct Window {
    head: Vec<u8>,
    head_limit: usize,
    tail: VecDeque<u8>,
    tail_limit: usize,
    raw_bytes: u64,
    /// Gone once the output has ended.
    decoder: Option<Decoder>,
    pub totals: Totals,
}

impl Totals {
    pub fn lines(&self) -> u64 {
        self.newlines + u64::from(self.last_line_bytes > 0)
    }

    fn add(&mut self, text: &[u8]) {
        self.bytes += text.len() as u64;
        self.newlines += bytecount::count(text, b'\n') as u64;
        self.last_line_bytes = match memchr::memrchr(b'\n', text) {
            Some(newline) => (text.len() - newline - 1) as u64,
            None => self.last_line_bytes + text.len() as u64,
        };
    }
}

impl Window {
    pub fn new() -> Self {
        Self {
            head: Vec::new(),
            head_limit: END_BYTES,
            tail: VecDeque::new(),
            tail_limit: END_BYTES,
            raw_bytes: 0,
            decoder: Some(UTF_8.new_decoder_with_bom_removal()),
            totals: Totals::default(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.raw_bytes += bytes.len() as u64;
        self.head
            .extend(&bytes[..bytes.len().min(self.head_limit - self.head.len())]);
        let latest = &bytes[bytes.len().saturating_sub(self.tail_limit)..];
        self.tail
            .drain(..(self.tail.len() + latest.len()).saturating_sub(self.tail_limit));
        self.tail.extend(latest);
        self.count(bytes, false);
    }

    pub fn end(&mut self) {
        self.count(&[], true);
        self.decoder = None;
    }

    pub fn has_ended(&self) -> bool {
        self.decoder.is_none()
    }

    fn count(&mut self, mut bytes: &[u8], last: bool) {
        let Some(decoder) = &mut self.decoder else {
            return;
        };
        let mut text = [0; 16 * 1024];
        loop {
            let (result, read, written, _) = decoder.decode_to_utf8(bytes, &mut text, last);
            self.totals.add(&text[..written]);
            bytes = &bytes[read..];
            if result == CoderResult::InputEmpty {
                return;
            }
        }
    }

    /// All the output so far, for as long as `has_room_for` has held.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn has_room_for(&self, bytes: &[u8]) -> bool {
        self.head.len() + bytes.len() <= self.head_limit
    }

    /// Frees all but the last `bytes`, now and from here on. The window never grows.
    pub fn keep_only_tail(&mut self, bytes: usize) {
        let bytes = bytes.min(self.tail_limit);
        (self.head, self.head_limit, self.tail_limit) = (Vec::new(), 0, bytes);
        self.tail.drain(..self.tail.len().saturating_sub(bytes));
        self.tail.shrink_to(bytes);
    }

    /// The text of the last `bytes`, and whether output came before it.
    pub fn tail(&self, bytes: usize) -> (String, bool) {
        let tail: Vec<u8> = self.last(bytes).collect();
        let clipped = (tail.len() as u64) < self.raw_bytes;
        let split_character = tail
            .iter()
            .take(3)
            .take_while(|&&byte| clipped && byte & 0xc0 == 0x80)
            .count();
        (decode(&tail[split_character..], self.has_ended()), clipped)
    }

    /// The whole text, or else its two ends around a marker; and whether anything is left out.
    pub fn both_ends(&self) -> (String, bool) {
        let after_head = self.raw_bytes - self.head.len() as u64;
        match after_head.saturating_sub(self.tail.len() as u64) {
            0 => {
                let whole: Vec<u8> = self
                    .head
                    .iter()
                    .copied()
                    .chain(self.last(after_head as usize))
                    .collect();
                (decode(&whole, true), false)
            }
            omitted => (
                decode(&self.head, false) + &omission_marker(omitted) + &self.tail(END_BYTES).0,
                true,
            ),
        }
    }

    fn last(&self, bytes: usize) -> impl Iterator<Item = u8> {
        self.tail
            .range(self.tail.len().saturating_sub(bytes)..)
            .copied()
    }
}

/// Unless `complete`, a character that is cut short at the end is held back.
fn decode(bytes: &[u8], complete: bool) -> String {
    let mut decoder = UTF_8.new_decoder_with_bom_removal();
    let mut text = String::with_capacity(
        decoder
            .max_utf8_buffer_length(bytes.len())
            .unwrap_or_default(),
    );
    let _ = decoder.decode_to_string(bytes, &mut text, complete);
    text
}
