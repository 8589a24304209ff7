use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::{EntryKind, Stamp};

const FILE_FLAG_OPEN_REPARSE_POINT: u32 = 0x0020_0000;

pub struct Dir(PathBuf);

impl Dir {
    pub fn open(real: &Path) -> io::Result<Self> {
        if !fs::symlink_metadata(real)?.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(Self(real.to_owned()))
    }

    pub fn list(&self, mut each: impl FnMut(&OsStr, EntryKind)) -> io::Result<()> {
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            // Junctions count as links.
            let kind = match entry.file_type()? {
                file_type if file_type.is_symlink() => EntryKind::Symlink,
                file_type if file_type.is_dir() => EntryKind::Directory,
                _ => EntryKind::File,
            };
            each(&entry.file_name(), kind);
        }
        Ok(())
    }

    pub fn stamp(&self) -> io::Result<Stamp> {
        Ok(to_stamp(&fs::symlink_metadata(&self.0)?))
    }

    pub fn stamp_of(&self, name: &OsStr) -> io::Result<Stamp> {
        Ok(to_stamp(&fs::symlink_metadata(self.0.join(name))?))
    }

    pub fn open_file(&self, name: &OsStr) -> io::Result<File> {
        open_file(&self.0.join(name))
    }
}

pub fn open_file(real: &Path) -> io::Result<File> {
    let file = File::options()
        .read(true)
        .custom_flags(FILE_FLAG_OPEN_REPARSE_POINT)
        .open(real)?;
    let metadata = file.metadata()?;
    if metadata.is_symlink() {
        return Err(io::Error::other("it has become a link"));
    }
    // Cloud placeholders and deduplicated files give their content only through a plain open.
    const FILE_ATTRIBUTE_REPARSE_POINT: u32 = 0x400;
    if metadata.file_attributes() & FILE_ATTRIBUTE_REPARSE_POINT == 0 {
        Ok(file)
    } else {
        File::open(real)
    }
}

pub fn stamp(file: &File) -> io::Result<Stamp> {
    Ok(to_stamp(&file.metadata()?))
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

/// Windows may not update a file's times until its writer closes it, so nothing is remembered.
pub fn is_local_disk<Handle>(_: &Handle) -> bool {
    false
}

pub fn is_out_of_descriptors(_: &io::Error) -> bool {
    false
}

fn to_stamp(metadata: &Metadata) -> Stamp {
    const TICKS_BEFORE_1970: i64 = 116_444_736_000_000_000;
    let modified = (metadata.last_write_time() as i64)
        .saturating_sub(TICKS_BEFORE_1970)
        .saturating_mul(100);
    Stamp {
        device: 0,
        inode: metadata.creation_time(),
        size: metadata.len(),
        modified,
        changed: modified,
        has_other_names: false,
        is_file: metadata.is_file(),
    }
}
