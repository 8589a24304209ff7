//! The two ends of a job's output and its totals, in bounded memory.

use std::collections::VecDeque;

use encoding_rs::{CoderResult, Decoder, UTF_8};

use super::log::omission_marker;

/// Pi gives programmatic callers this much of each end.
pub const END_BYTES: usize = 512 * 1024;

/// Measured on the decoded text, as Pi measures them.
#[derive(Clone, Copy, Default)]
pub struct OutputTotals {
    pub bytes: u64,
    pub last_line_bytes: u64,
    newlines: u64,
}

pub struct OutputBuffer {
    head: Vec<u8>,
    head_limit: usize,
    tail: VecDeque<u8>,
    tail_limit: usize,
    raw_bytes: u64,
    /// Gone once the output has ended.
    decoder: Option<Decoder>,
    pub totals: OutputTotals,
}

impl OutputTotals {
    pub fn lines(&self) -> u64 {
        let has_unfinished_line = self.last_line_bytes > 0;
        if has_unfinished_line {
            self.newlines + 1
        } else {
            self.newlines
        }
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

impl OutputBuffer {
    pub fn new() -> Self {
        Self {
            head: Vec::new(),
            head_limit: END_BYTES,
            tail: VecDeque::new(),
            tail_limit: END_BYTES,
            raw_bytes: 0,
            decoder: Some(UTF_8.new_decoder_with_bom_removal()),
            totals: OutputTotals::default(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.raw_bytes += bytes.len() as u64;
        let head_room = self.head_limit - self.head.len();
        self.head.extend(&bytes[..bytes.len().min(head_room)]);
        let latest = &bytes[bytes.len().saturating_sub(self.tail_limit)..];
        let excess = (self.tail.len() + latest.len()).saturating_sub(self.tail_limit);
        self.tail.drain(..excess);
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

    /// Frees all but the last `bytes`, now and from here on. The buffer never grows.
    pub fn keep_only_tail(&mut self, bytes: usize) {
        let bytes = bytes.min(self.tail_limit);
        self.head = Vec::new();
        self.head_limit = 0;
        self.tail_limit = bytes;
        self.tail.drain(..self.tail.len().saturating_sub(bytes));
        self.tail.shrink_to(bytes);
    }

    /// The text of the last `bytes`, and whether output came before it.
    pub fn tail(&self, bytes: usize) -> (String, bool) {
        let tail: Vec<u8> = self.last(bytes).collect();
        let clipped = (tail.len() as u64) < self.raw_bytes;
        let mut start = 0;
        if clipped {
            // The cut may have fallen inside a character, whose remaining bytes are dropped.
            start = tail
                .iter()
                .take(3)
                .take_while(|&&byte| is_continuation(byte))
                .count();
        }
        (decode(&tail[start..], self.has_ended()), clipped)
    }

    /// The whole text, or else its two ends around a marker; and whether anything is left out.
    pub fn both_ends(&self) -> (String, bool) {
        let after_head = self.raw_bytes - self.head.len() as u64;
        let omitted = after_head.saturating_sub(self.tail.len() as u64);
        if omitted == 0 {
            let mut whole = self.head.clone();
            whole.extend(self.last(after_head as usize));
            return (decode(&whole, true), false);
        }
        let head = decode(&self.head, false);
        let (tail, _) = self.tail(END_BYTES);
        (head + &omission_marker(omitted) + &tail, true)
    }

    fn last(&self, bytes: usize) -> impl Iterator<Item = u8> {
        self.tail
            .range(self.tail.len().saturating_sub(bytes)..)
            .copied()
    }
}

fn is_continuation(byte: u8) -> bool {
    matches!(byte, 0x80..=0xbf)
}

/// Unless `complete`, a character that is cut short at the end is held back.
fn decode(bytes: &[u8], complete: bool) -> String {
    let mut decoder = UTF_8.new_decoder_with_bom_removal();
    let capacity = decoder.max_utf8_buffer_length(bytes.len());
    let mut text = String::with_capacity(capacity.unwrap_or_default());
    let _ = decoder.decode_to_string(bytes, &mut text, complete);
    text
}
