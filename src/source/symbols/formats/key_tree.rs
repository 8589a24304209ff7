//! Turns the keys of a data file into symbols, as its parser enters and leaves them.

use super::super::budget::ParseBudget;
use super::super::lexer::is_word_byte;
use super::super::lines::LineTable;
use super::super::node_context::tidy_name;
use super::super::{MAX_DEPTH, MAX_SYMBOLS, Parsed, Symbol, signature, unparsed};

/// Reading the clock costs as much as adding a key.
const KEYS_PER_CLOCK_READ: usize = 256;
/// A minified file has all its keys on one line, which is too long to read for each.
const MAX_HEAD_BYTES: usize = 200;

pub struct KeyTree<'a> {
    pub lines: LineTable<'a>,
    budget: &'a ParseBudget<'a>,
    parsed: Parsed,
    /// The indices of the keys whose values have not ended.
    open: Vec<usize>,
}

impl<'a> KeyTree<'a> {
    pub fn new(text: &'a [u8], budget: &'a ParseBudget<'a>) -> Option<Self> {
        budget.admits_document(text).then(|| Self {
            lines: LineTable::new(text),
            budget,
            parsed: Parsed::default(),
            open: Vec::new(),
        })
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Enters a key. `head` is the text from where it is written. Returns `None` beyond a limit.
    pub fn open(&mut self, kind: &'static str, key: &[u8], line: usize, head: &[u8]) -> Option<()> {
        let count = self.parsed.symbols.len();
        let is_late = count.is_multiple_of(KEYS_PER_CLOCK_READ) && self.budget.is_spent();
        if is_late || count == MAX_SYMBOLS || self.depth() == MAX_DEPTH {
            return None;
        }
        let head = &head[..head.len().min(MAX_HEAD_BYTES)];
        let head = head.split(|&byte| byte == b'\n').next()?;
        let (name, qualifiers) = split_dotted(key);
        self.parsed.symbols.push(Symbol {
            doc_line: self.lines.first_of_run_above(line, &["#", "//"]),
            depth: self.depth(),
            parent: self.open.last().copied(),
            qualifiers,
            ..Symbol::on_line(name, kind, signature::one_line(head), line)
        });
        self.open.push(count);
        Some(())
    }

    /// Ends on `line` every key that is `depth` or more deep.
    pub fn close_from(&mut self, depth: usize, line: usize) {
        for index in self.open.drain(depth.min(self.open.len())..) {
            let symbol = &mut self.parsed.symbols[index];
            symbol.end_line = line.max(symbol.start_line);
        }
    }

    pub fn note_error(&mut self, line: usize) {
        self.parsed.errors.push(line..=line);
    }

    /// Ends the file at an error on `line`. The keys that are open there have no known end.
    pub fn give_up(mut self, line: usize) -> Parsed {
        let mut first = line;
        if let Some(&outermost) = self.open.first() {
            first = first.min(self.parsed.symbols[outermost].doc_line);
            self.parsed.symbols.truncate(outermost);
        }
        let last = self.lines.last_line();
        self.parsed.errors.push(first..=last);
        self.finish()
    }

    pub fn finish(mut self) -> Parsed {
        self.parsed.errors = unparsed::merged(self.parsed.errors, self.lines.last_line());
        self.parsed.symbols.shrink_to_fit();
        self.parsed
    }
}

/// Reads `editor.tabSize` as a name and its qualifiers, but leaves `./index.js` whole.
fn split_dotted(key: &[u8]) -> (String, Vec<String>) {
    let words = || key.split(|&byte| byte == b'.');
    let is_word = |word: &[u8]| {
        !word.is_empty() && word.iter().all(|&byte| is_word_byte(byte) || byte == b'-')
    };
    if !key.contains(&b'.') || key.len() > MAX_HEAD_BYTES || !words().all(is_word) {
        return (tidy_name(key), Vec::new());
    }
    let mut qualifiers: Vec<_> = words().map(tidy_name).collect();
    (qualifiers.pop().unwrap_or_default(), qualifiers)
}
