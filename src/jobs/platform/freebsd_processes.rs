//! The running processes on FreeBSD, from `sysctl`.

use std::{io, ptr};

use libc::kinfo_proc;

use super::ProcessInfo;

pub fn pids() -> io::Result<Vec<u32>> {
    let processes = processes(libc::KERN_PROC_PROC, 0)?;
    Ok(processes.iter().map(|process| process.pid).collect())
}

/// Pids may be given out at random here, so all are listed.
pub fn pids_from(_first: u32) -> io::Result<Vec<u32>> {
    pids()
}

pub fn find(pid: u32) -> io::Result<Option<ProcessInfo>> {
    match processes(libc::KERN_PROC_PID, pid) {
        Err(error) if error.raw_os_error() == Some(libc::ESRCH) => Ok(None),
        found => Ok(found?.pop()),
    }
}

/// Entries that end in NUL; none if they cannot be read.
pub fn environment(pid: u32) -> Vec<u8> {
    query(libc::KERN_PROC_ENV, pid).unwrap_or_default()
}

/// Start times here are absolute.
pub fn boot() -> Option<String> {
    None
}

fn processes(subject: i32, pid: u32) -> io::Result<Vec<ProcessInfo>> {
    let parse = |bytes: &[u8]| {
        // SAFETY: the bytes are one whole struct, of integers and raw pointers.
        let info: kinfo_proc = unsafe { ptr::read_unaligned(bytes.as_ptr().cast()) };
        ProcessInfo {
            pid: info.ki_pid as u32,
            parent: info.ki_ppid as u32,
            group: info.ki_pgid as u32,
            session: info.ki_sid as u32,
            started: info.ki_start.tv_sec as u64 * 1_000_000 + info.ki_start.tv_usec as u64,
            dead: info.ki_stat == libc::SZOMB,
        }
    };
    let bytes = query(subject, pid)?;
    Ok(bytes
        .chunks_exact(size_of::<kinfo_proc>())
        .map(parse)
        .collect())
}

fn query(subject: i32, pid: u32) -> io::Result<Vec<u8>> {
    let name = [libc::CTL_KERN, libc::KERN_PROC, subject, pid as i32];
    let read = |buffer: *mut u8, mut length: usize| {
        // SAFETY: the buffer is null, which asks for the length, or has that length.
        let status =
            unsafe { libc::sysctl(name.as_ptr(), 4, buffer.cast(), &mut length, ptr::null(), 0) };
        match status {
            0 => Ok(length),
            _ => Err(io::Error::last_os_error()),
        }
    };
    // More processes may start between the two calls.
    let mut buffer = vec![0; 2 * read(ptr::null_mut(), 0)?];
    let length = read(buffer.as_mut_ptr(), buffer.len())?;
    buffer.truncate(length);
    Ok(buffer)
}
