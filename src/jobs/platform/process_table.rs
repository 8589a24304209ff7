//! The running processes, on each Unix system.
//!
//! Not `sysinfo`: its start times are whole seconds that move with the clock, and it raises the
//! host's descriptor limit.

pub use source::{boot, environment, find, pids, pids_from};

/// The start time of a process that the system will not date. It is later than any other, so such a
/// process may belong to any job.
pub const UNKNOWN_START: u64 = u64::MAX;

pub struct ProcessInfo {
    pub pid: u32,
    pub parent: u32,
    pub group: u32,
    pub session: u32,
    pub started: u64,
    /// Exited, and not yet reaped.
    pub dead: bool,
}

#[cfg(any(target_os = "linux", target_os = "android"))]
mod source {
    use std::io::Read;
    use std::sync::OnceLock;
    use std::time::Duration;
    use std::{fs, io, thread};

    use super::ProcessInfo;

    /// Up to this many pids are tried one by one. More are quicker to list.
    const MAX_TRIED_PIDS: u32 = 64;
    /// How many milliseconds an `exec` is given to put the new environment in place.
    const EXEC_WAIT_MS: usize = 200;

    pub fn pids() -> io::Result<Vec<u32>> {
        Ok(fs::read_dir("/proc")?
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
            .collect())
    }

    /// Covers `first`, which must be recent, and every pid given out since.
    pub fn pids_from(first: u32) -> io::Result<Vec<u32>> {
        match latest_pid() {
            Some(latest) if latest >= first && latest - first < MAX_TRIED_PIDS => {
                Ok((first..=latest).collect())
            }
            Some(latest) if latest >= first => {
                let mut pids = pids()?;
                pids.retain(|&pid| pid >= first);
                Ok(pids)
            }
            // The pids have wrapped around, or this kernel does not tell.
            _ => pids(),
        }
    }

    /// Not from `/proc/loadavg`, which container runtimes replace with a file of their own.
    fn latest_pid() -> Option<u32> {
        let text = fs::read_to_string("/proc/sys/kernel/ns_last_pid").ok()?;
        text.trim().parse().ok()
    }

    /// Fails only if there is no telling whether the process exists.
    pub fn find(pid: u32) -> io::Result<Option<ProcessInfo>> {
        match fs::read(format!("/proc/{pid}/stat")) {
            Ok(stat) => Ok(parse(pid, &String::from_utf8_lossy(&stat))),
            Err(error) => match error.raw_os_error() {
                Some(libc::ENOENT | libc::ESRCH | libc::EACCES | libc::EPERM) => Ok(None),
                _ => Err(error),
            },
        }
    }

    /// Fields are numbered as in proc_pid_stat(5). The second is a name that may hold anything.
    fn stat_field(stat: &str, number: usize) -> Option<&str> {
        let (_, after_name) = stat.rsplit_once(") ")?;
        after_name.split(' ').nth(number - 3)
    }

    fn parse(pid: u32, stat: &str) -> Option<ProcessInfo> {
        let field = |number| stat_field(stat, number);
        // A thread answers to its id too, though `/proc` does not list it. It has no exit signal.
        if field(38)? == "-1" {
            return None;
        }
        Some(ProcessInfo {
            pid,
            parent: field(4)?.parse().ok()?,
            group: field(5)?.parse().ok()?,
            session: field(6)?.parse().ok()?,
            started: field(22)?.parse().ok()?,
            // A process whose main thread has exited shows as a zombie while its other threads run.
            dead: matches!(field(3)?, "Z" | "X") && matches!(field(20)?, "0" | "1"),
        })
    }

    /// Entries that end in NUL; none if they cannot be read.
    pub fn environment(pid: u32) -> Vec<u8> {
        // During an `exec` the file is empty, and a daemon is often there just as its shell exits.
        for _ in 0..EXEC_WAIT_MS {
            // With room for it all, it comes in one read, which an `exec` cannot cut short.
            let mut entries = Vec::with_capacity(64 * 1024);
            let read = fs::File::open(format!("/proc/{pid}/environ"))
                .and_then(|mut file| file.read_to_end(&mut entries));
            if read.is_err() || !entries.is_empty() || has_no_environment(pid) {
                return entries;
            }
            thread::sleep(Duration::from_millis(1));
        }
        Vec::new()
    }

