//! Gathering files' matches in any order, while keeping just the first lines in path order.

use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::slice::ParallelSliceMut;

use crate::request::{MAX_KEPT_LINES, Retention};
use crate::snapshot::line::Width;
use crate::snapshot::{FileMatches, Line, Matches, Partial};

/// Admits lines up to the caps. Once it turns one down it turns down the rest, so that what is kept
/// is always an unbroken start.
#[derive(Clone, Copy, Default)]
pub struct Room {
    max_lines: usize,
    max_bytes: usize,
    lines: usize,
    bytes: usize,
    is_closed: bool,
}

impl Room {
    fn new(max_lines: usize, max_bytes: usize) -> Self {
        Self {
            max_lines,
            max_bytes,
            ..Self::default()
        }
    }

    pub fn renewed(self) -> Self {
        Self::new(self.max_lines, self.max_bytes)
    }

    pub fn take(&mut self, line: &Line) -> bool {
        self.is_closed |=
            self.lines == self.max_lines || self.bytes + line.bytes() > self.max_bytes;
        if !self.is_closed {
            (self.lines, self.bytes) = (self.lines + 1, self.bytes + line.bytes());
        }
        !self.is_closed
    }

    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}

pub struct Collector {
    retention: Option<Retention>,
    total: AtomicUsize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    files: Vec<FileMatches>,
    /// The files that hold lines, the last in path order on top, as path, place in `files` and bytes.
    holders: BinaryHeap<(String, usize, usize)>,
    lines: usize,
    bytes: usize,
}

impl Collector {
    pub fn new(retention: Option<Retention>) -> Self {
        Self {
            retention,
            total: AtomicUsize::new(0),
            state: Mutex::default(),
        }
    }

    pub fn total(&self) -> usize {
        self.total.load(Relaxed)
    }

    /// None for a file that sorts after enough lines to fill the caps.
    pub fn room_for(&self, path: impl FnOnce() -> String) -> Room {
        let max_bytes = self.max_bytes();
        let state = self.state.lock();
        let is_full = state.lines >= MAX_KEPT_LINES || state.bytes > max_bytes;
        let is_past = is_full
            && state
                .holders
                .peek()
                .is_some_and(|(last, ..)| *last < path());
        Room::new(if is_past { 0 } else { MAX_KEPT_LINES }, max_bytes)
    }

    pub fn add(&self, file: FileMatches) {
        self.total.fetch_add(file.count, Relaxed);
        let (holder, bytes) = (
            file.path.clone(),
            file.lines.iter().map(Line::bytes).sum::<usize>(),
        );
        let state = &mut *self.state.lock();
        (state.lines, state.bytes) = (state.lines + file.kept, state.bytes + bytes);
        state.holders.push((holder, state.files.len(), bytes));
        state.files.push(file);
        while let Some(&(_, last, last_bytes)) = state.holders.peek() {
            let last = &mut state.files[last];
            let (lines, bytes) = (state.lines - last.kept, state.bytes - last_bytes);
            if lines < MAX_KEPT_LINES && bytes <= self.max_bytes() {
                break;
            }
            self.cut(last, 0);
            (state.lines, state.bytes) = (lines, bytes);
            state.holders.pop();
        }
    }

    pub fn finish(self, stop_after: usize) -> Matches {
        let mut files = std::mem::take(&mut self.state.lock().files);
        files.par_sort_unstable_by(|left, right| {
            (&left.path, &left.real).cmp(&(&right.path, &right.real))
        });
        let mut room = Room::new(MAX_KEPT_LINES, self.max_bytes());
        let mut total = 0;
        files.retain_mut(|file| {
            file.first_index = total + 1;
            file.count = file.count.min(stop_after - total);
            total += file.count;
            let kept = file.lines[..file.kept.min(file.count)]
                .iter()
                .take_while(|line| room.take(line))
                .count();
            if kept < file.count {
                room.close();
            }
            self.cut(file, kept);
            file.count > 0
        });
        let partial = match room.lines {
            _ if total == stop_after => Some(Partial::StoppedEarly),
            kept if kept == total => None,
            MAX_KEPT_LINES => Some(Partial::TooManyLines),
            _ => Some(Partial::TooManyBytes),
        };
        Matches {
            files,
            total,
            kept: room.lines,
            partial,
        }
    }

    fn max_bytes(&self) -> usize {
        self.retention.map_or(0, |retention| retention.max_bytes)
    }

    /// Keeps a file's first `kept` lines or, with none, a short sample.
    fn cut(&self, file: &mut FileMatches, kept: usize) {
        const SAMPLE_BYTES: usize = 500;
        file.kept = kept;
        file.lines.truncate(kept.max(1));
        file.lines.shrink_to_fit();
        if let Some(sample) = file
            .lines
            .first_mut()
            .filter(|sample| kept == 0 && sample.bytes() > SAMPLE_BYTES)
        {
            *sample = sample.clipped(Width::Bytes(SAMPLE_BYTES));
        }
    }
}
