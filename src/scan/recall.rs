//! What the cache can say about a file before it is opened, and storing what a read has learned.

use smallvec::SmallVec;

use super::Scan;
use super::spans::Span;
use crate::signature::{Block, Content, FileMemory, Record};
use crate::tree::{Found, Outcome, Quiet, Stamp};

/// How much of a tree, in percent, is signed after each search that reads it. The first only scans,
/// in case there is no second. Later ones sign more, as they have less left to read.
const SIGNED_AFTER: [u64; 5] = [0, 17, 39, 67, 100];
/// A larger file is signed in those same shares. A smaller one waits for its turn and is signed whole.
const SIGNED_WHOLE: u64 = 8 << 20;

pub enum Known {
    Settled(Outcome),
    Partly(KnownFile),
    Nothing { signing: Signing },
}

/// A signed file that may match.
pub struct KnownFile {
    pub stamp: u64,
    pub candidates: Vec<Span>,
    /// Where the signed blocks end, in bytes and lines, if that is before the file does.
    pub unsigned: Option<(u64, usize)>,
    pub signing: Signing,
}

#[derive(Clone, Copy, Default)]
pub struct Signing {
    percent: u64,
    is_due: bool,
}

impl Signing {
    /// How far into a file of this size to sign.
    pub fn reach(self, size: u64) -> u64 {
        match size {
            _ if self.percent == 100 => u64::MAX,
            0..=SIGNED_WHOLE if self.is_due => u64::MAX,
            0..=SIGNED_WHOLE => 0,
            _ => size / 100 * self.percent,
        }
    }

    pub fn is_due(self) -> bool {
        self.is_due
    }

    pub fn has_begun(self) -> bool {
        self.percent > 0
    }
}

impl Scan<'_> {
    #[inline]
    pub(super) fn recall(&self, found: &Found) -> Known {
        let Some(memory) = found.memory else {
            return Known::Nothing {
                signing: Signing::default(),
            };
        };
        let mut memory = memory.lock();
        let known = self.consult(&memory);
        // A file that is read has its stamp checked afterwards, so only the others need it now.
        let is_trusted = matches!(known, Some(Known::Partly(KnownFile { unsigned: None, .. })));
        match known.filter(|_| is_trusted || is_current(found, &mut memory)) {
            Some(Known::Partly(
                part @ KnownFile {
                    unsigned: Some(_), ..
                },
            )) => Known::Partly(KnownFile {
                signing: self.next_signing(found, &mut memory),
                ..part
            }),
            Some(known) => known,
            None => {
                memory.record = None;
                Known::Nothing {
                    signing: self.next_signing(found, &mut memory),
                }
            }
        }
    }

    /// What the record says, if the file is as it was.
    #[inline]
    fn consult(&self, memory: &FileMemory) -> Option<Known> {
        let Record { stamp, content } = memory.record.as_ref()?;
        let Content::Text { blocks, is_whole } = content else {
            return Some(Known::Settled(Outcome::Binary));
        };

        let mut candidates = Vec::new();
        let (mut offset, mut lines) = (0, 0);
        for block in blocks {
            let may_match = self.active().any(|(_, hunt)| {
                !hunt.sought.pattern.spans_lines
                    && hunt
                        .sieve
                        .as_ref()
                        .is_none_or(|sieve| sieve.may_match(&block.signature))
            });
            if may_match {
                Span::extend(
                    &mut candidates,
                    offset..offset + u64::from(block.bytes),
                    lines,
                );
            }
            (offset, lines) = (
                offset + u64::from(block.bytes),
                lines + block.lines as usize,
            );
        }
        let needs_whole_file = self.active().any(|(_, hunt)| {
            hunt.sought.pattern.spans_lines
                && (!is_whole
                    || hunt
                        .sieve
                        .as_ref()
                        .is_none_or(|sieve| sieve.may_match_across(blocks)))
        });
        let (unsigned, signing) = ((!is_whole).then_some((offset, lines)), Signing::default());
        Some(match unsigned {
            _ if needs_whole_file => Known::Nothing { signing },
            None if candidates.is_empty() => Known::Settled(Outcome::RuledOut),
            _ => Known::Partly(KnownFile {
                stamp: *stamp,
                candidates,
                unsigned,
                signing,
            }),
        })
    }

    fn next_signing(&self, found: &Found, memory: &mut FileMemory) -> Signing {
        let percent = SIGNED_AFTER[usize::from(memory.reads).min(SIGNED_AFTER.len() - 1)];
        memory.reads = memory.reads.saturating_add(1);
        if percent == 0
            || !self
                .session
                .is_some_and(|session| session.signatures().has_room())
        {
            return Signing::default();
        }
        let turn =
            xxhash_rust::xxh3::xxh3_64(found.name.unwrap_or_default().as_encoded_bytes()) % 100;
        Signing {
            percent,
            is_due: turn < percent,
        }
    }
}

#[inline]
fn is_current(found: &Found, memory: &mut FileMemory) -> bool {
    if found.quiet.is_some() && found.quiet == memory.checked_in {
        return true;
    }
    let remembered = memory.record.as_ref().map(|record| record.stamp);
    let stamp = found
        .stamp()
        .ok()
        .filter(|stamp| Some(stamp.digest()) == remembered);
    memory.checked_in = stamp.and_then(|stamp| watched_in(found, &stamp));
    stamp.is_some()
}

pub fn forget(found: &Found) {
    if let Some(memory) = found.memory {
        memory.lock().record = None;
    }
}

pub fn remember(found: &Found, stamp: &Stamp, content: Content) {
    if let Some(memory) = found.memory {
        let mut memory = memory.lock();
        memory.record = Some(Record {
            stamp: stamp.digest(),
            content,
        });
        memory.checked_in = watched_in(found, stamp);
    }
}

/// Adds blocks that begin at byte `from`, unless another call has got there first.
pub fn remember_more(found: &Found, stamp: &Stamp, from: u64, mut more: SmallVec<[Block; 1]>) {
    let Some(mut memory) = found.memory.map(|memory| memory.lock()) else {
        return;
    };
    let signed = memory.signed_bytes();
    if let Some(Record {
        stamp: remembered,
        content: Content::Text { blocks, is_whole },
    }) = &mut memory.record
        && (*remembered, signed) == (stamp.digest(), from)
    {
        *is_whole = signed + Block::total_bytes(&more) == stamp.size;
        blocks.append(&mut more);
        blocks.shrink_to_fit();
    }
}

/// A directory's watch misses writes through another link, and to a file mounted from elsewhere.
fn watched_in(found: &Found, stamp: &Stamp) -> Option<Quiet> {
    found.quiet.filter(|_| {
        !stamp.has_other_links && found.disk.is_some_and(|disk| disk.device == stamp.device)
    })
}