    fn has_no_environment(pid: u32) -> bool {
        let Ok(stat) = fs::read_to_string(format!("/proc/{pid}/stat")) else {
            return true;
        };
        let has_memory = stat_field(&stat, 23) != Some("0");
        let program_is_loaded = stat_field(&stat, 26) != Some("0");
        let environment_is_empty = stat_field(&stat, 50) == stat_field(&stat, 51);
        !has_memory || (program_is_loaded && environment_is_empty)
    }

    pub fn boot() -> Option<String> {
        static BOOT: OnceLock<String> = OnceLock::new();
        if BOOT.get().is_none() {
            // A failure is not remembered, since it may only mean that descriptors ran out.
            let id = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
            let _ = BOOT.set(id.trim().to_owned());
        }
        BOOT.get().cloned()
    }
}

#[cfg(target_os = "macos")]
mod source {
    use std::ptr::null_mut;
    use std::{io, mem};

    use super::{ProcessInfo, UNKNOWN_START};

    /// macOS never gives out a higher pid.
    const MAX_PIDS: usize = 100_000;
    /// `kern.argmax`: arguments and environment together.
    const MAX_ARGUMENT_BYTES: usize = 1024 * 1024;

    pub fn pids() -> io::Result<Vec<u32>> {
        let mut pids = vec![0u32; MAX_PIDS];
        // SAFETY: the size given is that of the buffer.
        let count = unsafe {
            libc::proc_listallpids(pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as i32)
        };
        if count <= 0 {
            return Err(io::Error::last_os_error());
        }
        pids.truncate(count as usize);
        Ok(pids)
    }

    /// Covers `first`, which must be recent, and every pid given out since.
    pub fn pids_from(first: u32) -> io::Result<Vec<u32>> {
        const RECENT_PIDS: usize = 20_000;
        let mut pids = pids()?;
        // Pids are given out in order, and wrap around.
        pids.retain(|&pid| (pid as usize + MAX_PIDS - first as usize) % MAX_PIDS < RECENT_PIDS);
        Ok(pids)
    }

    pub fn find(pid: u32) -> io::Result<Option<ProcessInfo>> {
        // SAFETY: each struct is the one that its flavor fills. `getsid` takes no pointer.
        let (short, full, session) = unsafe {
            (
                pid_info::<libc::proc_bsdshortinfo>(pid, libc::PROC_PIDT_SHORTBSDINFO),
                // This is refused for another user's process, such as one run with `sudo`.
                pid_info::<libc::proc_bsdinfo>(pid, libc::PROC_PIDTBSDINFO),
                libc::getsid(pid as i32),
            )
        };
        Ok(short.map(|short| ProcessInfo {
            pid,
            parent: short.pbsi_ppid,
            group: short.pbsi_pgid,
            session: session as u32,
            started: full.map_or(UNKNOWN_START, |full| {
                full.pbi_start_tvsec * 1_000_000 + full.pbi_start_tvusec
            }),
            dead: short.pbsi_status == libc::SZOMB,
        }))
    }

    /// # Safety
    /// `Info` must be plain integers.
    unsafe fn pid_info<Info>(pid: u32, flavor: i32) -> Option<Info> {
        const WITH_ZOMBIES: u64 = 1;
        let size = size_of::<Info>() as i32;
        // SAFETY: any bytes are a valid `Info`, and the size given is its own.
        unsafe {
            let mut info: Info = mem::zeroed();
            let buffer = (&raw mut info).cast();
            let written = libc::proc_pidinfo(pid as i32, flavor, WITH_ZOMBIES, buffer, size);
            (written == size).then_some(info)
        }
    }

    /// Entries that end in NUL, after the arguments; none if they cannot be read.
    pub fn environment(pid: u32) -> Vec<u8> {
        let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid as i32];
        let mut buffer = vec![0u8; MAX_ARGUMENT_BYTES];
        let mut length = buffer.len();
        // SAFETY: both lengths are those of their buffers.
        let status = unsafe {
            libc::sysctl(
                name.as_mut_ptr(),
                3,
                buffer.as_mut_ptr().cast(),
                &mut length,
                null_mut(),
                0,
            )
        };
        buffer.truncate(if status == 0 { length } else { 0 });
        buffer
    }

    /// Start times here are absolute.
    pub fn boot() -> Option<String> {
        None
    }
}

#[cfg(target_os = "freebsd")]
#[path = "freebsd_processes.rs"]
mod source;
