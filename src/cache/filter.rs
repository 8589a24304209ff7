//! Whether text can be left unread because no pattern can match in it. Every such decision is made here.

use std::sync::OnceLock;

use regex_syntax::hir::Hir;

use super::signature::{Plan, Signature, SignatureStore};
use crate::pattern::Pattern;

/// One call's test of one pattern against signatures.
pub struct BlockFilter {
    plan: Plan,
    spans_lines: bool,
    /// Nothing in a file counts unless this pattern matches somewhere in it.
    is_condition: bool,
    /// By slab: which of its 64 signatures may match. A full slab is evaluated once, on first use.
    verdicts: Box<[OnceLock<u64>]>,
}

impl BlockFilter {
    pub fn new(pattern: &Pattern, store: &SignatureStore) -> Self {
        let plan = Plan::new(&pattern.required);
        let plan = if pattern.spells_non_ascii() {
            plan.or_not_utf8()
        } else {
            plan
        };
        Self::with_plan(plan, pattern.spans_lines, store)
    }

    /// For text that has any of these strings, in any ASCII case.
    pub fn for_strings<'s>(
        strings: impl Iterator<Item = &'s [u8]>,
        store: &SignatureStore,
    ) -> Self {
        let any = Hir::alternation(strings.map(Hir::literal).collect());
        Self::with_plan(Plan::new(&[any]), false, store)
    }

    fn with_plan(plan: Plan, spans_lines: bool, store: &SignatureStore) -> Self {
        Self {
            plan,
            spans_lines,
            is_condition: false,
            verdicts: (0..store.slab_count()).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn of_condition(pattern: &Pattern, store: &SignatureStore) -> Self {
        Self {
            is_condition: true,
            ..Self::new(pattern, store)
        }
    }

    /// Whether a match may run from one block into another, so that a file is read whole or not at all.
    pub(super) fn spans_lines(&self) -> bool {
        self.spans_lines
    }

    /// Whether a match may lie wholly within this block.
    #[inline]
    pub fn may_match_block(&self, signature: &Signature) -> bool {
        match self
            .verdicts
            .get(signature.slab_id())
            .and_then(OnceLock::get)
        {
            Some(&lanes) => signature.is_among(lanes),
            None => self.evaluate(signature),
        }
    }

    /// Whether a match may lie anywhere in a file, given the signatures of all its blocks.
    #[inline]
    pub(super) fn may_match_file<'s>(
        &self,
        mut signatures: impl ExactSizeIterator<Item = &'s Signature> + Clone,
    ) -> bool {
        if !self.spans_lines || signatures.len() == 1 {
            return signatures.any(|signature| self.may_match_block(signature));
        }
        self.plan
            .is_met(|gram| signatures.clone().any(|signature| signature.probe()(gram)))
    }

    fn evaluate(&self, signature: &Signature) -> bool {
        let verdict = self.verdicts.get(signature.slab_id());
        if let Some((verdict, probe)) = verdict.zip(signature.probe_slab()) {
            return signature
                .is_among(*verdict.get_or_init(|| self.plan.evaluate(u64::MAX, &probe)));
        }
        self.plan.is_met(signature.probe())
    }
}

/// Whether a file can have no match that counts, given the signatures of all its blocks. A condition
/// helps only if it comes before the other patterns.
#[inline]
pub fn rules_out<'f, 's>(
    filters: impl Iterator<Item = &'f BlockFilter>,
    signatures: impl ExactSizeIterator<Item = &'s Signature> + Clone,
) -> bool {
    for filter in filters {
        match (
            filter.is_condition,
            filter.may_match_file(signatures.clone()),
        ) {
            (true, false) => return true,
            (false, true) => return false,
            _ => {}
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bstr::ByteSlice;
    use proptest::prelude::*;

    use super::*;
    use crate::cache::memory::MemoryBudget;
    use crate::cache::signature::Blocks;
    use crate::control::Control;
    use crate::pattern::tests::{flags, patterns, seeded, texts};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_block_that_matches_is_ruled_out(source in patterns(), flags in flags(), text in texts(), cap in prop_oneof![Just(usize::MAX / 2), 0..4000usize]) {
            let budget = Arc::<MemoryBudget>::default();
            budget.set_cap(cap);
            let store = SignatureStore::new(budget);
            let mut blocks = Blocks::new();
            // With one small block for each line a missing gram shows, and long texts fill a slab.
            text.lines_with_terminator().all(|line| store.index(line, true, &mut blocks));
            let pattern = Pattern::compile(&source, flags).unwrap();
            let filter = BlockFilter::new(&pattern, &store);
            for (line, block) in text.lines_with_terminator().zip(&blocks) {
                if pattern.engine.is_match(pattern.haystack(line), &Control::default()).unwrap() {
                    prop_assert!(filter.may_match_block(&block.signature), "{:?}", line.as_bstr());
                }
            }
        }
    }
}
