//! Where a job's output goes: always to a window in memory, and to a log once one is needed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use parking_lot::{Mutex, MutexGuard};

use super::log::CappedLog;
use super::window::{END_BYTES, Window};

#[derive(Clone, Default)]
pub struct LogStatus {
    pub path: Option<PathBuf>,
    /// Why the log is missing or stops early. The job runs on regardless.
    pub error: Option<String>,
    pub has_gap: bool,
}

type Locate = Box<dyn FnOnce() -> io::Result<PathBuf> + Send>;

enum Log {
    Unopened { locate: Locate, cap: u64 },
    Open(CappedLog),
    Closed,
}

/// Only `log` is held while writing, and readers never take it, so a slow disk does not stall them.
pub struct Output {
    log: Mutex<Log>,
    status: Mutex<LogStatus>,
    window: Mutex<Window>,
}

impl Output {
    /// `locate` gives the log's path, if it comes to that.
    pub fn new(locate: impl FnOnce() -> io::Result<PathBuf> + Send + 'static, cap: u64) -> Self {
        let log = Log::Unopened {
            locate: Box::new(locate),
            cap,
        };
        Self {
            log: log.into(),
            status: Mutex::default(),
            window: Window::new().into(),
        }
    }

    /// The output of a job that an earlier process logged.
    pub fn recovered(path: PathBuf, tail_bytes: usize) -> Self {
        let mut window = Window::new();
        window.keep_only_tail(tail_bytes);
        let read = File::open(&path).and_then(|mut file| {
            // One byte more shows the window that there was earlier output.
            let wanted = tail_bytes.min(END_BYTES) as u64 + 1;
            file.seek(SeekFrom::Start(
                file.metadata()?.len().saturating_sub(wanted),
            ))?;
            let mut tail = Vec::new();
            file.take(wanted).read_to_end(&mut tail)?;
            window.push(&tail);
            Ok(())
        });
        let status = LogStatus {
            path: Some(path),
            error: read.err().map(|e| e.to_string()),
            has_gap: false,
        };
        Self {
            log: Log::Closed.into(),
            status: status.into(),
            window: window.into(),
        }
    }

    pub fn window(&self) -> MutexGuard<'_, Window> {
        self.window.lock()
    }

    pub fn log_status(&self) -> LogStatus {
        self.status.lock().clone()
    }

    pub fn append(&self, bytes: &[u8]) {
        let mut log = self.log.lock();
        if !self.window().has_room_for(bytes) {
            self.open(&mut log);
        }
        self.write(&mut log, bytes);
        self.window().push(bytes);
    }

    /// Starts the log, if the amount of output has not done so already.
    pub fn start_log(&self) {
        let mut log = self.log.lock();
        self.open(&mut log);
        if self.window().has_ended() {
            *log = Log::Closed;
        }
    }

    pub fn end(&self) {
        let mut log = self.log.lock();
        self.window().end();
        if let Log::Open(_) = *log {
            *log = Log::Closed;
        }
    }

    fn open(&self, log: &mut Log) {
        match std::mem::replace(log, Log::Closed) {
            Log::Unopened { locate, cap } => {
                match locate().and_then(|path| Ok((CappedLog::create(&path, cap)?, path))) {
                    Ok((file, path)) => {
                        *log = Log::Open(file);
                        self.status.lock().path = Some(path);
                        let so_far = self.window().head().to_vec();
                        self.write(log, &so_far);
                    }
                    Err(error) => self.status.lock().error = Some(error.to_string()),
                }
            }
            other => *log = other,
        }
    }

    fn write(&self, log: &mut Log, bytes: &[u8]) {
        let Log::Open(file) = log else { return };
        match file.append(bytes) {
            Ok(()) => self.status.lock().has_gap = file.has_gap(),
            Err(error) => {
                self.status.lock().error = Some(error.to_string());
                *log = Log::Closed;
            }
        }
    }
}
