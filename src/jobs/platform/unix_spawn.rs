//! Starting a shell in a session of its own, which has no terminal for a password prompt to take
//! over. Node ignores some signals, so every one is put back to its default.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{self, Pid};

/// `command` must name its directory and its whole environment. The caller reaps the process.
pub fn spawn_session(
    mut command: Command,
    input: Option<PipeReader>,
    output: PipeWriter,
) -> io::Result<Pid> {
    let input: OwnedFd = match input {
        Some(input) => input.into(),
        None => File::open("/dev/null")?.into(),
    };
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if let Some(pid) = without_fork::spawn(&command, &input, &output)? {
        return Ok(pid);
    }
    command
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(output);
    // SAFETY: `detach` makes only async-signal-safe calls.
    let child = unsafe { command.pre_exec(detach) }.spawn()?;
    Ok(Pid::from_child(&child))
}

/// Runs between fork and exec.
fn detach() -> io::Result<()> {
    for signal in 1..32 {
        // SAFETY: restoring a default disposition installs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    process::setsid()?;
    Ok(())
}

/// A fork takes longer the more memory the host has. `Command` avoids one only if it need not
/// start a session.
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod without_fork {
    use std::ffi::{CString, OsStr, c_char, c_int};
    use std::io::{self, PipeWriter};
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;
    use std::process::Command;
    use std::{iter, mem, ptr};

    use libc::{posix_spawn_file_actions_t, posix_spawnattr_t};
    use rustix::process::Pid;

    #[cfg(target_os = "linux")]
    const SYSTEM_FLAGS: c_int = libc::POSIX_SPAWN_SETSID as c_int;
    /// `POSIX_SPAWN_SETSID`, which `libc` lacks here. A new pipe is inheritable for a moment on
    /// macOS, so descriptors that were not asked for are closed.
    #[cfg(target_os = "macos")]
    const SYSTEM_FLAGS: c_int = 0x0400 | libc::POSIX_SPAWN_CLOEXEC_DEFAULT;

    type AddChdir = unsafe extern "C" fn(*mut posix_spawn_file_actions_t, *const c_char) -> c_int;

    /// `None` if this needs a fork after all.
    pub fn spawn(
        command: &Command,
        input: &OwnedFd,
        output: &PipeWriter,
    ) -> io::Result<Option<Pid>> {
        // `posix_spawnp` would search the host's PATH, not the command's.
        let is_absolute = Path::new(command.get_program()).is_absolute();
        let (true, Some(add_chdir), Some(cwd)) =
            (is_absolute, find_add_chdir(), command.get_current_dir())
        else {
            return Ok(None);
        };
        let cwd = CString::new(cwd.as_os_str().as_bytes())?;
        let arguments = iter::once(command.get_program())
            .chain(command.get_args())
            .map(|argument| CString::new(argument.as_bytes()))
            .collect::<Result<Vec<_>, _>>()?;
        let variables = command
            .get_envs()
            .filter_map(|(name, value)| Some([name, value?].map(OsStr::as_bytes).join(&b'=')))
            .map(CString::new)
            .collect::<Result<Vec<_>, _>>()?;

        let flags = SYSTEM_FLAGS | libc::POSIX_SPAWN_SETSIGDEF | libc::POSIX_SPAWN_SETSIGMASK;
        let mut pid = 0;
        // SAFETY: both structs are initialised before use and never moved, a signal set is plain
        // bits, and every string and list ends in NUL and outlives the call.
        let spawned = unsafe {
            let mut actions = mem::zeroed();
            check(libc::posix_spawn_file_actions_init(&mut actions))?;
            let actions = Actions(&mut actions);
            let streams = [input.as_raw_fd(), output.as_raw_fd(), output.as_raw_fd()];
            for (target, source) in (0..).zip(streams) {
                check(libc::posix_spawn_file_actions_adddup2(
                    actions.0, source, target,
                ))?;
            }
            check(add_chdir(actions.0, cwd.as_ptr()))?;

            let mut attributes = mem::zeroed();
            check(libc::posix_spawnattr_init(&mut attributes))?;
            let attributes = Attributes(&mut attributes);
            let mut signals: libc::sigset_t = mem::zeroed();
            check(libc::posix_spawnattr_setsigmask(attributes.0, &signals))?;
            // `sigfillset` leaves out glibc's own signals, which the child would then ignore.
            ptr::write_bytes(&raw mut signals, 0xFF, 1);
            check(libc::posix_spawnattr_setsigdefault(attributes.0, &signals))?;
            check(libc::posix_spawnattr_setflags(attributes.0, flags as _))?;

            libc::posix_spawn(
                &mut pid,
                arguments[0].as_ptr(),
                actions.0,
                attributes.0,
                pointers(&arguments).as_ptr(),
                pointers(&variables).as_ptr(),
            )
        };
        // Only `execvp` runs a script that has no `#!` line.
        if spawned == libc::ENOEXEC {
            return Ok(None);
        }
        check(spawned)?;
        Ok(Pid::from_raw(pid))
    }

    /// It came with glibc 2.29 and macOS 10.15. A system that has it also has `POSIX_SPAWN_SETSID`.
    fn find_add_chdir() -> Option<AddChdir> {
        let name = c"posix_spawn_file_actions_addchdir_np";
        // SAFETY: the symbol is null, or a function with that signature.
        unsafe {
            let symbol = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
            mem::transmute::<*mut libc::c_void, Option<AddChdir>>(symbol)
        }
    }

    fn pointers(strings: &[CString]) -> Vec<*mut c_char> {
        let pointers = strings.iter().map(|string| string.as_ptr().cast_mut());
        pointers.chain([ptr::null_mut()]).collect()
    }

    fn check(status: c_int) -> io::Result<()> {
        match status {
            0 => Ok(()),
            code => Err(io::Error::from_raw_os_error(code)),
        }
    }

    struct Actions(*mut posix_spawn_file_actions_t);

    impl Drop for Actions {
        fn drop(&mut self) {
            // SAFETY: it was initialised, and is not used again.
            unsafe { libc::posix_spawn_file_actions_destroy(self.0) };
        }
    }

    struct Attributes(*mut posix_spawnattr_t);

    impl Drop for Attributes {
        fn drop(&mut self) {
            // SAFETY: it was initialised, and is not used again.
            unsafe { libc::posix_spawnattr_destroy(self.0) };
        }
    }
}
