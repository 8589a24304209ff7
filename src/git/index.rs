//! The paths in git's index, in the format of `gitformat-index(5)`.
//!
//! `gix-index` would hold the whole file and every field of every entry in memory. This reads it as
//! a stream, and keeps eight bytes for each path.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasherDefault, Hasher};
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use super::Spelling;
use crate::platform::{self, Stamp};

const MAX_FILE_BYTES: u64 = 512 << 20;
const MAX_PATH_BYTES: usize = 16 << 10;
/// Room for the largest index, unless its paths are made up to be all directories.
const MAX_PATHS: usize = 12 << 20;
/// An entry's times, device, inode, mode, owner and size.
const STAT_BYTES: usize = 40;
const HAS_MORE_FLAGS: u16 = 0x4000;
/// The bits of an entry's flags that hold its path's length. All are set for a longer path.
const PATH_LENGTH: u16 = 0x0FFF;

/// An index, and how to read it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IndexFile {
    pub path: PathBuf,
    pub(super) hash_bytes: usize,
    pub spelling: Spelling,
}

/// The tracked files and submodules of a repository, and the directories that lead to them.
#[derive(Default)]
pub struct TrackedPaths {
    digests: HashSet<u64, BuildHasherDefault<DigestHasher>>,
    spelling: Spelling,
    /// Of the whole set. It stays the same when git rewrites the index with the same paths.
    pub digest: u64,
}

impl TrackedPaths {
    /// `path` is from the top of the working tree.
    pub fn contains(&self, path: &[u8]) -> bool {
        self.digests
            .contains(&self.digest_of(&self.spelling.of(path)))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.digests.capacity() * (size_of::<u64>() + 1) * 8 / 7
    }

    fn digest_of(&self, path: &[u8]) -> u64 {
        if self.spelling.ignores_case {
            xxh3_64(&path.to_ascii_lowercase())
        } else {
            xxh3_64(path)
        }
    }

    /// Adds a path, and then its directories up to the first that is known.
    fn insert(&mut self, mut path: &[u8]) -> io::Result<()> {
        while !path.is_empty() {
            let digest = self.digest_of(path);
            if !self.digests.insert(digest) {
                break;
            }
            self.digest ^= digest;
            path = &path[..path.rfind_byte(b'/').unwrap_or(0)];
        }
        if self.digests.len() > MAX_PATHS {
            return Err(too_large());
        }
        Ok(())
    }
}

/// A digest is a hash already.
#[derive(Default)]
struct DigestHasher(u64);

impl Hasher for DigestHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64(bytes);
    }

    fn write_u64(&mut self, digest: u64) {
        self.0 = digest;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl IndexFile {
    /// `None` if nothing has ever been added to the repository.
    pub fn open(&self) -> io::Result<Option<(File, Stamp)>> {
        platform::open_through_links(&self.path)
    }

    /// Reads what [`Self::open`] gave.
    pub fn read(&self, file: &File, stamp: &Stamp) -> io::Result<TrackedPaths> {
        let mut tracked = TrackedPaths {
            spelling: self.spelling,
            ..TrackedPaths::default()
        };
        let mut reader = IndexReader::new(file, stamp, self.hash_bytes)?;
        reader.add_paths(&mut tracked, |_| true)?;
        if let Some(link) = reader.extension(b"link")? {
            self.add_shared_paths(&link, &mut tracked)?;
        }
        Ok(tracked)
    }

    /// A split index names a shared one, which never changes, and says which of its entries are gone.
    fn add_shared_paths(&self, link: &[u8], tracked: &mut TrackedPaths) -> io::Result<()> {
        let (hash, bitmaps) = link.split_at_checked(self.hash_bytes).ok_or_else(damaged)?;
        if hash.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        let hex: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        let path = self.path.with_file_name(format!("sharedindex.{hex}"));
        let (file, stamp) = platform::open_through_links(&path)?.ok_or_else(damaged)?;
        let mut reader = IndexReader::new(&file, &stamp, self.hash_bytes)?;
        let mut is_kept = vec![true; reader.entries];
        if !bitmaps.is_empty() {
            let (deleted, _) = gix_bitmap::ewah::decode(bitmaps).map_err(|_| damaged())?;
            let delete = |entry| is_kept.get_mut(entry).map(|is_kept| *is_kept = false);
            deleted.for_each_set_bit(delete).ok_or_else(damaged)?;
        }
        reader.add_paths(tracked, |entry| is_kept[entry])
    }
}

struct IndexReader<'a> {
    /// Ends before the checksum, which git does not check either.
    input: BufReader<io::Take<&'a File>>,
    version: u32,
    entries: usize,
    hash_bytes: usize,
}

