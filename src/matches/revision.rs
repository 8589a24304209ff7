//! Which version of a file a search read, and how.

use xxhash_rust::xxh3::xxh3_64;

use crate::platform::Stamp;
use crate::text::Charset;

/// Context and inspection read no larger file whole.
pub const MAX_SOURCE_BYTES: u64 = 5 << 20;

#[derive(Clone, Copy, Default)]
pub struct Revision {
    stamp: u64,
    /// A hash of the bytes, for a file so fresh that another write might leave the same stamp.
    content: Option<u64>,
    /// How it was decoded.
    pub charset: Charset,
}

impl Revision {
    pub fn new(stamp: &Stamp, fresh_bytes: Option<&[u8]>, charset: Charset) -> Self {
        Self {
            stamp: stamp.digest(),
            charset,
            content: fresh_bytes
                .filter(|_| stamp.size <= MAX_SOURCE_BYTES)
                .map(xxh3_64),
        }
    }

    pub fn has_stamp(&self, stamp: &Stamp) -> bool {
        self.stamp == stamp.digest()
    }

    pub fn has_bytes(&self, bytes: &[u8]) -> bool {
        self.content.is_none_or(|hash| hash == xxh3_64(bytes))
    }
}
