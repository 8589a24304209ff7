//! What counts as text and as a line. Searching, context and inspection all agree through this file.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much of a file decides whether it is text.
pub const SNIFFED_BYTES: usize = 8192;

pub fn without_bom(utf8: &[u8]) -> &[u8] {
    utf8.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(utf8)
}

pub fn is_utf16(head: &[u8]) -> bool {
    head.starts_with(b"\xFF\xFE") || head.starts_with(b"\xFE\xFF")
}

/// Git's rule: a NUL in the first 8 KiB.
pub fn is_binary(head: &[u8]) -> bool {
    !is_utf16(head) && memchr::memchr(0, &head[..head.len().min(SNIFFED_BYTES)]).is_some()
}

/// Whether text with a few NULs in it is otherwise what a source file would be.
pub fn is_nearly_text(head: &[u8]) -> bool {
    let head = &head[..head.len().min(SNIFFED_BYTES)];
    // The head may end in mid-character.
    let is_utf8 = str::from_utf8(head)
        .err()
        .is_none_or(|error| error.error_len().is_none());
    is_utf8 && !has_many_nuls(head)
}

/// As UTF-16 has, which without a BOM is not recognised.
pub fn has_many_nuls(head: &[u8]) -> bool {
    let head = &head[..head.len().min(SNIFFED_BYTES)];
    !is_utf16(head) && 5 * bytecount::count(head, 0) > head.len()
}

/// How a file's bytes become UTF-8. A BOM overrides it, and is dropped. By default other bytes pass as they are.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Charset(Option<&'static Encoding>);

impl Charset {
    /// Takes the labels of the WHATWG Encoding Standard, as ripgrep does.
    pub fn named(label: &str) -> Option<Self> {
        if label == "auto" {
            return Some(Self::default());
        }
        Encoding::for_label_no_replacement(label.as_bytes()).map(|encoding| Self(Some(encoding)))
    }

    pub fn label(self) -> Option<&'static str> {
        self.0.map(Encoding::name)
    }

    /// Whether a file that begins with `head` has other offsets once it is decoded, a BOM aside.
    pub fn transcodes(self, head: &[u8]) -> bool {
        self.0.is_some() || is_utf16(head)
    }

    pub fn decoder(self, bytes: impl Read) -> impl Read {
        let mut builder = DecodeReaderBytesBuilder::new();
        builder
            .encoding(self.0)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes)
    }

    /// [`Self::decoder`] for bytes in memory, without a copy where none is needed.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        if !self.transcodes(bytes) {
            return without_bom(bytes).into();
        }
        match self.0.unwrap_or(encoding_rs::UTF_8).decode(bytes).0 {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        }
    }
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

pub fn is_utf8(text: &[u8]) -> bool {
    Encoding::utf8_valid_up_to(text) == text.len()
}

/// The lines of `text` that are not UTF-8, with their endings.
pub fn lines_not_utf8(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let bad_byte =
            Some(Encoding::utf8_valid_up_to(text)).filter(|&valid| valid < text.len())?;
        let line = line_around(text, bad_byte);
        let (through_line, rest) = text.split_at(line.end);
        text = rest;
        Some(&through_line[line.start..])
    })
}
