use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd};

use super::StampSource;
use super::records::{COMMON_ATTRIBUTES, FILE_ATTRIBUTES};
use crate::platform::system::{is_on, stamp_at};
use crate::platform::{Dir, Stamp};

const REQUEST: libc::attrlist = libc::attrlist {
    bitmapcount: libc::ATTR_BIT_MAP_COUNT,
    reserved: 0,
    commonattr: libc::ATTR_CMN_RETURNED_ATTRS
        | libc::ATTR_CMN_NAME
        | libc::ATTR_CMN_DEVID
        | libc::ATTR_CMN_OBJTYPE
        | libc::ATTR_CMN_MODTIME
        | libc::ATTR_CMN_CHGTIME
        | libc::ATTR_CMN_FLAGS
        | libc::ATTR_CMN_FILEID,
    volattr: 0,
    dirattr: 0,
    fileattr: libc::ATTR_FILE_LINKCOUNT | libc::ATTR_FILE_DATALENGTH,
    forkattr: 0,
};
const _: () = assert!(REQUEST.commonattr == COMMON_ATTRIBUTES);
const _: () = assert!(REQUEST.fileattr == FILE_ATTRIBUTES);

impl StampSource for Dir {
    fn stat(&self, name: &OsStr) -> io::Result<Stamp> {
        stamp_at(self.as_fd(), Some(name))
    }

    /// APFS counts every entry as a link to its directory.
    fn entry_count(&self) -> Option<usize> {
        if !is_on(self, &["apfs"]) {
            return None;
        }
        Some(rustix::fs::fstat(self).ok()?.st_nlink.into())
    }

    /// This must not share a descriptor with `readdir`, and does not: a listing opens its own.
    fn read_records(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut request = REQUEST;
        // SAFETY: the request is an `attrlist`, and the size given is that of the buffer.
        let count = unsafe {
            libc::getattrlistbulk(
                self.as_fd().as_raw_fd(),
                (&raw mut request).cast(),
                buffer.as_mut_ptr().cast(),
                buffer.len(),
                0,
            )
        };
        usize::try_from(count).map_err(|_| io::Error::last_os_error())
    }
}
