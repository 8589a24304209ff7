//! Tells code from comments and literals, without a grammar.
//!
//! This is far faster than a parser, but it only approximates a few constructs: regular
//! expressions, text in JSX, and Ruby's `%` literals. Use it where a rare mistake does no harm.

use std::ops::Range;

use bstr::ByteSlice;

use super::literals;

/// A family of languages that write comments and literals in the same way.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    C,
    CSharp,
    Dart,
    Go,
    /// Also near enough for Kotlin, Scala, Swift and JSON.
    Java,
    JavaScript,
    Lua,
    Php,
    /// Also near enough for Elixir, shell and Terraform.
    Python,
    Ruby,
    Rust,
    /// What most languages agree on.
    Unknown,
    Zig,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LexemeKind {
    Comment,
    /// A string, a character, a regular expression, or the HTML around PHP.
    Literal,
    /// A name, a keyword or a number.
    Word,
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct Lexeme<'a> {
    pub kind: LexemeKind,
    pub start: usize,
    pub text: &'a [u8],
}

impl Lexeme<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Yields everything but white space. Punctuation comes one byte at a time.
pub struct Lexer<'a> {
    text: &'a [u8],
    dialect: Dialect,
    at: usize,
    /// The last lexeme that was not a comment.
    previous: Option<Lexeme<'a>>,
    /// For each open JavaScript `${`, how many braces are open inside it.
    substitutions: Vec<usize>,
    /// The name of a heredoc whose body starts on the next line.
    heredoc: Option<&'a [u8]>,
}

impl<'a> Lexer<'a> {
    /// Reads a whole file.
    pub fn for_file(text: &'a [u8], dialect: Dialect) -> Self {
        let mut lexer = Self::for_code(text, dialect);
        if dialect == Dialect::Php {
            lexer.at = literals::html_length(text);
        }
        lexer
    }

    /// Reads a piece of a file that starts in code.
    pub fn for_code(text: &'a [u8], dialect: Dialect) -> Self {
        Self {
            text,
            dialect,
            at: 0,
            previous: None,
            substitutions: Vec::new(),
            heredoc: None,
        }
    }

    fn classify(&mut self, rest: &'a [u8]) -> (LexemeKind, usize) {
        if is_word_byte(rest[0]) {
            let length = word_length(rest);
            return match literals::raw_string_length(self.dialect, rest, length) {
                Some(length) => (LexemeKind::Literal, length),
                None => (LexemeKind::Word, length),
            };
        }
        if let Some(length) = self.comment_length(rest) {
            return (LexemeKind::Comment, length);
        }
        match self.literal_length(rest) {
            Some(length) => (LexemeKind::Literal, length),
            None => (LexemeKind::Punctuation, 1),
        }
    }

    fn comment_length(&self, rest: &[u8]) -> Option<usize> {
        use Dialect::{Lua, Php, Python, Ruby, Rust, Unknown};
        let through = |closer: &str| {
            let found = rest[2..].find(closer);
            found.map_or(rest.len(), |at| 2 + at + closer.len())
        };
        match (self.dialect, rest) {
            (Php, [b'#', b'[', ..]) => None,
            (Php, [b'#', ..] | [b'/', b'/', ..]) => {
                let line = &rest[..line_length(rest)];
                Some(line.find("?>").unwrap_or(line.len()))
            }
            (Python | Ruby, [b'#', ..]) => Some(line_length(rest)),
            (Ruby, [b'=', b'b', b'e', b'g', b'i', b'n', ..]) if self.is_at_line_start() => {
                Some(through("\n=end"))
            }
            (Lua, [b'-', b'-', after @ ..]) => Some(
                literals::long_bracket_length(after).map_or(line_length(rest), |length| 2 + length),
            ),
            (Lua | Python | Ruby, _) => None,
            // These may be in a URL, a glob or a colour.
            (Unknown, _) if !self.follows_space() => None,
            (Unknown, [b'#', b' ' | b'\t' | b'#', ..] | [b'-', b'-', b' ', ..]) => {
                Some(line_length(rest))
            }
            (Unknown, [b'#', ..])
                if self.is_at_line_start()
                    && !rest[..line_length(rest)].trim_ascii_end().ends_with(b"{") =>
            {
                Some(line_length(rest))
            }
            (Unknown, [b'/', b'*', b'.' | b'/', ..]) => None,
            (_, [b'/', b'/', ..]) => Some(line_length(rest)),
            (Rust, [b'/', b'*', ..]) => Some(nested_comment_length(rest)),
            (_, [b'/', b'*', ..]) => Some(through("*/")),
            _ => None,
        }
    }

