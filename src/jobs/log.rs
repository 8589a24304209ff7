//! A log file that never passes its cap.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Leaves room for the gap's marker.
const MIN_CAP: u64 = 1024;
const COPY_BYTES: u64 = 256 * 1024;

/// When the file is full, its middle is dropped: the first and the last quarter of the cap stay.
pub struct CappedLog {
    file: File,
    cap: u64,
    length: u64,
    appended: u64,
}

impl CappedLog {
    pub fn create(path: &Path, cap: u64) -> io::Result<Self> {
        Ok(Self {
            file: File::create_new(path)?,
            cap: cap.max(MIN_CAP),
            length: 0,
            appended: 0,
        })
    }

    pub fn has_gap(&self) -> bool {
        self.appended > self.cap
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        for piece in bytes.chunks(self.quarter() as usize) {
            let size = piece.len() as u64;
            if self.length + size > self.cap {
                self.drop_middle()?;
            }
            self.file.write_all(piece)?;
            self.length += size;
            self.appended += size;
        }
        Ok(())
    }

    fn quarter(&self) -> u64 {
        self.cap / 4
    }

    /// Works in place: a second file would double the space taken, and strand anyone following this
    /// one.
    fn drop_middle(&mut self) -> io::Result<()> {
        let kept = self.quarter();
        let marker = omission_marker(self.appended - 2 * kept);
        self.file.seek(SeekFrom::Start(kept))?;
        self.file.write_all(marker.as_bytes())?;
        let from = self.length - kept;
        let to = kept + marker.len() as u64;
        let mut buffer = vec![0; COPY_BYTES.min(kept) as usize];
        for offset in (0..kept).step_by(buffer.len()) {
            let piece = &mut buffer[..COPY_BYTES.min(kept - offset) as usize];
            self.file.seek(SeekFrom::Start(from + offset))?;
            self.file.read_exact(piece)?;
            self.file.seek(SeekFrom::Start(to + offset))?;
            self.file.write_all(piece)?;
        }
        self.length = to + kept;
        self.file.set_len(self.length)
    }
}

/// Worded as Pi words it.
pub fn omission_marker(bytes: u64) -> String {
    format!("\n\n[... {bytes} bytes omitted ...]\n\n")
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn keeps_both_ends_and_counts_the_gap(cap in 1024..3000u64, sizes in prop::collection::vec(0..2500usize, 1..12)) {
            let directory = tempfile::tempdir()?;
            let path = directory.path().join("log");
            let mut log = CappedLog::create(&path, cap)?;
            let mut all = Vec::new();
            for size in sizes {
                let start = all.len();
                all.extend((start..start + size).map(|at| (at % 251) as u8));
                log.append(&all[start..])?;

                let file = std::fs::read(&path)?;
                prop_assert!(file.len() as u64 <= cap);
                prop_assert_eq!(log.has_gap(), file != all);
                if log.has_gap() {
                    let head = cap as usize / 4;
                    let (_, tail) = file.split_once_str("...]\n\n").unwrap();
                    let marker = omission_marker((all.len() - head - tail.len()) as u64);
                    prop_assert!(tail.len() >= head);
                    prop_assert_eq!(&file, &[&all[..head], marker.as_bytes(), &all[all.len() - tail.len()..]].concat());
                }
            }
        }
    }
}
