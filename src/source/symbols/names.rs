//! How a symbol is named in relation to the symbols around it.

use std::iter::successors;

use super::{Parsed, Symbol, is_callable};

impl Parsed {
    /// The symbol's whole chain, without modules and namespaces. A member is joined to its owner
    /// by `.`, and anything else that is nested by ` > `, as in `Suite.test_x > index`.
    /// Keys make a dotted path.
    pub fn qualified_name(&self, symbol: &Symbol) -> String {
        let mut chain: Vec<&Symbol> = self
            .ancestors(symbol)
            .filter(|outer| outer.kind != "module")
            .collect();
        chain.reverse();
        chain.push(symbol);
        let mut name = String::new();
        let mut outer_name = None;
        for link in chain {
            if link.is_key() {
                let words = link.qualifiers.iter().chain([&link.name]);
                for word in words {
                    if !name.is_empty() {
                        name.push('.');
                    }
                    name.push_str(word);
                }
                continue;
            }
            let is_inside_owner = link.owner.is_some() && link.owner.as_ref() == outer_name;
            if !is_inside_owner {
                if outer_name.is_some() {
                    name.push_str(" > ");
                }
                name.push_str(link.owner.as_deref().unwrap_or_default());
            }
            if link.owner.is_some() {
                name.push('.');
            }
            name.push_str(&link.name);
            outer_name = Some(&link.name);
        }
        name
    }

    /// Whether `word` names the symbol's owner or anything around it: a function, a type, a trait
    /// that is being implemented, a module, or the package that the file declares.
    pub fn has_qualifier(&self, symbol: &Symbol, word: &str, ignore_case: bool) -> bool {
        let is_word = |name: &String| {
            name == word || ignore_case && name.to_lowercase() == word.to_lowercase()
        };
        let is_qualified = |symbol: &Symbol| symbol.qualifiers.iter().any(is_word);
        self.package.iter().any(is_word)
            || is_qualified(symbol)
            || self
                .ancestors(symbol)
                .any(|outer| is_word(&outer.name) || is_qualified(outer))
    }

    /// Whether the symbol is inside a function or a test.
    pub fn is_local(&self, symbol: &Symbol) -> bool {
        self.ancestors(symbol).any(|outer| is_callable(&outer.kind))
    }

    /// Rust keeps a file's tests inside it.
    pub fn is_in_test_module(&self, symbol: &Symbol) -> bool {
        ["test", "tests"]
            .iter()
            .any(|module| self.has_qualifier(symbol, module, false))
    }

    /// The symbols around `symbol`, from the innermost out.
    fn ancestors<'a>(&'a self, symbol: &Symbol) -> impl Iterator<Item = &'a Symbol> + use<'a> {
        let parent = |symbol: &Symbol| self.symbols.get(symbol.parent?);
        successors(parent(symbol), move |outer| parent(outer))
    }
}

/// The name of `parent`, if the symbols directly inside it are its members.
pub fn owner_by_nesting(parent: Option<&Symbol>) -> Option<String> {
    let parent = parent?;
    let has_members = super::has_members(&parent.kind) || parent.kind == "type";
    has_members.then(|| parent.name.clone())
}

/// The names in a path such as `a.b`, `A\B` or `a::B<T>`, without any type arguments.
pub fn path_segments(path: &[u8]) -> Vec<String> {
    let mut depth = 0_usize;
    let mut bare = String::new();
    for character in String::from_utf8_lossy(path).chars() {
        match character {
            '<' | '[' => depth += 1,
            '>' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => bare.push(character),
            _ => {}
        }
    }
    bare.split(|character: char| !(character.is_alphanumeric() || "_$".contains(character)))
        .filter(|segment| !segment.is_empty())
        .map(str::to_owned)
        .collect()
}
