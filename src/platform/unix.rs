use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags};
use rustix::io::Errno;

use super::stamp::nanoseconds;
use super::{EntryKind, Stamp};

/// `NONBLOCK`, so that a FIFO put in a file's place cannot hang the open.
const READ: OFlags = OFlags::RDONLY
    .union(OFlags::CLOEXEC)
    .union(OFlags::NONBLOCK)
    .union(OFlags::NOCTTY);

#[cfg(target_os = "linux")]
const OVERLAY: u32 = 0x794C_7630;

/// It is open for one call at most, which lets it answer with stamps that it took earlier.
pub struct Dir {
    handle: OwnedFd,
    #[cfg(target_os = "macos")]
    stamps: super::bulk_stamps::BulkStamps,
}

impl Dir {
    pub fn open(real: &Path) -> io::Result<Self> {
        Ok(Self {
            handle: retry_open(|| open_without_links(real, READ | OFlags::DIRECTORY))?,
            #[cfg(target_os = "macos")]
            stamps: Default::default(),
        })
    }

    pub fn list(&self, mut each: impl FnMut(&OsStr, EntryKind)) -> io::Result<()> {
        let mut emit = |name: &std::ffi::CStr, mut file_type| {
            if matches!(name.to_bytes(), b"." | b"..") {
                return;
            }
            if file_type == FileType::Unknown {
                // An entry that cannot be examined is taken for a file, so that opening it reports why.
                file_type = fs::statat(self, name, AtFlags::SYMLINK_NOFOLLOW)
                    .map_or(FileType::RegularFile, |stat| {
                        FileType::from_raw_mode(stat.st_mode)
                    });
            }
            let kind = match file_type {
                FileType::RegularFile => EntryKind::File,
                FileType::Directory => EntryKind::Directory,
                FileType::Symlink => EntryKind::Symlink,
                _ => EntryKind::Special,
            };
            each(OsStr::from_bytes(name.to_bytes()), kind);
        };
        #[cfg(target_os = "linux")]
        {
            let mut buffer = [std::mem::MaybeUninit::uninit(); 32 << 10];
            let mut entries = fs::RawDir::new(self, &mut buffer);
            while let Some(entry) = entries.next().transpose()? {
                emit(entry.file_name(), entry.file_type());
            }
        }
        #[cfg(not(target_os = "linux"))]
        for entry in fs::Dir::read_from(self)? {
            let entry = entry?;
            emit(entry.file_name(), entry.file_type());
        }
        Ok(())
    }

    pub fn stamp(&self) -> io::Result<Stamp> {
        stamp_at(self.as_fd(), None)
    }

    pub fn stamp_of(&self, name: &OsStr) -> io::Result<Stamp> {
        #[cfg(target_os = "macos")]
        return self.stamps.stamp_of(self, name);
        #[cfg(not(target_os = "macos"))]
        stamp_at(self.as_fd(), Some(name))
    }

    pub fn open_file(&self, name: &OsStr) -> io::Result<File> {
        retry_open(|| fs::openat(self, name, READ | OFlags::NOFOLLOW, Mode::empty()))
            .map(File::from)
    }
}

impl AsFd for Dir {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.handle.as_fd()
    }
}

pub fn open_file(real: &Path) -> io::Result<File> {
    retry_open(|| open_without_links(real, READ)).map(File::from)
}

pub fn stamp(file: &File) -> io::Result<Stamp> {
    stamp_at(file.as_fd(), None)
}

/// A positioned read, which also fails on a FIFO instead of taking its data.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    Ok(rustix::io::retry_on_intr(|| {
        rustix::io::pread(file, &mut *buffer, offset)
    })?)
}

/// Whether this is a local disk's file system, where every change moves a stamp and only the end of
/// a file makes a read short.
#[cfg(target_os = "linux")]
pub fn is_local_disk(handle: &impl AsFd) -> bool {
    const EXT: u32 = 0xEF53;
    const XFS: u32 = 0x5846_5342;
    const BTRFS: u32 = 0x9123_683E;
    const F2FS: u32 = 0xF2F5_2010;
    const ZFS: u32 = 0x2FC1_2FC1;
    const BCACHEFS: u32 = 0xCA45_1A4E;
    fs::fstatfs(handle).is_ok_and(|system| {
        matches!(
            system.f_type as u32,
            EXT | XFS | BTRFS | F2FS | ZFS | BCACHEFS | OVERLAY
        )
    })
}

#[cfg(target_os = "macos")]
pub fn is_local_disk(handle: &impl AsFd) -> bool {
    is_on(handle, &["apfs", "hfs"])
}

#[cfg(target_os = "macos")]
pub(super) fn is_on(handle: &impl AsFd, file_systems: &[&str]) -> bool {
    fs::fstatfs(handle).is_ok_and(|system| {
        let name = system.f_fstypename.map(|letter| letter as u8);
        std::ffi::CStr::from_bytes_until_nul(&name)
            .is_ok_and(|name| name.to_str().is_ok_and(|name| file_systems.contains(&name)))
    })
}

