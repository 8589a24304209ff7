//! A file's outline as text.

use std::fmt::Write;

use crate::api::SymbolRange;
use crate::report::words;
use crate::source::detailed_range;
use crate::source::symbols::{Parsed, Symbol};

/// Gives up the deepest levels first, then the signatures, and last the end of the file.
pub fn write_outline(
    out: &mut String,
    parsed: &Parsed,
    within: Option<&Symbol>,
    is_detailed: bool,
    room: usize,
) -> Vec<SymbolRange> {
    let is_wanted = |symbol: &&Symbol| within.is_none_or(|outer| outer.contains(symbol));
    let symbols: Vec<_> = parsed.listed().iter().filter(is_wanted).collect();
    let top = within.map_or(0, |outer| outer.depth + 1);
    let row = |symbol: &Symbol, has_signature: bool| {
        let indent = " ".repeat((symbol.depth - top).min(20));
        if symbol.is_inferred() || has_signature && symbol.signature.contains(&symbol.name) {
            format!(
                "{indent}{} {}\n",
                symbol.signature,
                words::line_range(symbol.start_line, symbol.end_line)
            )
        } else {
            format!("{indent}{}\n", words::symbol(&symbol.into()))
        }
    };
    let down_to = |depth| {
        symbols
            .iter()
            .copied()
            .filter(move |symbol| symbol.depth - top <= depth)
    };
    let fits = |&(depth, has_signature): &(usize, bool)| {
        down_to(depth)
            .map(|symbol| row(symbol, has_signature).len())
            .sum::<usize>()
            <= room
    };
    let forms = [
        (usize::MAX, is_detailed),
        (2, is_detailed),
        (1, is_detailed),
        (1, false),
        (0, is_detailed),
    ];
    let (depth, has_signature) = forms.into_iter().find(fits).unwrap_or((0, false));

    let noun = if parsed.symbols.is_empty() {
        "inferred block"
    } else {
        "symbol"
    };
    let _ = writeln!(out, ": {}", words::counted(symbols.len(), noun));
    out.extend(
        unparsed_lines(parsed)
            .map(|lines| format!("{lines} did not parse, so symbols may be missing there.\n")),
    );
    let end = out.len() + room;
    let mut shown = Vec::new();
    for symbol in down_to(depth) {
        let row = row(symbol, has_signature);
        if out.len() + row.len() > end {
            break;
        }
        *out += &row;
        shown.push(if is_detailed {
            detailed_range(parsed, symbol)
        } else {
            symbol.into()
        });
    }
    if shown.len() < symbols.len() {
        let _ = writeln!(
            out,
            "{} nested or later ones left out. Search this file for a name.",
            symbols.len() - shown.len()
        );
    }
    shown
}

/// `Lines 3-5, 9`, if any did not parse.
pub fn unparsed_lines(parsed: &Parsed) -> Option<String> {
    let unparsed = parsed.unparsed_lines();
    let ranges = unparsed
        .iter()
        .map(|lines| words::line_range(*lines.start(), *lines.end()));
    (!unparsed.is_empty()).then(|| format!("Lines {}", words::some_of(ranges, unparsed.len())))
}
