//! From a regex's syntax tree to the grams that every match must contain.

use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::grams::{FOLD, Gram};

const MAX_CLASS: usize = 20;
const MAX_COMBINATIONS: usize = 100;
/// More grams than this in a row rule out next to nothing further.
const MAX_REQUIREMENTS: usize = 96;
const MAX_STEPS: usize = 50_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plan {
    Has(Gram),
    /// Empty, it requires nothing.
    All(Vec<Plan>),
    Any(Vec<Plan>),
}

const NOTHING: Plan = Plan::All(Vec::new());
const NOT_ASCII: Plan = Plan::Has(Gram::NOT_ASCII);

impl Plan {
    /// The plan for text in which each of `parts` matches somewhere.
    pub fn new(parts: &[Hir]) -> Self {
        let mut planner = Planner { steps: 0 };
        Self::all(parts.iter().map(|part| planner.visit(part, &mut unknown())))
    }

    /// Also lets through any text that is not UTF-8, whose grams may be those of another encoding.
    pub fn or_not_utf8(self) -> Self {
        Self::any(vec![self, Self::Has(Gram::NOT_UTF8)])
    }

    /// Whether one text may match, given a test for the grams that it may have.
    pub fn is_met(&self, has: impl Fn(Gram) -> bool) -> bool {
        self.evaluate(1, &|gram| u64::from(has(gram))) == 1
    }

    /// Evaluates 64 blocks at once: of the lanes in `alive`, returns those that may match.
    /// `probe` gives the lanes that have a gram.
    pub fn evaluate(&self, alive: u64, probe: &impl Fn(Gram) -> u64) -> u64 {
        match self {
            Self::Has(gram) => alive & probe(*gram),
            Self::All(parts) => {
                let mut alive = alive;
                for part in parts {
                    alive = match part {
                        Self::Has(gram) => alive & probe(*gram),
                        _ => part.evaluate(alive, probe),
                    };
                    if alive == 0 {
                        break;
                    }
                }
                alive
            }
            Self::Any(parts) => parts.iter().fold(0, |passed, part| {
                passed | part.evaluate(alive & !passed, probe)
            }),
        }
    }

    fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) => flat.extend(inner),
                other => flat.push(other),
            }
        }
        // Single grams sort first, as the cheapest; their hashes spread them over the pattern.
        flat.sort();
        flat.dedup();
        flat.truncate(MAX_REQUIREMENTS);
        if flat.len() == 1 {
            flat.remove(0)
        } else {
            Self::All(flat)
        }
    }

    fn any(mut parts: Vec<Self>) -> Self {
        parts.sort();
        parts.dedup();
        match parts.len() {
            _ if parts.contains(&NOTHING) => NOTHING,
            1 => parts.remove(0),
            _ => Self::Any(parts),
        }
    }
}

/// The text so far ends in one of these strings, each folded and at most three bytes long.
type Tails = Vec<Vec<u8>>;

fn unknown() -> Tails {
    vec![Vec::new()]
}

struct Planner {
    steps: usize,
}

