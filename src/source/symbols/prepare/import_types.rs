//! TypeScript's import types. The grammar takes `import("a").B<C>` and `import("a").B[]` for
//! errors, though they are common in declaration files.

use bstr::ByteSlice;

use super::super::budget::ParseBudget;
use super::super::lexer::{Lexeme, LexemeKind};
use super::PreparedText;

/// Turns each `import("a")` into a plain name, which is valid both as a type and as a value.
pub fn mask(prepared: &mut PreparedText, _: &ParseBudget) -> Option<()> {
    if !prepared.text.contains_str("import(") {
        return Some(());
    }
    let mut imports = Vec::new();
    let mut lexemes = prepared.lexemes();
    while let Some(keyword) = lexemes.find(|lexeme| lexeme.text == b"import") {
        let following: Vec<Lexeme> = lexemes.by_ref().take(3).collect();
        if let [opener, module, closer] = following[..]
            && opener.text == b"("
            && module.kind == LexemeKind::Literal
            && closer.text == b")"
        {
            imports.push(keyword.start..closer.range().end);
        }
    }
    for import in imports {
        if !prepared.text[import.clone()].contains(&b'\n') {
            prepared.text.to_mut()[import].fill(b'_');
        }
    }
    Some(())
}
