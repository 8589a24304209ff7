//! Which of the symbols around a line stands for it.

use super::{Parsed, Symbol, is_callable};

impl Parsed {
    /// The innermost function, method or type around `line`, or else the constant or variable there.
    pub fn enclosing(&self, line: usize) -> Option<&Symbol> {
        innermost(&self.symbols, line)
    }

    /// As `enclosing`, but an inferred block stands in for a symbol that the parser may have missed.
    pub fn enclosing_or_inferred(&self, line: usize) -> Option<&Symbol> {
        let block = innermost(&self.inferred, line);
        match self.enclosing(line) {
            Some(symbol) if is_callable(&symbol.kind) || !self.has_error_at(line) => Some(symbol),
            Some(symbol) => block
                .filter(|block| block.start_line > symbol.signature_end_line)
                .or(Some(symbol)),
            None => block.filter(|_| self.has_gaps || self.has_error_at(line)),
        }
    }
}

impl Symbol {
    /// Whether this symbol tells a reader more about a line than `outer`, which also holds it.
    /// Variables do not, and neither do one-line closures, macros, aliases and keys.
    fn is_better_label_than(&self, outer: &Symbol) -> bool {
        let is_detail = is_callable(&outer.kind)
            || outer.start_line == outer.end_line
            || matches!(&*self.kind, "macro" | "type" | "key");
        let is_one_line = self.start_line == self.end_line;
        self.depth > outer.depth
            && !matches!(&*self.kind, "constant" | "variable")
            && !(is_one_line && is_detail)
    }
}

fn innermost(symbols: &[Symbol], line: usize) -> Option<&Symbol> {
    symbols
        .iter()
        .filter(|symbol| {
            (symbol.doc_line..=symbol.end_line).contains(&line) && symbol.kind != "module"
        })
        .reduce(|outer, inner| {
            if inner.is_better_label_than(outer) {
                inner
            } else {
                outer
            }
        })
}
