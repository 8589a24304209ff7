//! Where a job's output goes: always to a buffer in memory, and to a log once one is needed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};

use super::buffer::{END_BYTES, OutputBuffer};
use super::log::CappedLog;

#[derive(Clone, Default)]
pub struct LogStatus {
    pub path: Option<PathBuf>,
    /// Why the log is missing or stops early. The job runs on regardless.
    pub error: Option<String>,
    pub has_gap: bool,
}

type LogLocator = Box<dyn FnOnce() -> io::Result<PathBuf> + Send>;

enum LogState {
    Unopened { locate: LogLocator, cap: u64 },
    Open(CappedLog),
    Closed,
}

/// Only `log` is held while writing, and readers never take it, so a slow disk does not stall them.
pub struct JobOutput {
    log: Mutex<LogState>,
    status: Mutex<LogStatus>,
    buffer: Mutex<OutputBuffer>,
}

impl JobOutput {
    /// `locate` gives the log's path. It is called only if a log is needed.
    pub fn new(locate: impl FnOnce() -> io::Result<PathBuf> + Send + 'static, cap: u64) -> Self {
        let log = LogState::Unopened {
            locate: Box::new(locate),
            cap,
        };
        Self {
            log: log.into(),
            status: Mutex::default(),
            buffer: OutputBuffer::new().into(),
        }
    }

    /// The output of a job that an earlier process logged.
    pub fn recovered(path: PathBuf, tail_bytes: usize) -> Self {
        let mut buffer = OutputBuffer::new();
        buffer.keep_only_tail(tail_bytes);
        // One byte more shows the buffer that there was earlier output.
        let error = match read_tail(&path, tail_bytes.min(END_BYTES) as u64 + 1) {
            Ok(tail) => {
                buffer.push(&tail);
                None
            }
            Err(error) => Some(error.to_string()),
        };
        let status = LogStatus {
            path: Some(path),
            error,
            has_gap: false,
        };
        Self {
            log: LogState::Closed.into(),
            status: status.into(),
            buffer: buffer.into(),
        }
    }

    pub fn buffer(&self) -> MutexGuard<'_, OutputBuffer> {
        self.buffer.lock()
    }

    pub fn log_status(&self) -> LogStatus {
        self.status.lock().clone()
    }

    pub fn append(&self, bytes: &[u8]) {
        let mut log = self.log.lock();
        if !self.buffer().has_room_for(bytes) {
            self.open(&mut log);
        }
        self.write(&mut log, bytes);
        self.buffer().push(bytes);
    }

    /// Starts the log, if the amount of output has not done so already.
    pub fn start_log(&self) {
        let mut log = self.log.lock();
        self.open(&mut log);
        if self.buffer().has_ended() {
            *log = LogState::Closed;
        }
    }

    pub fn end(&self) {
        let mut log = self.log.lock();
        self.buffer().end();
        if let LogState::Open(_) = *log {
            *log = LogState::Closed;
        }
    }

    /// Creates the log and fills it with the output so far, unless that has been tried before.
    fn open(&self, log: &mut LogState) {
        let (locate, cap) = match std::mem::replace(log, LogState::Closed) {
            LogState::Unopened { locate, cap } => (locate, cap),
            other => {
                *log = other;
                return;
            }
        };
        let created = locate().and_then(|path| {
            let file = CappedLog::create(&path, cap)?;
            Ok((file, path))
        });
        match created {
            Ok((file, path)) => {
                *log = LogState::Open(file);
                self.status.lock().path = Some(path);
                let so_far = self.buffer().head().to_vec();
                self.write(log, &so_far);
            }
            Err(error) => self.status.lock().error = Some(error.to_string()),
        }
    }

    fn write(&self, log: &mut LogState, bytes: &[u8]) {
        let LogState::Open(file) = log else { return };
        match file.append(bytes) {
            Ok(()) => self.status.lock().has_gap = file.has_gap(),
            Err(error) => {
                self.status.lock().error = Some(error.to_string());
                *log = LogState::Closed;
            }
        }
    }
}

fn read_tail(path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let start = file.metadata()?.len().saturating_sub(bytes);
    file.seek(SeekFrom::Start(start))?;
    let mut tail = Vec::new();
    file.take(bytes).read_to_end(&mut tail)?;
    Ok(tail)
}
