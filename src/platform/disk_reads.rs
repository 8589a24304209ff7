//! How much this process has had to read from disks, rather than from the page cache.

/// A count that only grows: of 512-byte blocks on Linux, and of reads on macOS.
#[cfg(unix)]
pub fn disk_reads() -> u64 {
    // SAFETY: `rusage` is plain integers, and the call writes only to the one that it is given.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_inblock as u64
}

/// Windows counts reads from its cache along with the others.
#[cfg(windows)]
pub fn disk_reads() -> u64 {
    0
}
