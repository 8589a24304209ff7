//! The size of what Pi's own `grep` would print for a snapshot's matches.

use crate::api::TextSize;
use crate::control::Control;
use crate::matches::{FileMatches, Line};
use crate::scope::Root;
use crate::snapshot::Snapshot;
use crate::source::Source;
use crate::text::utf16_len;

const DEFAULT_LIMIT: usize = 100;
const MAX_BYTES: usize = 50 << 10;
const MAX_LINE_UNITS: usize = 500;

#[derive(Default)]
struct BaselineText {
    text: String,
    is_full: bool,
    has_cut_line: bool,
}

pub fn baseline_size(snapshot: &Snapshot, roots: &[Root], control: &Control) -> TextSize {
    let view = snapshot.origin.request.view;
    let limit = view.limit.unwrap_or(DEFAULT_LIMIT);
    let mut output = BaselineText::default();
    let mut room = limit;
    for file in &snapshot.matches.files {
        let lines = &file.lines[..file.kept.min(room)];
        room -= lines.len();
        if !lines.is_empty() {
            output.add_file(
                file,
                path_from_root(&file.path, roots),
                lines,
                view.context.before.max(view.context.after),
                control,
            );
        }
    }
    let limit_notice = format!(
        "{limit} matches limit reached. Use limit={} for more, or refine pattern",
        2 * limit
    );
    let notices = [
        (snapshot.matches.total > limit, limit_notice.as_str()),
        (output.is_full, "50.0KB limit reached"),
        (
            output.has_cut_line,
            "Some lines truncated to 500 chars. Use read tool to see full lines",
        ),
    ];
    let notices: Vec<_> = notices
        .into_iter()
        .filter_map(|(applies, notice)| applies.then_some(notice))
        .collect();
    let text = match output.text.strip_suffix('\n') {
        None => "No matches found".to_owned(),
        Some(rows) if notices.is_empty() => rows.to_owned(),
        Some(rows) => format!("{rows}\n\n[{}]", notices.join(". ")),
    };
    TextSize {
        characters: utf16_len(text.as_bytes()),
        bytes: text.len(),
    }
}

fn path_from_root<'a>(path: &'a str, roots: &[Root]) -> &'a str {
    match roots {
        [root] if root.is_directory => path
            .strip_prefix(&root.shown)
            .unwrap_or(path)
            .trim_start_matches('/'),
        [_] => path.rsplit('/').next().unwrap_or(path),
        _ => path,
    }
}

impl BaselineText {
    fn add_file(
        &mut self,
        file: &FileMatches,
        path: &str,
        matches: &[Line],
        context: usize,
        control: &Control,
    ) {
        let wanted: Vec<_> = matches
            .iter()
            .map(|line| line.number.saturating_sub(context)..=line.number + context)
            .collect();
        let needs_source = context > 0 || matches.iter().any(Line::is_excerpt);
        let source = needs_source
            .then(|| Source::of_matches(file, &wanted, control).ok())
            .flatten();
        let mut printed = 0;
        for number in wanted.into_iter().flatten() {
            let matched = file.line_at(number).map(|line| &*line.text);
            if let Some(text) = source
                .as_ref()
                .and_then(|source| source.line(number))
                .or(matched)
                .filter(|_| number > printed)
            {
                let mark = if matched.is_some() { ':' } else { '-' };
                self.add_row(
                    format!("{path}{mark}{number}{mark} "),
                    &String::from_utf8_lossy(text),
                );
                printed = number;
            }
        }
    }

    fn add_row(&mut self, mut row: String, text: &str) {
        let mut units = 0;
        let cut = text.char_indices().find_map(|(offset, letter)| {
            units += letter.len_utf16();
            (units > MAX_LINE_UNITS).then_some(offset)
        });
        row += &text[..cut.unwrap_or(text.len())];
        row += if cut.is_some() { "... [truncated]" } else { "" };
        self.has_cut_line |= cut.is_some();
        self.is_full |= self.text.len() + row.len() > MAX_BYTES;
        if !self.is_full {
            self.text += &row;
            self.text.push('\n');
        }
    }
}
