//! Whether a file has pages that are waiting to be written. A write through a memory map moves the
//! stamp only if it lands on a clean page.

use std::fs::File;
use std::time::Duration;

#[cfg_attr(
    not(target_os = "linux"),
    expect(dead_code, reason = "only Linux can be asked")
)]
pub enum Pages {
    Clean,
    /// Some are dirty, or may be for any length of time.
    Dirty,
    /// Those that were dirty this long ago have been written since.
    CleanAfter(Duration),
}

/// macOS writes everything out every 30 s.
#[cfg(not(target_os = "linux"))]
pub fn pages(_: &File, _size: u64) -> Pages {
    Pages::CleanAfter(Duration::from_secs(60))
}

#[cfg(target_os = "linux")]
pub fn pages(file: &File, size: u64) -> Pages {
    /// A larger file could keep indexing waiting for the disk.
    const MAX_FLUSHED_BYTES: u64 = 1 << 20;

    // An overlay keeps no pages of its own, and `cachestat` does not look beneath it.
    match linux::page_counts(file) {
        Some((_, 1..)) => return Pages::Dirty,
        Some((1.., _)) => return Pages::Clean,
        Some(_) if !super::is_overlay(file) => return Pages::Clean,
        _ => {}
    }
    // `FIEMAP` does, on any kernel. It shows a new file that has no place on the disk yet, which is
    // left to the kernel's own pace. It cannot show pages that were overwritten, but can flush them.
    match linux::is_unplaced(file, false) {
        Some(true) => Pages::Dirty,
        Some(false) if size <= MAX_FLUSHED_BYTES && linux::is_unplaced(file, true).is_some() => {
            Pages::Clean
        }
        // What lies beneath may be tmpfs, whose pages are never written.
        None if super::is_overlay(file) => Pages::Dirty,
        _ => linux::write_back_time().map_or(Pages::Dirty, Pages::CleanAfter),
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, File};
    use std::os::fd::AsRawFd;
    use std::sync::LazyLock;
    use std::time::Duration;

    /// How many pages are cached, and how many of those are dirty. It takes Linux 6.5.
    pub fn page_counts(file: &File) -> Option<(u64, u64)> {
        const CACHESTAT: libc::c_long = 451;
        let whole_file = [0u64; 2];
        let mut pages = [0u64; 5];
        // SAFETY: the arrays have the layouts of `cachestat_range` and `cachestat`, and outlive the call.
        let status =
            unsafe { libc::syscall(CACHESTAT, file.as_raw_fd(), &whole_file, &mut pages, 0) };
        let [cached, dirty, ..] = pages;
        (status == 0).then_some((cached, dirty))
    }

    /// The kernel's `fiemap`, with room for one `fiemap_extent`.
    #[derive(Default)]
    #[repr(C)]
    struct ExtentMap {
        start: u64,
        length: u64,
        flags: u32,
        extents_found: u32,
        extents_wanted: u32,
        reserved: u32,
        extent_place: [u64; 5],
        extent_flags: u32,
        extent_reserved: [u32; 3],
    }

    /// Whether the file's first extent has yet to be allocated. `None` if the file system cannot say.
    pub fn is_unplaced(file: &File, flushes_first: bool) -> Option<bool> {
        const FS_IOC_FIEMAP: u32 = 0xC020_660B;
        const FLAG_SYNC: u32 = 1;
        const EXTENT_DELALLOC: u32 = 4;
        let mut map = ExtentMap {
            length: u64::MAX,
            flags: if flushes_first { FLAG_SYNC } else { 0 },
            extents_wanted: 1,
            ..ExtentMap::default()
        };
        // SAFETY: `map` has the layout that the call expects, and room for the extent that it asks for.
        let status = unsafe { libc::ioctl(file.as_raw_fd(), FS_IOC_FIEMAP as _, &mut map) };
        (status == 0).then_some(map.extent_flags & EXTENT_DELALLOC != 0)
    }

    /// Twice as long as the kernel lets a page stay dirty. `None` if it sets no limit.
    pub fn write_back_time() -> Option<Duration> {
        static TIME: LazyLock<Option<Duration>> = LazyLock::new(|| {
            let setting = |name| {
                let text = fs::read_to_string(format!("/proc/sys/vm/dirty_{name}_centisecs"));
                Some(Duration::from_millis(10) * text.ok()?.trim().parse().ok()?)
            };
            let interval = setting("writeback").filter(|interval| !interval.is_zero())?;
            Some(2 * (setting("expire")? + interval))
        });
        *TIME
    }
}
