//! Stack traces, which may come from another version of the code.

use super::places::Place;
use crate::report::words;
use crate::source::Examined;

/// The frames of a pasted stack trace, or else the text itself.
pub fn frames(text: &str) -> Vec<&str> {
    let frames: Vec<_> = text
        .lines()
        .filter(|line| text.contains('\n') && Place::readings(line).next().is_some())
        .collect();
    if frames.is_empty() {
        vec![text]
    } else {
        frames
    }
}

/// A frame that names its function.
pub struct Frame {
    path: String,
    line: usize,
    function: String,
}

impl Frame {
    /// `path` is the file that `text` was found to mean.
    pub fn new(text: &str, path: &str) -> Option<Self> {
        let Place { line, function, .. } = Place::readings(text).next()?;
        Some(Self {
            path: path.to_owned(),
            line,
            function: function?,
        })
    }

    /// Says so if the file has the function, but somewhere else.
    pub fn if_outdated(&self, examined: &[Examined]) -> Option<String> {
        let file = examined
            .iter()
            .find(|target| target.subject.path == self.path)?;
        let symbols = &file.outline.as_ref()?.parsed()?.symbols;
        let mut namesakes = symbols.iter().filter(|symbol| symbol.name == self.function);
        let first = namesakes.clone().next()?;
        let is_inside =
            namesakes.any(|symbol| (symbol.start_line..=symbol.end_line).contains(&self.line));
        (!is_inside).then(|| {
            format!(
                "Line {} of {} is not in {}, which is at {}: the trace may be of another version.",
                self.line,
                words::path(&self.path),
                self.function,
                words::line_range(first.start_line, first.end_line)
            )
        })
    }
}
