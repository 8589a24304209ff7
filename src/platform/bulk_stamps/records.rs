//! The records that `getattrlistbulk` writes, as its manual page and `getattrlist`'s lay them out.
//!
//! Not the `getattrlistbulk` crate: it cannot ask for the change time or the device.

use std::ffi::{CStr, OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use crate::platform::Stamp;
use crate::platform::stamp::nanoseconds;

/// The attributes that are asked for. `macos.rs` names their bits.
pub const COMMON_ATTRIBUTES: u32 = 0x8204_0C0B;
pub const FILE_ATTRIBUTES: u32 = 0x0000_0201;

/// `VREG`.
const REGULAR_FILE: u32 = 1;
/// `UF_COMPRESSED` and `SF_DATALESS`. Such a file's size is not that of its data on the disk.
const STORED_ELSEWHERE: u32 = 0x0000_0020 | 0x4000_0000;

/// The names and stamps of the plain files among the first `count` records. `None` if the records do
/// not fit the buffer.
pub fn parse(mut buffer: &[u8], count: usize) -> Option<Vec<(OsString, Stamp)>> {
    let mut files = Vec::new();
    for _ in 0..count {
        let length = Fields(buffer).u32()? as usize;
        let (record, rest) = buffer.split_at_checked(length)?;
        files.extend(plain_file(Fields(record.get(size_of::<u32>()..)?)));
        buffer = rest;
    }
    Some(files)
}

/// `None` for whatever `stat` might describe differently.
fn plain_file(mut fields: Fields) -> Option<(OsString, Stamp)> {
    // An attribute that was not returned takes no room, so this also settles where each field is.
    for expected in [COMMON_ATTRIBUTES, 0, 0, FILE_ATTRIBUTES, 0] {
        if fields.u32()? != expected {
            return None;
        }
    }
    let name = fields.name()?;
    let device = i32::from_ne_bytes(fields.take()?);
    let kind = fields.u32()?;
    let modified = fields.time()?;
    let changed = fields.time()?;
    let flags = fields.u32()?;
    let inode = u64::from_ne_bytes(fields.take()?);
    let links = fields.u32()?;
    let size = u64::from_ne_bytes(fields.take()?);

    // A hard link has an entry of its own, apart from its file's.
    let is_plain = kind == REGULAR_FILE && links == 1 && flags & STORED_ELSEWHERE == 0;
    let stamp = Stamp {
        device: device as u64,
        inode,
        size,
        modified,
        changed,
        has_other_names: true,
        is_file: true,
    };
    is_plain.then(|| (name.to_owned(), stamp))
}

/// The rest of a record. Its fields are aligned to only four bytes, so they have no padding.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn take<const BYTES: usize>(&mut self) -> Option<[u8; BYTES]> {
        let (field, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*field)
    }

    fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_ne_bytes)
    }

    fn time(&mut self) -> Option<i64> {
        let seconds = i64::from_ne_bytes(self.take()?);
        Some(nanoseconds(seconds, i64::from_ne_bytes(self.take()?)))
    }

    /// An `attrreference`: an offset from its own start, and a length that includes the NUL.
    fn name(&mut self) -> Option<&'a OsStr> {
        let start = self.0;
        let offset = self.u32()? as usize;
        let length = self.u32()? as usize;
        let name = CStr::from_bytes_with_nul(start.get(offset..)?.get(..length)?).ok()?;
        Some(OsStr::from_bytes(name.to_bytes()))
    }
}
