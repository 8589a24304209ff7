//! What counts as text and as a line. Searching, context and inspection all agree through this file.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub fn without_bom(utf8: &[u8]) -> &[u8] {
    utf8.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(utf8)
}

pub fn is_utf16(head: &[u8]) -> bool {
    head.starts_with(b"\xFF\xFE") || head.starts_with(b"\xFE\xFF")
}

/// Git's rule: a NUL in the first 8 KiB.
pub fn is_binary(head: &[u8]) -> bool {
    !is_utf16(head) && memchr::memchr(0, &head[..head.len().min(8192)]).is_some()
}

/// Drops a BOM and turns UTF-16 into UTF-8. Other bytes pass as they are.
pub fn decoder(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// [`decoder`] for bytes in memory, without a copy where none is needed.
pub fn decode(bytes: &[u8]) -> io::Result<Cow<'_, [u8]>> {
    if !is_utf16(bytes) {
        return Ok(without_bom(bytes).into());
    }
    let mut text = Vec::new();
    decoder(bytes).read_to_end(&mut text)?;
    Ok(text.into())
}

/// The line that holds byte `at`, with its ending.
pub fn line_around(text: &[u8], at: usize) -> Range<usize> {
    let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |newline| at + newline + 1);
    start..end
}

/// Strips LF or CRLF. A lone CR is content, as in ripgrep.
pub fn without_ending(line: &[u8]) -> &[u8] {
    match line {
        [content @ .., b'\r', b'\n'] | [content @ .., b'\n'] | content => content,
    }
}

pub fn count_newlines(text: &[u8]) -> usize {
    bytecount::count(text, b'\n')
}

/// The length of valid UTF-8 as JavaScript counts it.
pub fn utf16_len(utf8: &[u8]) -> usize {
    let units = |&byte: &u8| match byte {
        0x80..=0xBF => 0,
        0xF0.. => 2,
        _ => 1,
    };
    utf8.iter().map(units).sum()
}
