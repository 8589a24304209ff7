//! How much this process has had to read from disks, rather than from the page cache.

/// A count that only grows: of 512-byte blocks on Linux, and of reads on FreeBSD.
#[cfg(all(unix, not(target_os = "macos")))]
pub fn disk_reads() -> u64 {
    // SAFETY: `rusage` is plain integers, and the call writes only to the one that it is given.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_inblock as u64
}

/// In 512-byte blocks. `getrusage` here counts only the buffer cache, which files' data bypasses.
#[cfg(target_os = "macos")]
pub fn disk_reads() -> u64 {
    // SAFETY: the struct is plain integers, and the one that this flavor fills.
    let usage = unsafe {
        let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
        let buffer = (&raw mut usage).cast();
        libc::proc_pid_rusage(libc::getpid(), libc::RUSAGE_INFO_V2, buffer);
        usage
    };
    usage.ri_diskio_bytesread / 512
}

/// Windows counts reads from its cache along with the others.
#[cfg(windows)]
pub fn disk_reads() -> u64 {
    0
}
