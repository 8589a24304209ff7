//! Which symbols a file's changed lines are in.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;

use super::outlines::outline_within;
use super::symbols::{Parsed, Symbol};
use super::{ReadOptions, Source, detailed_range};
use crate::api::{ChangeStatus, ChangedSymbol};
use crate::control::Control;
use crate::git::{Change, Hunk};
use crate::text::Charset;

const FILE_TIME: Duration = Duration::from_millis(500);

/// Those that are there, in order, and then those that are gone. `None` if they could not be found.
pub fn changed_symbols(
    real: &Path,
    change: &Change,
    old_text: Option<&[u8]>,
    charset: Charset,
    control: &Control,
) -> Option<Vec<ChangedSymbol>> {
    let options = ReadOptions {
        charset,
        ..ReadOptions::default()
    };
    let source = Source::read(real, options, control).ok()?;
    let text = source.text()?;
    let outline = outline_within(real, text, FILE_TIME, control);
    let new = outline.parsed()?;
    if matches!(change.status, ChangeStatus::Added | ChangeStatus::Untracked) {
        let is_inner = |symbol: &Symbol| {
            symbol
                .parent
                .is_some_and(|parent| new.symbols[parent].kind != "module")
        };
        let outermost = new
            .symbols
            .iter()
            .filter(|symbol| symbol.kind != "module" && !is_inner(symbol));
        return Some(
            outermost
                .map(|symbol| changed(new, symbol, ChangeStatus::Added))
                .collect(),
        );
    }
    let old_text = charset.decode(old_text?);
    let old_outline = outline_within(real, &old_text, FILE_TIME, control);
    let (old, new) = (
        Version::new(old_outline.parsed()?, &old_text),
        Version::new(new, text),
    );

    let (mut present, mut gone) = (BTreeMap::new(), BTreeMap::new());
    for Hunk {
        old: removed,
        new: added,
    } in &change.hunks
    {
        for symbol in new.symbols_at(added.clone(), control) {
            present.insert((symbol.start_line, symbol.depth), symbol);
        }
        for symbol in old.symbols_at(removed.clone(), control) {
            match new.namesake(old.parsed, symbol, added.start) {
                Some(kept) => present.insert((kept.start_line, kept.depth), kept),
                None => gone.insert((symbol.start_line, symbol.depth), symbol),
            };
        }
    }
    let present = present.into_values().map(|symbol| {
        let status = match old.namesake(new.parsed, symbol, symbol.start_line) {
            Some(_) => ChangeStatus::Modified,
            None => ChangeStatus::Added,
        };
        changed(new.parsed, symbol, status)
    });
    let gone = gone
        .into_values()
        .map(|symbol| changed(old.parsed, symbol, ChangeStatus::Deleted));
    (!control.has_failed()).then(|| present.chain(gone).collect())
}

fn changed(parsed: &Parsed, symbol: &Symbol, status: ChangeStatus) -> ChangedSymbol {
    ChangedSymbol {
        status,
        symbol: detailed_range(parsed, symbol),
    }
}

/// A file before or after its change.
struct Version<'a> {
    parsed: &'a Parsed,
    lines: Vec<&'a [u8]>,
    /// The flag tells a definition from a prototype or an `impl` block of the same name.
    by_name: HashMap<(String, bool), Vec<&'a Symbol>>,
}

impl<'a> Version<'a> {
    fn new(parsed: &'a Parsed, text: &'a [u8]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for symbol in &parsed.symbols {
            by_name
                .entry((parsed.qualified_name(symbol), symbol.is_definition))
                .or_default()
                .push(symbol);
        }
        Self {
            parsed,
            lines: text.lines().collect(),
            by_name,
        }
    }

    /// Blank lines do not count, or a new method would change its class too.
    fn symbols_at(
        &self,
        lines: std::ops::Range<usize>,
        control: &Control,
    ) -> impl Iterator<Item = &'a Symbol> {
        let has_text = |line: &usize| {
            self.lines
                .get(line - 1)
                .is_some_and(|text| !text.trim_ascii().is_empty())
        };
        lines
            .take_while(|_| !control.has_failed())
            .filter(has_text)
            .filter_map(|line| self.parsed.enclosing(line))
    }

    /// What a symbol of the other version is here. Of overloads, it is the one nearest to `line`.
    fn namesake(&self, other: &Parsed, symbol: &Symbol, line: usize) -> Option<&'a Symbol> {
        let distance = |own: &&Symbol| {
            own.doc_line
                .saturating_sub(line)
                .max(line.saturating_sub(own.end_line))
        };
        let namesakes = self
            .by_name
            .get(&(other.qualified_name(symbol), symbol.is_definition))?;
        namesakes.iter().copied().min_by_key(distance)
    }
}
