//! Learning what is in one directory: from the watch, from its stamp, or by listing it.

use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use super::cache::Session;
use super::listing::Listing;
use super::node::{Node, Quiet};
use super::place::Place;
use super::platform::{self, Dir};
use super::rules::RuleFiles;
use crate::budget::Charge;

#[derive(Clone, Copy)]
pub struct Disk {
    pub device: u64,
    pub is_local: bool,
}

#[derive(Clone)]
pub struct Survey {
    pub listing: Arc<Listing>,
    pub disk: Disk,
    /// The watch vouches for whatever was checked in this same stretch.
    pub quiet: Option<Quiet>,
    /// The digest of the directory's stamp, if it was settled when it was listed.
    settled: Option<u64>,
    /// Kept only while the watch can vouch for them.
    rule_files: Option<Arc<(Arc<RuleFiles>, Charge)>>,
}

/// What a directory takes from its parent's survey. A walk's first directory has none.
#[derive(Clone, Copy)]
pub struct Above {
    pub disk: Disk,
    pub is_watched: bool,
}

impl Survey {
    pub fn take(
        place: &Place,
        memory: Option<(&Session, &Arc<Node>)>,
        above: Option<Above>,
    ) -> io::Result<Self> {
        if let Some((session, node)) = memory {
            let mut state = node.state.lock();
            state.last_used = session.tick;
            if session.is_watching
                && above.is_some_and(|above| above.is_watched)
                && let Some(survey) = &state.survey
                && survey.quiet.is_some()
                && survey.quiet == state.quiet
            {
                return Ok(survey.clone());
            }
        }

        let directory = place.directory()?;
        let (now, mut stamp) = (SystemTime::now(), directory.stamp()?);
        let disk = above
            .map(|above| above.disk)
            .filter(|disk| disk.device == stamp.device);
        let disk = disk.unwrap_or_else(|| Disk {
            device: stamp.device,
            is_local: platform::is_local_disk(directory),
        });
        let Some((session, node)) = memory.filter(|_| disk.is_local) else {
            // Another file system may have been mounted over what is remembered.
            memory.inspect(|(_, node)| node.state.lock().adopt(stamp.identity()));
            let listing = Arc::new(Listing::read(directory)?);
            return Ok(Self {
                listing,
                disk,
                quiet: None,
                settled: None,
                rule_files: None,
            });
        };

        let mut quiet = session.adopt(node, place, stamp.identity());
        if quiet.is_some() {
            // The watch covers only what happens from here on: a change or a swap may have come just before.
            let current = Dir::open(&place.real())?.stamp()?;
            if current.identity() == stamp.identity() {
                stamp = current;
            } else {
                quiet = None;
            }
        }

        let mut state = node.state.lock();
        if let Some(survey) = state
            .survey
            .as_mut()
            .filter(|survey| survey.settled == Some(stamp.digest()))
        {
            if survey.quiet != quiet {
                (survey.quiet, survey.rule_files) = (quiet, None);
            }
            return Ok(survey.clone());
        }
        drop(state);

        let mut listing = Listing::read(directory)?;
        let mut state = node.state.lock();
        state.forget_children_missing_from(&listing);
        let has_room = listing.remember(
            state.survey.take().map(|survey| survey.listing),
            session.budget(),
        );
        let settled = stamp.was_settled_at(now).then(|| stamp.digest());
        let survey = Self {
            listing: Arc::new(listing),
            disk,
            quiet,
            settled,
            rule_files: None,
        };
        state.survey = has_room.then(|| survey.clone());
        Ok(survey)
    }

    pub fn rule_files(
        &self,
        place: &Place,
        memory: Option<(&Session, &Arc<Node>)>,
    ) -> Option<Arc<RuleFiles>> {
        if let Some(kept) = &self.rule_files {
            return Some(kept.0.clone());
        }
        if !self.listing.markers.contains(&true) {
            return None;
        }
        let files = Arc::new(RuleFiles::read(&place.real(), self.listing.markers));
        if let Some((session, node)) =
            memory.filter(|_| self.quiet.is_some() && !files.reach_outside)
            && let Some(stored) = node
                .state
                .lock()
                .survey
                .as_mut()
                .filter(|stored| stored.quiet == self.quiet)
        {
            stored.rule_files = session
                .budget()
                .charge(files.bytes())
                .map(|charge| Arc::new((files.clone(), charge)));
        }
        Some(files)
    }

    pub fn above(&self) -> Above {
        Above {
            disk: self.disk,
            is_watched: self.quiet.is_some(),
        }
    }
}
