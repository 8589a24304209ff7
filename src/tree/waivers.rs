//! The rules that do not apply inside a searched root, because they would exclude the root itself.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::rules::{Rules, base_of};

/// Each costs a compilation, and no real tree needs more than a few.
const MAX_WAIVERS: usize = 32;
/// No file has this name, so a rule that matches it is one that matches any name.
const ANY_NAME: &str = "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

/// One line of one ignore file.
pub struct Waiver {
    base: usize,
    source: usize,
    rule: Vec<u8>,
}

#[derive(Default)]
pub struct RootWaivers {
    /// Rules that exclude the root, or a directory above it.
    pub of_root: Vec<Waiver>,
    /// Rules such as `*` and `dist/*`, which take in whatever the root holds. They exclude it only
    /// if they leave nothing of it. At the top of a repository they are an allow list, and stay.
    pub of_contents: Vec<Waiver>,
}

impl RootWaivers {
    /// `rules` include the root's own.
    pub fn find(rules: &Arc<Rules>, root: &Path) -> io::Result<Self> {
        let mut rules = rules.clone();
        let mut waivers = Self::default();
        for directory in root.ancestors() {
            waive_for(directory, &mut rules, &mut waivers.of_root)?;
        }
        if rules
            .repository()
            .is_none_or(|(_, top)| top != base_of(root))
        {
            waive_for(&root.join(ANY_NAME), &mut rules, &mut waivers.of_contents)?;
        }
        Ok(waivers)
    }
}

/// Takes out of `rules` whichever one excludes `directory`, until none does.
fn waive_for(
    directory: &Path,
    rules: &mut Arc<Rules>,
    waivers: &mut Vec<Waiver>,
) -> io::Result<()> {
    let length = directory.as_os_str().len();
    while waivers.len() < MAX_WAIVERS {
        let Some(above) = rules.levels().find(|level| level.base < length) else {
            break;
        };
        let decision = above.matcher()?.decide(directory, true);
        let Some(decision) = decision.filter(|decision| decision.verdict.is_ignored()) else {
            break;
        };
        let waiver = Waiver {
            base: decision.level.base,
            source: decision.source,
            rule: decision.rule().to_vec(),
        };
        *rules = waiver.apply(rules);
        waivers.push(waiver);
    }
    Ok(())
}

impl Waiver {
    fn apply(&self, rules: &Arc<Rules>) -> Arc<Rules> {
        let levels: Vec<_> = rules.levels().collect();
        let rebuilt = levels.into_iter().rev().fold(None, |parent, level| {
            let files = if level.base == self.base {
                Arc::new(level.files.without(self.source, &self.rule))
            } else {
                level.files.clone()
            };
            Some(Rules::new(parent, level.base, files))
        });
        rebuilt.expect("rules have at least one level")
    }

    pub fn apply_all(waivers: &[Self], rules: Arc<Rules>) -> Arc<Rules> {
        waivers
            .iter()
            .fold(rules, |rules, waiver| waiver.apply(&rules))
    }
}