/// Nothing is known of this system's stamps, so nothing is remembered.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn is_local_disk(_: &impl AsFd) -> bool {
    false
}

#[cfg(target_os = "linux")]
pub fn is_overlay(file: &File) -> bool {
    fs::fstatfs(file).is_ok_and(|system| system.f_type as u32 == OVERLAY)
}

/// Refuses a link anywhere in the path, so that one swapped in mid-call cannot lead outside the roots.
fn open_without_links(real: &Path, flags: OFlags) -> rustix::io::Result<OwnedFd> {
    #[cfg(target_os = "linux")]
    match fs::openat2(
        fs::CWD,
        real,
        flags,
        Mode::empty(),
        fs::ResolveFlags::NO_SYMLINKS,
    ) {
        // A kernel before 5.6, a sandbox's filter, or a path longer than PATH_MAX.
        Err(Errno::NOSYS | Errno::PERM | Errno::NAMETOOLONG) => {}
        opened => return opened,
    }
    #[cfg(target_os = "macos")]
    match fs::open(
        real,
        flags | OFlags::from_bits_retain(libc::O_NOFOLLOW_ANY as _),
        Mode::empty(),
    ) {
        // PATH_MAX is only 1,024 bytes here.
        Err(Errno::NAMETOOLONG) => {}
        opened => return opened,
    }
    // macOS has no O_PATH, so each directory on the way has to be readable.
    #[cfg(target_os = "macos")]
    let access = OFlags::RDONLY;
    #[cfg(not(target_os = "macos"))]
    let access = OFlags::PATH;
    let step = access | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let mut parent = fs::open("/", step, Mode::empty())?;
    for name in real.parent().into_iter().flatten() {
        parent = fs::openat(&parent, name, step, Mode::empty())?;
    }
    fs::openat(
        &parent,
        real.file_name().unwrap_or(".".as_ref()),
        flags | OFlags::NOFOLLOW,
        Mode::empty(),
    )
}

/// Other workers give their descriptors back within moments, so running out is worth a short wait.
fn retry_open(open: impl Fn() -> rustix::io::Result<OwnedFd>) -> io::Result<OwnedFd> {
    for _ in 0..100 {
        match open() {
            Err(Errno::MFILE | Errno::NFILE | Errno::INTR) => {
                std::thread::sleep(Duration::from_millis(1))
            }
            opened => return Ok(opened?),
        }
    }
    Ok(open()?)
}

pub fn is_out_of_descriptors(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::MFILE | Errno::NFILE)
    )
}

/// The stamp of `handle`, or of the entry `name` in it.
#[allow(
    clippy::unnecessary_cast,
    reason = "the field types differ between systems"
)]
pub(super) fn stamp_at(handle: BorrowedFd, name: Option<&OsStr>) -> io::Result<Stamp> {
    #[cfg(target_os = "linux")]
    match stamp_by_statx(handle, name) {
        // A kernel before 4.11, or a sandbox's filter.
        Err(Errno::NOSYS) => {}
        stamp => return Ok(stamp?),
    }
    let stat = match name {
        Some(name) => fs::statat(handle, name, AtFlags::SYMLINK_NOFOLLOW)?,
        None => fs::fstat(handle)?,
    };
    Ok(Stamp {
        device: stat.st_dev as u64,
        inode: stat.st_ino as u64,
        size: stat.st_size as u64,
        modified: nanoseconds(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
        changed: nanoseconds(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        // Nothing here says that it is not mounted from elsewhere.
        has_other_names: true,
        is_file: FileType::from_raw_mode(stat.st_mode) == FileType::RegularFile,
    })
}

#[cfg(target_os = "linux")]
fn stamp_by_statx(handle: BorrowedFd, name: Option<&OsStr>) -> rustix::io::Result<Stamp> {
    use fs::{StatxAttributes, StatxFlags};
    let flags = AtFlags::SYMLINK_NOFOLLOW | AtFlags::NO_AUTOMOUNT | AtFlags::EMPTY_PATH;
    let name = name.unwrap_or_default();
    let stat = fs::statx(handle, name, flags, StatxFlags::BASIC_STATS)?;
    // A kernel before 5.8 leaves this attribute out of its mask.
    let may_be_mounted =
        (stat.stx_attributes | !stat.stx_attributes_mask).contains(StatxAttributes::MOUNT_ROOT);
    Ok(Stamp {
        device: fs::makedev(stat.stx_dev_major, stat.stx_dev_minor),
        inode: stat.stx_ino,
        size: stat.stx_size,
        modified: nanoseconds(stat.stx_mtime.tv_sec, stat.stx_mtime.tv_nsec.into()),
        changed: nanoseconds(stat.stx_ctime.tv_sec, stat.stx_ctime.tv_nsec.into()),
        has_other_names: stat.stx_nlink > 1 || may_be_mounted,
        is_file: FileType::from_raw_mode(stat.stx_mode.into()) == FileType::RegularFile,
    })
}
