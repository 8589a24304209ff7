//! Takes a file that has a built-in grammar from its text to its symbols.

use bstr::ByteSlice;
use tree_sitter::{Node, Range, Tree};

use super::Parsed;
use super::budget::ParseBudget;
use super::collect::SymbolCollector;
use super::languages::LanguageSpec;
use super::lexer::Dialect;
use super::lines::LineTable;
use super::prepare::PreparedText;
use super::unparsed::UnparsedLines;

/// Returns `None` if the text is beyond a limit.
pub fn outline(
    language: &'static LanguageSpec,
    text: &[u8],
    budget: &ParseBudget,
) -> Option<Parsed> {
    let input = ParseInput {
        language,
        text,
        prepared: PreparedText::new(language, text, budget)?,
        lines: LineTable::new(text),
        budget,
        kind_names: language.kind_names(),
        local_markers: offsets_of(language.local_markers, text),
    };
    // JavaScript's scanner ends a statement wherever a part begins.
    let parts = if input.prepared.has_masked_bodies && language.dialect != Dialect::JavaScript {
        input.lines.parts_between_blank_lines(&input.prepared.text)
    } else {
        Vec::new()
    };
    let tree = input.parse(&parts)?;
    let mut parsed = Parsed::default();
    let mut unparsed = UnparsedLines::default();
    let span = |bytes: &std::ops::Range<usize>| {
        input.lines.at_byte(bytes.start)..=input.lines.at_byte(bytes.end)
    };
    unparsed
        .certain
        .extend(input.prepared.errors.iter().map(span));
    unparsed.errors.clone_from(&unparsed.certain);
    SymbolCollector::new(&input, &tree, &mut parsed, &mut unparsed).run()?;
    // If time ran out in embedded code, its symbols are missing.
    if budget.is_spent() {
        return None;
    }
    parsed.errors = unparsed.finish(&input.lines);
    parsed.symbols.shrink_to_fit();
    Some(parsed)
}

/// A file, and all that is known about it before it is parsed.
pub struct ParseInput<'a> {
    pub language: &'a LanguageSpec,
    /// The text as written.
    pub text: &'a [u8],
    pub prepared: PreparedText<'a>,
    pub lines: LineTable<'a>,
    pub budget: &'a ParseBudget<'a>,
    kind_names: &'a [String],
    /// Where the language's `local_markers` occur, in order.
    local_markers: Vec<usize>,
}

impl ParseInput<'_> {
    /// Parses the given parts of the prepared text, or all of it if there are none.
    pub fn parse(&self, parts: &[Range]) -> Option<Tree> {
        self.budget
            .parse(self.language.grammar, &self.prepared.text, parts)
    }

    /// As `Node::kind`, which measures and validates a C string on every call.
    pub fn kind_of(&self, node: Node) -> &str {
        self.kind_names
            .get(usize::from(node.kind_id()))
            .map_or("ERROR", String::as_str)
    }

    /// Whether the node is clear of the errors that were masked before parsing.
    pub fn is_undamaged(&self, node: Node) -> bool {
        let errors = &self.prepared.errors;
        let next = errors.partition_point(|error| error.start < node.start_byte());
        errors
            .get(next)
            .is_none_or(|error| error.start >= node.end_byte())
    }

    /// Whether a node inside a function has the text that it takes to declare a symbol there.
    pub fn has_local_marker(&self, node: Node) -> bool {
        if self.language.local_markers.is_empty() {
            return true;
        }
        let bytes = node.byte_range();
        let next = self
            .local_markers
            .partition_point(|&offset| offset < bytes.start);
        self.local_markers
            .get(next)
            .is_some_and(|offset| bytes.contains(offset))
    }
}

fn offsets_of(needles: &[&str], text: &[u8]) -> Vec<usize> {
    let mut offsets: Vec<usize> = needles
        .iter()
        .flat_map(|needle| text.find_iter(needle))
        .collect();
    offsets.sort_unstable();
    offsets
}
