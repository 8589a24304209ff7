//! Files that govern a search, such as ignore files. Unlike those searched, they may be links.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Stamp, canonicalize, open_file, stamp};
use crate::text::Charset;

const MAX_BYTES: u64 = 4 << 20;

pub struct SmallFile {
    /// Decoded. It is empty for a FIFO, a device or a directory.
    pub text: Vec<u8>,
    /// Whether it can be written under another name.
    pub has_other_names: bool,
}

impl SmallFile {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let Some((file, stamp)) = open_through_links(path)? else {
            return Ok(None);
        };
        if stamp.size > MAX_BYTES {
            return Err(io::Error::other("rules over 4 MiB are not applied"));
        }
        let mut bytes = Vec::with_capacity(stamp.size as usize);
        if stamp.is_file {
            file.take(stamp.size).read_to_end(&mut bytes)?;
        }
        Ok(Some(Self {
            text: Charset::default().decode(&bytes).into_owned(),
            has_other_names: stamp.has_other_names,
        }))
    }
}

/// `None` if there is no such file. In the stamp, a link counts as another name.
pub fn open_through_links(path: &Path) -> io::Result<Option<(File, Stamp)>> {
    let is_absent = |error: &io::Error| {
        matches!(
            error.kind(),
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
        )
    };
    let (file, is_linked) = match open_file(path) {
        Ok(file) => (file, false),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(_) => match canonicalize(path).and_then(|real| open_file(&real)) {
            Ok(file) => (file, true),
            Err(error) if is_absent(&error) => return Ok(None),
            Err(error) => return Err(error),
        },
    };
    let mut stamp = stamp(&file)?;
    stamp.has_other_names |= is_linked;
    Ok(Some((file, stamp)))
}
