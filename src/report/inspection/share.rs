//! Sharing one reply's room among its targets.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{line_of, row};
use crate::source::symbols::Symbol;
use crate::source::{Examined, Finding, Source};

/// With less room than this a target is deferred, as a few lines of it would not save the call.
const MIN_WINDOW_BYTES: usize = 2500;
const MAX_SIGNATURE_LINES: usize = 8;

/// The lines that a target gets.
#[derive(Clone)]
pub struct Grant {
    pub signature: Option<RangeInclusive<usize>>,
    pub window: RangeInclusive<usize>,
}

/// Whole targets first, the shortest first; then what is left is split among the others.
pub fn share(targets: &[Examined], mut room: usize) -> Vec<Option<Grant>> {
    let code = |place: usize| match &targets[place].finding {
        Finding::Code {
            source,
            lines,
            symbol,
            ..
        } => Some((place, source, lines, symbol)),
        _ => None,
    };
    let mut claimed = BTreeSet::new();
    let cost = |claimed: &BTreeSet<_>, place: usize, source: &Source, number| {
        let subject = &targets[place].subject;
        if claimed.contains(&(subject.real(), number)) {
            0
        } else {
            row(subject, &line_of(subject, source, number)).len()
        }
    };
    let mut grants = vec![None; targets.len()];
    let mut by_length: Vec<_> = (0..targets.len()).filter_map(code).collect();
    by_length.sort_by_key(|(_, _, lines, _)| lines.end().saturating_sub(*lines.start()));
    for &(place, source, lines, _) in &by_length {
        let left = lines.clone().try_fold(room, |left, number| {
            left.checked_sub(cost(&claimed, place, source, number))
        });
        if let Some(left) = left {
            claimed.extend(
                lines
                    .clone()
                    .map(|number| (targets[place].subject.real(), number)),
            );
            room = left;
            grants[place] = Some(Grant {
                signature: None,
                window: lines.clone(),
            });
        }
    }
    let too_long: Vec<_> = (0..targets.len())
        .filter(|&place| grants[place].is_none())
        .filter_map(code)
        .collect();
    // However little room there is, a reply shows some code.
    let at_least = if too_long.len() == targets.len() {
        1
    } else {
        0
    };
    let served = too_long.len().min(room / MIN_WINDOW_BYTES).max(at_least);
    for &(place, source, lines, symbol) in &too_long[..served] {
        let line = targets[place].subject.focus.line().unwrap_or(1);
        grants[place] = Some(cut(lines, line, symbol.as_ref(), room / served, |number| {
            cost(&claimed, place, source, number)
        }));
    }
    grants
}

/// The signature, and a window that grows around `line` for as long as there is room.
fn cut(
    lines: &RangeInclusive<usize>,
    line: usize,
    symbol: Option<&Symbol>,
    room: usize,
    cost: impl Fn(usize) -> usize,
) -> Grant {
    let signature = symbol.map(|symbol| {
        let first = symbol.start_line.max(symbol.name_line.saturating_sub(2));
        first
            ..=symbol
                .signature_end_line
                .min(first + MAX_SIGNATURE_LINES - 1)
    });
    let signature =
        signature.filter(|signature| signature.clone().map(&cost).sum::<usize>() <= room / 2);
    let mut room = room.saturating_sub(
        signature
            .iter()
            .cloned()
            .flatten()
            .chain([line])
            .map(&cost)
            .sum(),
    );
    let mut take = |number| {
        let fits = lines.contains(&number) && cost(number) <= room;
        if fits {
            room -= cost(number);
        }
        fits
    };
    let (mut first, mut last) = (line, line);
    loop {
        let (after, before) = (take(last + 1), take(first - 1));
        if after {
            last += 1;
        }
        if before {
            first -= 1;
        }
        if !after && !before {
            let signature = signature.filter(|signature| *signature.start() < first);
            return Grant {
                signature: signature.map(|lines| *lines.start()..=(first - 1).min(*lines.end())),
                window: first..=last,
            };
        }
    }
}
