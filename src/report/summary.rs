//! The files with the most matches, each with a sample while there is room.

use super::listing::{Allowance, Listed};
use super::{rows, words};
use crate::api::FileCount;
use crate::matches::line::Width;
use crate::snapshot::Snapshot;
use crate::text::utf16_len;

const FILES: usize = 30;
/// However tight the budget, fewer files than this would not help to choose.
const MIN_FILES: usize = 5;
const SAMPLE_WIDTH: Width = Width::Characters(80);
/// A summary only has to show where to look next, so samples stop here even when the budget is larger.
const SAMPLED_CHARACTERS: usize = 2200;

pub fn summarize(snapshot: &Snapshot, skip: usize, raw: bool, mut allowance: Allowance) -> Listed {
    allowance.characters = allowance.characters.min(SAMPLED_CHARACTERS);
    let mut spend = |text: &str, is_optional: bool| {
        let characters = utf16_len(text.as_bytes());
        let fits = raw
            || (text.len() <= allowance.bytes
                && (characters <= allowance.characters || !is_optional));
        if fits {
            allowance.bytes = allowance.bytes.saturating_sub(text.len());
            allowance.characters = allowance.characters.saturating_sub(characters);
        }
        fits
    };
    let ranked = snapshot.ranking()[skip..]
        .iter()
        .take(FILES)
        .map(|&file| &snapshot.matches.files[file]);
    let mut entries = Vec::new();
    for file in ranked {
        let heading = format!("{} ({})\n", words::path(&file.path), file.count);
        if !spend(&heading, entries.len() >= MIN_FILES) && !entries.is_empty() {
            break;
        }
        entries.push((file, heading));
    }

    let mut listed = Listed::default();
    let mut has_room = true;
    for (file, heading) in entries {
        let sample = if raw {
            file.lines[0].clone()
        } else {
            file.lines[0].clipped(SAMPLE_WIDTH)
        };
        let row = format!(
            " {}: {} {{#{}}}",
            sample.number,
            rows::content(&sample).trim(),
            file.first_index
        );
        has_room = has_room && spend(&row, true);
        listed.text += heading.trim_end();
        if has_room {
            listed.text += &row;
            listed.add_match(file.first_index, &file.path, &sample);
        }
        listed.text.push('\n');
        listed.files.push(FileCount {
            path: file.path.clone(),
            count: file.count,
        });
    }
    listed
}