impl<'a> IndexReader<'a> {
    fn new(file: &'a File, stamp: &Stamp, hash_bytes: usize) -> io::Result<Self> {
        if stamp.size > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let body = stamp.size.checked_sub(hash_bytes as u64);
        let body = body.filter(|_| stamp.is_file).ok_or_else(damaged)?;
        let mut input = BufReader::with_capacity(64 << 10, file.take(body));
        let signature = take(&mut input)?;
        let version = u32::from_be_bytes(take(&mut input)?);
        let entries = u32::from_be_bytes(take(&mut input)?) as usize;
        let can_fit = entries <= body as usize / (STAT_BYTES + hash_bytes);
        if signature != *b"DIRC" || !(2..=4).contains(&version) || !can_fit {
            return Err(damaged());
        }
        Ok(Self {
            input,
            version,
            entries,
            hash_bytes,
        })
    }

    fn add_paths(
        &mut self,
        tracked: &mut TrackedPaths,
        is_kept: impl Fn(usize) -> bool,
    ) -> io::Result<()> {
        tracked.digests.reserve(self.entries + self.entries / 8);
        let mut path = Vec::new();
        for entry in 0..self.entries {
            self.next_path(&mut path)?;
            if is_kept(entry) {
                tracked.insert(&path)?;
            }
        }
        Ok(())
    }

    /// Reads one entry. `path` comes with the previous entry's, which version 4 takes its start from.
    fn next_path(&mut self, path: &mut Vec<u8>) -> io::Result<()> {
        let mut fixed_bytes = STAT_BYTES + self.hash_bytes;
        self.skip(fixed_bytes)?;
        let flags = u16::from_be_bytes(take(&mut self.input)?);
        fixed_bytes += 2;
        if flags & HAS_MORE_FLAGS != 0 {
            self.skip(2)?;
            fixed_bytes += 2;
        }
        let kept = match self.version {
            4 => path.len().checked_sub(self.varint()?).ok_or_else(damaged)?,
            _ => 0,
        };
        path.truncate(kept);
        let room = (MAX_PATH_BYTES - kept) as u64;
        self.input.by_ref().take(room).read_until(0, path)?;
        let is_whole = path.pop() == Some(0);
        if !is_whole || path.len().min(PATH_LENGTH.into()) != usize::from(flags & PATH_LENGTH) {
            return Err(damaged());
        }
        if self.version < 4 {
            let length = fixed_bytes + path.len() + 1;
            self.skip(length.next_multiple_of(8) - length)?;
        }
        Ok(())
    }

    fn varint(&mut self) -> io::Result<usize> {
        let mut value = 0;
        while value <= MAX_PATH_BYTES {
            let [byte] = take(&mut self.input)?;
            value = (value << 7) | usize::from(byte & 0x7F);
            if byte & 0x80 == 0 {
                return Ok(value);
            }
            value += 1;
        }
        Err(damaged())
    }

    /// The content of one of the extensions that follow the entries.
    fn extension(&mut self, wanted: &[u8; 4]) -> io::Result<Option<Vec<u8>>> {
        while !self.input.fill_buf()?.is_empty() {
            let signature = take(&mut self.input)?;
            let size = u32::from_be_bytes(take(&mut self.input)?);
            if signature == *wanted {
                let mut content = Vec::new();
                let mut rest = self.input.by_ref().take(size.into());
                rest.read_to_end(&mut content)?;
                return Ok(Some(content));
            }
            self.skip(size as usize)?;
        }
        Ok(None)
    }

    fn skip(&mut self, mut bytes: usize) -> io::Result<()> {
        while bytes > 0 {
            let step = self.input.fill_buf()?.len().min(bytes);
            if step == 0 {
                return Err(damaged());
            }
            self.input.consume(step);
            bytes -= step;
        }
        Ok(())
    }
}

fn take<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    match input.read_exact(&mut bytes) {
        Ok(()) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(damaged()),
        Err(error) => Err(error),
    }
}

fn damaged() -> io::Error {
    io::Error::other("git's index is damaged, so ignore rules hide tracked files too")
}

fn too_large() -> io::Error {
    let cause = "git's index is over 512 MiB, so ignore rules hide tracked files too";
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}