    fn literal_length(&mut self, rest: &'a [u8]) -> Option<usize> {
        use Dialect::{JavaScript, Php, Ruby, Unknown, Zig};
        match (self.dialect, rest) {
            (_, [b'\n', ..]) => Some(literals::heredoc_length(rest, self.heredoc.take()?)),
            (Zig, [b'\\', b'\\', ..]) => Some(line_length(rest)),
            // Elsewhere, a backtick may be a quotation mark that nothing closes.
            (Unknown, [b'`', ..]) => literals::one_line_length(rest).or_else(|| {
                let is_value = matches!(
                    self.previous?.text,
                    b"=" | b"(" | b"," | b":" | b"{" | b"+" | b"return"
                );
                literals::string_length(Dialect::Go, rest).filter(|_| is_value)
            }),
            // Outside a string, this is in a literal that was not recognised, or continues a line.
            (_, [b'\\', next, ..]) if next.is_ascii_punctuation() => Some(2),
            (JavaScript, [b'`', ..]) => Some(self.template_part(rest)),
            (JavaScript, [b'{', ..]) => {
                *self.substitutions.last_mut()? += 1;
                None
            }
            (JavaScript, [b'}', ..]) => match self.substitutions.pop()? {
                0 => Some(self.template_part(rest)),
                open_braces => {
                    self.substitutions.push(open_braces - 1);
                    None
                }
            },
            (JavaScript | Ruby, [b'/', ..]) if self.expects_operand() => {
                Some(literals::regex_length(rest))
            }
            (Php | Ruby, [b'<', b'<', ..]) => {
                let name = literals::heredoc_name(self.dialect, rest)?;
                self.heredoc.get_or_insert(name);
                Some(2)
            }
            (Php, [b'?', b'>', ..]) => Some(literals::html_length(rest)),
            _ => literals::string_length(self.dialect, rest),
        }
    }

    /// The length of a template's text, up to its end or its next `${`.
    fn template_part(&mut self, rest: &[u8]) -> usize {
        let mut at = 1;
        loop {
            match &rest[at..] {
                [] => return at,
                [b'`', ..] => return at + 1,
                [b'$', b'{', ..] => {
                    self.substitutions.push(0);
                    return at + 2;
                }
                [b'\\', _, ..] => at += 2,
                _ => at += 1,
            }
        }
    }

    /// Whether a `/` here would start a regular expression rather than divide.
    fn expects_operand(&self) -> bool {
        self.previous.is_none_or(|previous| match previous.kind {
            LexemeKind::Punctuation => !matches!(previous.text, b")" | b"]" | b"}" | b"<"),
            LexemeKind::Word => matches!(previous.text, b"return" | b"case" | b"when" | b"if"),
            LexemeKind::Literal | LexemeKind::Comment => false,
        })
    }

    fn follows_space(&self) -> bool {
        self.text[..self.at]
            .last()
            .is_none_or(u8::is_ascii_whitespace)
    }

    fn is_at_line_start(&self) -> bool {
        self.at == 0 || self.text[self.at - 1] == b'\n'
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Lexeme<'a>> {
        let is_skipped =
            |byte: u8| byte.is_ascii_whitespace() && (byte != b'\n' || self.heredoc.is_none());
        let gap = self.text[self.at..]
            .iter()
            .position(|&byte| !is_skipped(byte))?;
        self.at += gap;
        let rest = &self.text[self.at..];
        let (kind, length) = self.classify(rest);
        let lexeme = Lexeme {
            kind,
            start: self.at,
            text: &rest[..length],
        };
        self.at += length;
        if kind != LexemeKind::Comment {
            self.previous = Some(lexeme);
        }
        Some(lexeme)
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

pub fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_word_byte(byte)).count()
}

/// The length of the first line of `text`, without its `\n`.
pub fn line_length(text: &[u8]) -> usize {
    text.find_byte(b'\n').unwrap_or(text.len())
}

fn nested_comment_length(text: &[u8]) -> usize {
    let mut depth = 1;
    let mut at = 2;
    while depth > 0 {
        match &text[at..] {
            [] => break,
            [b'/', b'*', ..] => {
                depth += 1;
                at += 2;
            }
            [b'*', b'/', ..] => {
                depth -= 1;
                at += 2;
            }
            _ => at += 1,
        }
    }
    at
}
