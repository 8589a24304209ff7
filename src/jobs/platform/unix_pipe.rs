//! The read end of a job's output, on POSIX.

use std::io::{self, PipeReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::READ_BYTES;

pub struct OutputPipe {
    reader: PipeReader,
    buffer: Vec<u8>,
}

impl OutputPipe {
    pub fn new(reader: PipeReader) -> io::Result<Self> {
        Ok(Self {
            reader,
            buffer: vec![0; READ_BYTES],
        })
    }

    /// What arrives within `wait`, which may be nothing. `None` at the end.
    pub fn read(&mut self, wait: Duration) -> Option<&[u8]> {
        let wait = Timespec::try_from(wait).ok()?;
        if poll(&mut [PollFd::new(&self.reader, PollFlags::IN)], Some(&wait)).unwrap_or(0) == 0 {
            return Some(&[]);
        }
        match self.reader.read(&mut self.buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Some(&[]),
            Ok(0) | Err(_) => None,
            Ok(length) => Some(&self.buffer[..length]),
        }
    }

    /// Whether any process still holds the write end.
    pub fn has_writer(&self) -> bool {
        let mut polled = [PollFd::new(&self.reader, PollFlags::IN)];
        let _ = poll(&mut polled, Some(&Timespec::default()));
        !polled[0].revents().contains(PollFlags::HUP)
    }

    /// Hands the pipe to a process that outlives the host and ends with the last writer. With no
    /// reader, a writer's next print would kill it.
    pub fn discard_rest(self) {
        let _ = Command::new("cat")
            .stdin(self.reader)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .current_dir("/")
            .process_group(0)
            .spawn();
    }
}
