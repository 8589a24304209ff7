//! Cutting source text at quotes, escapes, placeholders and line ends, which needs no knowledge of its language.

use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::meta::Regex;

/// Pattern 0 is a placeholder, and pattern 1 any other end of a fragment.
static CUTS: LazyLock<Regex> = LazyLock::new(|| {
    let printf = r"%(?:\(\w+\)|\d+\$|\[\d\])?[-+#0-9.*]*(?:ll|[lzh][dux]|ll[dux]|[a-z@])[dux]?";
    let interpolation = r#"[$#]\{[^{}\n]*\}|\{(?:[^\s{}"'`][^{}"`\n]*)?\}|\$\w+|\\\([^)\n]*\)"#;
    let patterns = [
        format!("(?-u){printf}|{interpolation}"),
        r#"(?-u)\\[a-z]?|%%|["'`\n]"#.to_owned(),
    ];
    let syntax = regex_automata::util::syntax::Config::new().utf8(false);
    Regex::builder()
        .syntax(syntax)
        .configure(Regex::config().utf8_empty(false))
        .build_many(&patterns)
        .expect("the patterns are fixed")
});

pub struct Fragment<'a> {
    pub text: &'a [u8],
    pub at: usize,
    pub follows_placeholder: bool,
    pub precedes_placeholder: bool,
    /// It has a space or a colon just inside its quote, as a string that is added to another does.
    starts_open: bool,
    ends_open: bool,
}

impl Fragment<'_> {
    /// Whether a program could have put `rest` after or before it: as a value, or set off by punctuation as a
    /// log's prefix and an error's cause are.
    pub fn may_be_joined_to(&self, rest: &[u8], is_after: bool) -> bool {
        let (is_open, nearest) = if is_after {
            (
                self.precedes_placeholder || self.ends_open,
                rest.trim_ascii().first(),
            )
        } else {
            (
                self.follows_placeholder || self.starts_open,
                rest.trim_ascii().last(),
            )
        };
        is_open || nearest.is_none_or(|byte| b":'\"`=([])>".contains(byte) || byte.is_ascii_digit())
    }
}

/// `text` is in lower case.
pub fn fragments(text: &[u8], within: Range<usize>) -> Vec<Fragment<'_>> {
    let mut found = Vec::new();
    let (mut start, mut follows_placeholder) = (within.start, false);
    let cuts = CUTS.find_iter(regex_automata::Input::new(text).range(within.clone()));
    let cuts = cuts.map(|cut| (cut.range(), cut.pattern().as_usize() == 0));
    for (cut, is_placeholder) in cuts.chain([(within.end..within.end, false)]) {
        let piece = text[start..cut.start].trim_ascii_start();
        if !piece.is_empty() {
            let is_open = |quote: Option<&u8>, inner: u8| {
                quote.is_some_and(|quote| b"\"'`".contains(quote)) && b" :=".contains(&inner)
            };
            let starts_open = is_open(text[..start].last(), text[start]);
            let ends_open = is_open(text.get(cut.start), text[cut.start - 1]);
            found.push(Fragment {
                text: piece.trim_ascii_end(),
                at: cut.start - piece.len(),
                follows_placeholder,
                precedes_placeholder: is_placeholder,
                starts_open,
                ends_open,
            });
        }
        (start, follows_placeholder) = (cut.end, is_placeholder);
    }
    found
}
