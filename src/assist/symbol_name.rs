//! A symbol's name as each language writes it, such as `resize`, `HashMap.resize` or `Stack::push`.

use crate::rank::{self, is_declaring_word};
use crate::source::symbols::{Parsed, Symbol};

const SEPARATORS: [&str; 5] = ["::", "->", " > ", "#", "\\"];

#[derive(Debug, PartialEq)]
pub struct SymbolName {
    /// From the outermost in.
    pub qualifiers: Vec<String>,
    pub name: String,
}

impl SymbolName {
    /// The names in text such as `A.b, C#d` or `func (s *Store) List(ctx)`.
    /// A Markdown heading, such as `## Getting started`, is one name.
    pub fn list(text: &str) -> Vec<Self> {
        if let Some((marks, title)) = text.trim().split_once(' ')
            && marks.bytes().all(|byte| byte == b'#')
        {
            return vec![Self {
                qualifiers: Vec::new(),
                name: title.trim().to_owned(),
            }];
        }
        let text = with_dots(&without_regex_syntax(text));
        let words = text
            .split([',', '|', ' ', '\n'])
            .filter(|word| !word.is_empty());
        let words: Vec<_> = words.collect();
        let is_name = |&(place, word): &(usize, &&str)| {
            place + 1 == words.len() || !is_declaring_word(word.as_bytes())
        };
        words
            .iter()
            .enumerate()
            .filter(is_name)
            .filter_map(|(_, word)| Self::parse(word))
            .collect()
    }

    /// The name that a search pattern asks for, if it is a qualified name or a keyword and a name.
    pub fn in_pattern(pattern: &str) -> Option<Self> {
        let text = with_dots(&without_regex_syntax(pattern));
        let words: Vec<_> = text.split_whitespace().collect();
        let (last, keywords) = words.split_last()?;
        let name = Self::parse(last)?;
        let is_identifier = |part: &String| {
            part.bytes().all(rank::words::is_name_byte)
                && !part.starts_with(|first: char| first.is_ascii_digit())
        };
        let is_declared = keywords
            .last()
            .is_some_and(|word| is_declaring_word(word.as_bytes()));
        let is_qualified = keywords.is_empty() && !name.qualifiers.is_empty();
        let is_plain = name
            .qualifiers
            .iter()
            .chain([&name.name])
            .all(is_identifier)
            && !pattern.contains('|')
            && !last.contains("..")
            && !last.ends_with('.');
        (is_plain && (is_declared || is_qualified)).then_some(name)
    }

    /// The tag in C's `typedef struct tag name;`, whose body is elsewhere.
    pub fn aliased_by(symbol: &Symbol) -> Option<Self> {
        match symbol.signature.split([' ', '*']).collect::<Vec<_>>()[..] {
            ["typedef", "struct" | "union" | "enum", tag, ..]
                if symbol.start_line == symbol.end_line =>
            {
                Self::parse(tag)
            }
            _ => None,
        }
    }

    fn parse(word: &str) -> Option<Self> {
        // Java writes a nested class as `Outer$Inner`. In a last part, `$` may be one of the name's letters.
        let word = match word.rsplit_once('.') {
            Some((outer, name)) if !outer.starts_with('$') => {
                format!("{}.{name}", outer.replace('$', "."))
            }
            _ => word.to_owned(),
        };
        let mut parts: Vec<_> = word
            .split('.')
            .filter(|part| !part.is_empty())
            .map(str::to_owned)
            .collect();
        parts.retain(|part| !matches!(part.as_str(), "self" | "this" | "crate" | "prototype"));
        Some(Self {
            name: parts.pop()?,
            qualifiers: parts,
        })
    }

    /// Whether it is unlikely to be a file's name or a field's, as `config.json` and `user.name` may be.
    pub fn is_surely_a_symbol(&self) -> bool {
        self.qualifiers.is_empty()
            || self
                .qualifiers
                .iter()
                .chain([&self.name])
                .any(|part| part.contains(char::is_uppercase))
    }

    /// A qualifier may also be a directory or the file, which is what a module's name is in many languages.
    pub fn is(&self, path: &str, parsed: &Parsed, symbol: &Symbol, ignores_case: bool) -> bool {
        let is_qualifier = |word: &String| {
            parsed.has_qualifier(symbol, word, ignores_case)
                || (symbol.owner.is_none() || self.qualifiers.last() != Some(word))
                    && is_in_path(word, path)
        };
        // `#` is read as a separator, but in JavaScript it begins the name of a private member.
        let own = symbol.name.trim_start_matches('#');
        let is_same = own == self.name || (ignores_case && own.eq_ignore_ascii_case(&self.name));
        is_same && self.qualifiers.iter().all(is_qualifier)
    }
}

