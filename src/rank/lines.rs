//! What a line does with a name, guessed from that line alone. It orders results and chooses which
//! files to parse. Only a parser's word is ever reported as a definition.

use std::ops::Range;

use bstr::ByteSlice;

use crate::word_list::is_in;

const DECLARING: &str = "fn def defp defmodule defmacro func fun function function* class interface trait protocol object type typealias record module mod namespace #define macro_rules! delegate actor";
const OWNER_KEYWORDS: &str = "def defmodule fun function";
const BINDING: &str = "const let var val static";
/// In C these stand before every use of a type, too.
const TAGS: &str = "struct enum union";
const NOT_TYPES: &str =
    "return new await else throw yield case if while for in not and or go defer raise assert";
const IMPORTS: [&str; 7] = [
    "import ", "from ", "use ", "pub use ", "using ", "#include", "require ",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineRole {
    #[default]
    Import,
    Comment,
    Use,
    /// It may define the name, or declare a local variable or call a function.
    MaybeDefinition,
    Definition,
}

impl LineRole {
    /// The role of the identifier at `name` in `line`.
    pub fn of(line: &[u8], name: Range<usize>) -> Self {
        let code = line.trim_ascii_start();
        if is_comment(code) {
            return Self::Comment;
        }
        if IMPORTS
            .iter()
            .any(|import| code.starts_with(import.as_bytes()))
            || code.contains_str("= require(")
        {
            return Self::Import;
        }
        let (before, after) = (
            line[..name.start].trim_ascii(),
            line[name.end..].trim_ascii(),
        );
        let is_margin = code.len() == line.len();
        let last_word = before
            .rsplit(u8::is_ascii_whitespace)
            .next()
            .unwrap_or_default();
        let follows = |words: &str| is_in(words, last_word);
        // At the margin, a closed bracket is an attribute's, as in `__printf(1, 2) void log(`.
        let is_in_call = match before.rfind_byteset(b"()") {
            Some(bracket) => !is_margin || before[bracket] == b'(' || bracket + 1 == before.len(),
            None => false,
        };
        let has_only_types = !is_in_call
            && before.find_byteset(b"=.!\"'/+-|{").is_none()
            && !before.ends_with(b",")
            && !follows(NOT_TYPES);
        let at_margin_or_maybe = if is_margin {
            Self::Definition
        } else {
            Self::MaybeDefinition
        };

        if follows(TAGS) {
            let opens_body = after.first().is_none_or(|next| b"{<(:".contains(next))
                || after == b";" && before.starts_with(b"pub");
            return if opens_body && (has_only_types || before.starts_with(b"pub(")) {
                Self::Definition
            } else {
                Self::Use
            };
        }
        let follows_receiver = before.starts_with(b"func (")
            && before.ends_with(b")")
            && before.find_iter(")").count() == 1;
        // As in `def self.name`, Lua's `function M.name` and Kotlin's `fun List.name`.
        let follows_owner = matches!(line[..name.start], [.., b'.' | b':'])
            && !matches!(after, [b'.' | b':', ..])
            && before
                .rsplit(u8::is_ascii_whitespace)
                .nth(1)
                .is_some_and(|word| is_in(OWNER_KEYWORDS, word));
        // As in Terraform's `resource "aws_instance" "name" {`.
        let is_last_label = is_margin && before.ends_with(b" \"") && after == b"\" {";
        let ends_typedef =
            is_margin && (before == b"}" || before.starts_with(b"typedef ")) && after == b";";
        if (follows(DECLARING) && !before.contains(&b'"'))
            || follows_receiver
            || ends_typedef
            || follows_owner
            || is_last_label
        {
            return Self::Definition;
        }
        if follows(BINDING) {
            return at_margin_or_maybe;
        }
        let has_parameters = matches!(after.first(), Some(b'(' | b'<')) && !after.ends_with(b";");
        let is_bound = after.starts_with(b"= ")
            || (is_margin && after.starts_with(b": ") && after.contains_str(" = "));
        match () {
            () if !has_only_types || code.starts_with(b"impl<") || code.starts_with(b"impl ") => {
                Self::Use
            }
            () if has_parameters
                && after.ends_with(b"{")
                && !after.contains_str("=>")
                && !after.contains_str("func(") =>
            {
                Self::Definition
            }
            () if has_parameters && !before.is_empty() => at_margin_or_maybe,
            // In C its type may be on the line above. In a script it is a call.
            () if has_parameters && is_margin => Self::MaybeDefinition,
            () if is_bound
                && (is_margin
                    || after.contains_str("=>")
                    || !before.is_empty()
                    || line[name].iter().any(u8::is_ascii_uppercase)) =>
            {
                at_margin_or_maybe
            }
            () => Self::Use,
        }
    }
}

/// Whether the word is a keyword that stands before the name in a definition.
pub fn is_declaring_word(word: &[u8]) -> bool {
    [DECLARING, BINDING, TAGS]
        .iter()
        .any(|keywords| is_in(keywords, word))
}

fn is_comment(code: &[u8]) -> bool {
    matches!(
        code,
        [b'/', b'/' | b'*', ..]
            | [b'*', b'*', ..]
            | [b'*' | b'#', b' ' | b'\t', ..]
            | [b'-', b'-', b' ', ..]
            | [b'<', b'!', ..]
    )
}

#[cfg(test)]
mod tests {
    use super::LineRole::{self, *};

    #[test]
    fn a_line_tells_what_it_does_with_a_name() {
        for (role, lines) in [
            (
                Definition,
                &[
                    "def Name(x):",
                    "func (s *T) Name(x int) {",
                    "pub(crate) struct Name {",
                    "static inline void *Name(size_t n)",
                    "    public Map<K, V> Name(int x) {",
                    "export const Name = 1",
                    "#define Name(x) x",
                    "Name = 3",
                    "function M:Name(x)",
                    "  def self.Name",
                    "resource \"a\" \"Name\" {",
                ][..],
            ),
            (
                MaybeDefinition,
                &[
                    "    let Name = 1;",
                    "    private void Name(int x)",
                    "\tName = \"a\"",
                ],
            ),
            (
                Use,
                &[
                    "    return Name(x)",
                    "\tstruct Name *p;",
                    "    a.Name(x)",
                    "\tif Name(x) {",
                    "func f(a Name) {",
                    "void Name(int);",
                    "impl<S> Name<S> for T {",
                ],
            ),
            (
                Comment,
                &["// func Name() {", " * Name is", "# def Name():"],
            ),
            (Import, &["import { Name } from 'a'", "use a::Name;"]),
        ] {
            for line in lines {
                let start = line.find("Name").unwrap();
                assert_eq!(
                    LineRole::of(line.as_bytes(), start..start + 4),
                    role,
                    "{line}"
                );
            }
        }
    }
}