impl Planner {
    /// What `hir` requires when it follows `tails`, which it updates.
    fn visit(&mut self, hir: &Hir, tails: &mut Tails) -> Plan {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return give_up(tails);
        }
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => NOTHING,
            HirKind::Literal(literal) => {
                self.steps += literal.0.len();
                Plan::all(
                    literal
                        .0
                        .iter()
                        .map(|&byte| extend(tails, vec![vec![byte]])),
                )
            }
            HirKind::Class(class) => match members(class) {
                Some(members) => {
                    self.steps += tails.len() * members.len();
                    extend(tails, members)
                }
                None => {
                    *tails = unknown();
                    if lacks_ascii(class) {
                        NOT_ASCII
                    } else {
                        NOTHING
                    }
                }
            },
            HirKind::Capture(capture) => self.visit(&capture.sub, tails),
            HirKind::Concat(parts) => Plan::all(parts.iter().map(|part| self.visit(part, tails))),
            HirKind::Alternation(branches) => self.alternation(branches, tails),
            HirKind::Repetition(repetition) => self.repetition(repetition, tails),
        }
    }

    fn alternation(&mut self, branches: &[Hir], tails: &mut Tails) -> Plan {
        let before = std::mem::take(tails);
        let visit = |branch| {
            let mut after = before.clone();
            let plan = self.visit(branch, &mut after);
            tails.append(&mut after);
            plan
        };
        let plan = Plan::any(branches.iter().map(visit).collect());
        deduplicate(tails);
        plan
    }

    fn repetition(
        &mut self,
        Repetition { min, max, sub, .. }: &Repetition,
        tails: &mut Tails,
    ) -> Plan {
        const UNROLLED: u32 = 4;
        match (*min, *max) {
            (0, Some(1)) => self.alternation(&[Hir::empty(), (**sub).clone()], tails),
            (0, _) => give_up(tails),
            (min, max) => {
                let plan = Plan::all((0..min.min(UNROLLED)).map(|_| self.visit(sub, tails)));
                if max != Some(min) || min > UNROLLED {
                    // All that is known of the end is that one more copy comes just before it.
                    *tails = unknown();
                    self.visit(sub, tails);
                }
                plan
            }
        }
    }
}

fn give_up(tails: &mut Tails) -> Plan {
    *tails = unknown();
    NOTHING
}

fn members(class: &Class) -> Option<Vec<Vec<u8>>> {
    let members: Vec<_> = match class {
        Class::Unicode(class) => {
            let letters = class.iter().flat_map(|range| range.start()..=range.end());
            letters
                .take(MAX_CLASS + 1)
                .map(|letter| letter.to_string().into_bytes())
                .collect()
        }
        Class::Bytes(class) => class
            .iter()
            .flat_map(|range| range.start()..=range.end())
            .take(MAX_CLASS + 1)
            .map(|byte| vec![byte])
            .collect(),
    };
    (1..=MAX_CLASS).contains(&members.len()).then_some(members)
}

fn lacks_ascii(class: &Class) -> bool {
    match class {
        Class::Unicode(class) => class.iter().all(|range| !range.start().is_ascii()),
        Class::Bytes(class) => class.iter().all(|range| !range.start().is_ascii()),
    }
}

/// Appends one of `choices` to the text, and requires the grams that this completes.
fn extend(tails: &mut Tails, mut choices: Vec<Vec<u8>>) -> Plan {
    // Blocks are cut at line ends, and a multiline search reads CRLF as LF: no gram may span either.
    if choices
        .iter()
        .any(|choice| matches!(choice[..], [b'\n' | b'\r']))
    {
        return give_up(tails);
    }
    choices.iter_mut().flatten().for_each(|byte| *byte |= FOLD);
    deduplicate(&mut choices);
    if tails.len() * choices.len() > MAX_COMBINATIONS {
        *tails = unknown();
    }
    let mut options = Vec::new();
    for tail in std::mem::take(tails) {
        for choice in &choices {
            let text = [tail.as_slice(), choice].concat();
            let grams = (tail.len()..text.len()).flat_map(|last| grams_ending(&text[..=last]));
            options.push(Plan::all(
                grams.chain((!choice.is_ascii()).then_some(NOT_ASCII)),
            ));
            tails.push(text[text.len().saturating_sub(3)..].to_vec());
        }
    }
    deduplicate(tails);
    Plan::any(options)
}

fn grams_ending(text: &[u8]) -> impl Iterator<Item = Plan> {
    let three = text
        .last_chunk()
        .map(|&[a, b, c]| Gram::three(u32::from_le_bytes([a, b, c, 0])));
    let four = text
        .last_chunk()
        .map(|bytes| Gram::four(u32::from_le_bytes(*bytes)));
    three.into_iter().flatten().chain(four).map(Plan::Has)
}

fn deduplicate(strings: &mut Vec<Vec<u8>>) {
    strings.sort();
    strings.dedup();
    if strings.len() > MAX_COMBINATIONS {
        *strings = unknown();
    }
}