impl std::fmt::Display for SymbolName {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        for qualifier in &self.qualifiers {
            write!(out, "{qualifier}.")?;
        }
        out.write_str(&self.name)
    }
}

pub fn is_in_path(word: &str, path: &str) -> bool {
    path.split(['/', '.'])
        .any(|part| part == word || part.replace('-', "_") == word)
}

fn without_regex_syntax(text: &str) -> String {
    let spaced = [r"\s+", r"\s*", r"\s"]
        .iter()
        .fold(text.to_owned(), |text, space| text.replace(space, " "));
    let mut plain = String::new();
    let mut letters = spaced
        .trim_start_matches('^')
        .trim_end_matches('$')
        .chars()
        .peekable();
    while let Some(letter) = letters.next() {
        let is_escape = letter == '\\'
            && (letters.next_if_eq(&'b').is_some()
                || letters
                    .peek()
                    .is_some_and(|next| next.is_ascii_punctuation()));
        if !is_escape {
            plain.push(letter);
        }
    }
    plain
}

/// Writes every separator as a dot, and drops parameters and type arguments. Go's receiver becomes a qualifier,
/// as does the type in Rust's `<Type as Trait>`.
fn with_dots(text: &str) -> String {
    let text = SEPARATORS.iter().fold(text.to_owned(), |text, separator| {
        text.replace(separator, ".")
    });
    let mut plain = String::new();
    let mut rest = text.as_str();
    while let Some(open) = rest.find(['(', '<']) {
        plain += &rest[..open];
        let is_angled = rest[open..].starts_with('<');
        let (inside, after) = split_at_closer(&rest[open + 1..]);
        rest = after;
        if plain.is_empty() || plain.ends_with("func ") {
            let mut words = inside.split([' ', '*', '<']);
            let owner = if is_angled {
                words.next()
            } else {
                words.next_back()
            };
            plain += owner.unwrap_or_default();
            plain.push('.');
            rest = rest.trim_start_matches([' ', '.']);
        }
    }
    plain + rest.trim_end_matches([' ', '{', ':'])
}

/// What stands before the bracket that closes one already open, and what follows it.
fn split_at_closer(text: &str) -> (&str, &str) {
    let mut depth = 1;
    let closes = |letter| {
        depth += match letter {
            '(' | '<' => 1,
            ')' | '>' => -1,
            _ => 0,
        };
        depth == 0
    };
    text.split_once(closes).unwrap_or((text, ""))
}

#[cfg(test)]
mod tests {
    use super::SymbolName;

    #[test]
    fn names_are_read_as_each_language_writes_them() {
        for (text, expected) in [
            ("A.b, C#d|e::F::g", "A.b C.d e.F.g"),
            ("func (s *Store) List(ctx, id)", "Store.List"),
            ("(*File).Close", "File.Close"),
            ("class Stack<T>", "Stack"),
            (r"\bMap\.get\(", "Map.get"),
            ("Suite.test_x > index", "Suite.test_x.index"),
            (r"App\User->save()", "App.User.save"),
            ("<Json<T> as From<S>>::from", "Json.from"),
            (
                "a.Outer$Inner.read $Set.add b.$c",
                "a.Outer.Inner.read $Set.add b.$c",
            ),
            ("type", "type"),
        ] {
            let names: Vec<_> = SymbolName::list(text)
                .iter()
                .map(ToString::to_string)
                .collect();
            assert_eq!(names.join(" "), expected, "{text}");
        }
    }

    #[test]
    fn only_some_patterns_ask_for_a_name() {
        for pattern in ["A.b", r"A\.b\(", "^func Save", r"pub fn\s+save", "A::b"] {
            assert!(SymbolName::in_pattern(pattern).is_some(), "{pattern}");
        }
        for pattern in [
            "save",
            "A.*b",
            "func A|func B",
            "1.5",
            "call the A.b",
            "a.b+",
            r"plumbing\.",
        ] {
            assert_eq!(SymbolName::in_pattern(pattern), None, "{pattern}");
        }
    }
}
