//! Reading files in chunks of whole lines, into a buffer that each worker reuses.

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::ops::{ControlFlow, Range};

use aligned_vec::{AVec, ConstAlign};

use crate::control::Control;
use crate::platform;

/// Enough for nearly every source file, and little to waste on a binary one.
const HEAD_BYTES: usize = 64 << 10;
/// Small enough to still be in the processor's cache when it is searched.
const CHUNK_BYTES: usize = 256 << 10;
/// The most that is held at once: one line, or a file that must be searched whole.
pub const MAX_HELD_BYTES: usize = 128 << 20;

/// AMD's Zen 3 copies several times slower to an address just past a page's start, which is where
/// `malloc` puts a large buffer.
type Buffer = AVec<u8, ConstAlign<ALIGNMENT>>;
const ALIGNMENT: usize = 64;

thread_local! {
    static SPARE: Cell<Option<Buffer>> = const { Cell::new(None) };
}

pub struct Reader<'a> {
    file: &'a File,
    control: &'a Control,
    buffer: Buffer,
    filled: usize,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a File, control: &'a Control) -> Self {
        let buffer = SPARE
            .take()
            .unwrap_or_else(|| Buffer::with_capacity(ALIGNMENT, CHUNK_BYTES));
        Self {
            file,
            control,
            buffer,
            filled: 0,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }

    /// Reads the file's start, and returns whether that is all of it. On a local disk a short read
    /// proves the end, which saves a system call for most files.
    pub fn read_head(&mut self, is_local_disk: bool) -> io::Result<bool> {
        while self.filled < HEAD_BYTES {
            let read = self.fill(self.filled as u64, HEAD_BYTES - self.filled)?;
            if read == 0 || (is_local_disk && self.filled < HEAD_BYTES) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn read_rest(&mut self, expected_size: u64) -> io::Result<()> {
        if expected_size > MAX_HELD_BYTES as u64 {
            return Err(too_large_to_hold());
        }
        self.grow_to(expected_size as usize + CHUNK_BYTES)?;
        while !self.control.has_failed() && self.fill(self.filled as u64, CHUNK_BYTES)? > 0 {
            if self.filled > MAX_HELD_BYTES {
                return Err(too_large_to_hold());
            }
        }
        Ok(())
    }

    /// Calls `each` with chunks of the lines that start within `range`, and each chunk's offset.
    /// Unless `is_aligned`, the range may begin in mid-line.
    pub fn for_each_chunk(
        &mut self,
        range: Range<u64>,
        is_aligned: bool,
        mut each: impl FnMut(&[u8], u64) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let mut offset = if is_aligned {
            range.start
        } else {
            self.next_line_start(&range)?
        };
        self.filled = 0;
        while offset < range.end && !self.control.has_failed() {
            let unsearched = self.filled;
            let position = offset + self.filled as u64;
            // Past the range, it reads only as much as it takes to finish the last line.
            let is_overrun = position >= range.end;
            let wanted = if is_overrun {
                self.filled.max(4096) as u64
            } else {
                range.end - position
            };
            if self.fill(position, wanted.min(CHUNK_BYTES as u64) as usize)? == 0 {
                let _ = each(self.bytes(), offset);
                break;
            }
            let fresh = &self.buffer[unsearched..self.filled];
            let newline = if is_overrun {
                memchr::memchr(b'\n', fresh)
            } else {
                memchr::memrchr(b'\n', fresh)
            };
            let Some(end) = newline.map(|newline| unsearched + newline + 1) else {
                if self.filled > MAX_HELD_BYTES {
                    return Err(past_limit("it has a line over 128 MiB"));
                }
                continue;
            };
            if each(&self.buffer[..end], offset).is_break() {
                break;
            }
            self.buffer.copy_within(end..self.filled, 0);
            self.filled -= end;
            offset += end as u64;
        }
        Ok(())
    }

    fn next_line_start(&mut self, range: &Range<u64>) -> io::Result<u64> {
        let mut position = range.start - 1;
        let mut wanted = 4096;
        while position < range.end {
            self.filled = 0;
            if self.fill(position, wanted)? == 0 {
                break;
            }
            if let Some(newline) = memchr::memchr(b'\n', self.bytes()) {
                return Ok(position + newline as u64 + 1);
            }
            position += self.filled as u64;
            wanted = CHUNK_BYTES;
        }
        Ok(range.end)
    }

    fn fill(&mut self, position: u64, wanted: usize) -> io::Result<usize> {
        let end = self.filled + wanted;
        self.grow_to(end)?;
        let read = platform::read_at(self.file, &mut self.buffer[self.filled..end], position)?;
        self.filled += read;
        Ok(read)
    }

    fn grow_to(&mut self, length: usize) -> io::Result<()> {
        if length > self.buffer.len() {
            self.buffer
                .try_reserve(length - self.buffer.len())
                .map_err(|_| io::ErrorKind::OutOfMemory)?;
            self.buffer.resize(length, 0);
        }
        Ok(())
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        if self.buffer.capacity() <= 4 * CHUNK_BYTES {
            SPARE.set(Some(std::mem::replace(
                &mut self.buffer,
                Buffer::new(ALIGNMENT),
            )));
        }
    }
}

fn too_large_to_hold() -> io::Error {
    past_limit("over 128 MiB, the limit for other encodings and multiline searches")
}

fn past_limit(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// What the chunks of `range` add up to, after checking that each is whole lines at its offset.
    fn read(file: &File, text: &[u8], range: Range<u64>) -> Vec<u8> {
        let control = Control::default();
        let mut read = Vec::new();
        let check = |chunk: &[u8], offset: u64| {
            let (before, rest) = text.split_at(offset as usize);
            assert!(
                rest.starts_with(chunk)
                    && before
                        .last()
                        .is_none_or(|&last| last == b'\n' || chunk.is_empty())
            );
            assert!(chunk.ends_with(b"\n") || chunk.len() == rest.len());
            read.extend_from_slice(chunk);
            ControlFlow::Continue(())
        };
        let is_aligned = range.start == 0;
        Reader::new(file, &control)
            .for_each_chunk(range, is_aligned, check)
            .unwrap();
        read
    }

    fn assert_splits_losslessly(text: &[u8], cuts: impl IntoIterator<Item = usize>) {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text).unwrap();
        for cut in cuts {
            let halves = [0..cut as u64, cut as u64..text.len() as u64];
            assert!(
                halves.map(|half| read(&file, text, half)).concat() == text,
                "cut at {cut}"
            );
        }
    }

    #[test]
    fn every_line_is_in_exactly_one_range() {
        for text in ["one\n\ntwo\r\nthree\n", "one\nno ending", "\n\n"] {
            assert_splits_losslessly(text.as_bytes(), 1..=text.len());
        }
    }

    #[test]
    fn a_line_may_be_longer_than_a_chunk() {
        let text = [
            "a\n",
            &"b".repeat(2 * CHUNK_BYTES),
            "\n",
            &"c\n".repeat(CHUNK_BYTES),
        ]
        .concat();
        let near_chunk_ends =
            (1..4).flat_map(|chunks| chunks * CHUNK_BYTES - 1..chunks * CHUNK_BYTES + 5);
        assert_splits_losslessly(text.as_bytes(), (1..4).chain(near_chunk_ends));
    }
}
