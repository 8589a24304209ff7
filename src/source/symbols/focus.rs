//! Cuts a file down to the declarations around some of its lines. A search labels a few lines of each file,
//! and parsing all the others would be most of its work.

use std::ops::Range;
use std::path::Path;

use super::languages;
use super::lexer::{Dialect, Lexeme, LexemeKind, Lexer};
use crate::text;
use crate::word_list::is_in;

/// These go on with what came before them, even after a blank line.
const CONTINUING_WORDS: &str = "else catch finally while where get set";
const CONDITIONAL_DIRECTIVES: &str = "if ifdef ifndef elif elifdef elifndef else endif";

/// `text` with only the line breaks left of each run of declarations that holds none of `lines`, which are in
/// order. `None` if the language has no braces to go by, or they do not pair up.
pub fn focused(path: &Path, text: &[u8], lines: &[usize]) -> Option<Vec<u8>> {
    let language = languages::of(path)?;
    if language.symbol_hint.is_none() && language.dialect != Dialect::C {
        return None;
    }
    let line_starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1));
    let mut wanted = lines.iter().peekable();
    let offsets = line_starts
        .zip(1..)
        .filter(|(_, number)| wanted.next_if_eq(&number).is_some());
    let runs = unwanted_runs(text, language.dialect, offsets.map(|(start, _)| start))?;

    let mut kept = Vec::new();
    let mut copied_to = 0;
    for run in runs {
        kept.extend(&text[copied_to..run.start]);
        copied_to = run.end;
        kept.resize(kept.len() + text::count_newlines(&text[run]), b'\n');
    }
    kept.extend(&text[copied_to..]);
    Some(kept)
}

/// An open bracket, or the file itself.
struct Group<'a> {
    opener: &'a [u8],
    /// The line on which its latest run began. The first run has none, and is always kept: it may name the package.
    run_start: Option<usize>,
}

/// Each begins at the start of a line.
fn unwanted_runs(
    text: &[u8],
    dialect: Dialect,
    wanted: impl Iterator<Item = usize>,
) -> Option<Vec<Range<usize>>> {
    let mut wanted = wanted.peekable();
    let mut last_wanted = 0;
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut end_run = |start: Option<usize>, end: usize, last_directive: usize| {
        while let Some(offset) = wanted.next_if(|&offset| offset < end) {
            last_wanted = offset;
        }
        if let Some(start) = start.filter(|&start| last_wanted.max(last_directive) < start) {
            runs.truncate(runs.partition_point(|inner| inner.start < start));
            runs.push(start..end);
        }
    };
    let mut outer_groups = Vec::new();
    let mut group = Group {
        opener: b"{",
        run_start: None,
    };
    let mut previous: Option<Lexeme> = None;
    let mut first_comment = None;
    let mut last_directive = 0;
    for lexeme in Lexer::for_file(text, dialect) {
        if lexeme.kind == LexemeKind::Comment {
            first_comment.get_or_insert(lexeme.start);
            continue;
        }
        let gap_end = first_comment.take().unwrap_or(lexeme.start);
        if let Some(previous) = previous {
            let follows_blank_line =
                || text::count_newlines(&text[previous.range().end..gap_end]) >= 2;
            if group.opener == b"{" && are_apart(previous, lexeme, dialect) && follows_blank_line()
            {
                let start = text::line_around(text, gap_end).start;
                end_run(group.run_start.replace(start), start, last_directive);
            }
            if previous.text == b"#" && is_in(CONDITIONAL_DIRECTIVES, lexeme.text) {
                last_directive = lexeme.start;
            }
        }
        match (lexeme.text, group.opener) {
            (opener @ (b"(" | b"[" | b"{"), _) => {
                outer_groups.push(std::mem::replace(
                    &mut group,
                    Group {
                        opener,
                        run_start: None,
                    },
                ));
            }
            (b")", b"(") | (b"]", b"[") | (b"}", b"{") => {
                end_run(group.run_start, lexeme.start, last_directive);
                group = outer_groups.pop()?;
            }
            (b")" | b"]" | b"}", _) => return None,
            _ => {}
        }
        previous = Some(lexeme);
    }
    end_run(group.run_start, text.len(), last_directive);
    outer_groups.is_empty().then_some(runs)
}

/// Whether one declaration or statement ends with `previous`, and another begins with `next`.
fn are_apart(previous: Lexeme, next: Lexeme, dialect: Dialect) -> bool {
    let is_end =
        matches!(previous.text, b"}" | b";") || (previous.text == b")" && dialect == Dialect::Go);
    is_end
        && match next.kind {
            LexemeKind::Word => !is_in(CONTINUING_WORDS, next.text),
            LexemeKind::Punctuation => matches!(next.text, b"#" | b"@"),
            LexemeKind::Comment | LexemeKind::Literal => false,
        }
}
