//! Which files and lines an agent most likely wants. The weights were fitted to the files that a coding
//! agent went on to read after its searches, and then rounded.

mod classify;
mod kind;
mod lines;
pub mod words;

use std::cmp::Reverse;

use rayon::prelude::*;
use smallvec::SmallVec;

pub use classify::Classifier;
pub use kind::FileKind;
pub use lines::{LineRole, is_declaring_word};

use crate::matches::{FileMatches, Line, Matches};
use crate::scope::{Root, ScopeSpec};

/// The best files are opened, to see whether they say that they are generated, until so many do not.
const HANDWRITTEN_FILES: usize = 30;
const MAX_HEADERS_READ: usize = 1000;
/// No one writes a longer line of code by hand.
const MINIFIED_LINE_BYTES: usize = 1000;
/// Programs here serve the project and are seldom what it is about.
const AUXILIARY_DIRECTORIES: [&str; 9] = [
    "locale/",
    "locales/",
    "i18n/",
    "tools/",
    "scripts/",
    "contrib/",
    "compat/",
    "legacy/",
    "deprecated/",
];

/// What a search asked for, as far as that bears on the order of its results.
pub struct Intent<'a> {
    pattern: &'a str,
    names: Vec<&'a str>,
    /// The words in `names`, in the singular.
    words: Vec<&'a str>,
    /// It has one name, besides keywords such as `class`.
    pub is_one_name: bool,
    ignores_case: bool,
    /// Its globs, types and paths.
    scope_words: String,
}

impl<'a> Intent<'a> {
    pub fn new(pattern: &'a str, ignores_case: bool, spec: &ScopeSpec) -> Self {
        // What lies above a project, as in `/home/test/app`, says nothing about the search.
        let last_names = spec
            .paths
            .iter()
            .filter_map(|path| path.trim_end_matches('/').rsplit('/').next());
        let filters = spec
            .globs
            .iter()
            .filter(|glob| !glob.starts_with('!'))
            .chain(&spec.types)
            .map(String::as_str);
        let scope_words = last_names.chain(filters).collect::<Vec<_>>().join(" ");
        let names: Vec<_> = words::names_in_pattern(pattern).take(64).collect();
        let own_names = names
            .iter()
            .filter(|name| !is_declaring_word(name.as_bytes()));
        Self {
            pattern,
            is_one_name: own_names.count() == 1,
            words: names
                .iter()
                .flat_map(|name| words::split(name))
                .map(singular)
                .collect(),
            names,
            ignores_case,
            scope_words,
        }
    }

    /// Whether the pattern spells out all of this name.
    pub fn names(&self, name: &[u8]) -> bool {
        let is_same = |own: &&str| {
            own.as_bytes() == name
                || (self.ignores_case && own.as_bytes().eq_ignore_ascii_case(name))
        };
        self.names.iter().any(is_same)
    }

    pub fn names_in_same_case(&self, name: &[u8]) -> bool {
        self.names.iter().any(|own| own.as_bytes() == name)
    }

    fn asks_for(&self, kind: FileKind) -> bool {
        kind.is_asked_for_by(self.pattern) || kind.is_asked_for_by(&self.scope_words)
    }

    /// The best that a line's first occurrence does for any name that it touches.
    pub fn value_of(&self, line: &Line) -> LineValue {
        let (text, occurrence) = (&*line.text, line.first_occurrence());
        let touched = words::names(text)
            .take_while(|name| name.start < occurrence.end)
            .filter(|name| name.end > occurrence.start);
        let value = |name: std::ops::Range<usize>| {
            let (is_named, is_same_case) = (
                self.names(&text[name.clone()]),
                self.names_in_same_case(&text[name.clone()]),
            );
            let role = LineRole::of(text, name);
            LineValue {
                defines_name: is_named && role == LineRole::Definition,
                role,
                is_named,
                is_same_case,
            }
        };
        touched.take(12).map(value).max().unwrap_or(LineValue {
            role: LineRole::Use,
            ..LineValue::default()
        })
    }

    /// How many of the words in a name, without its extension, are in the pattern too.
    fn words_in(&self, name: Option<&str>) -> usize {
        let stem = name
            .and_then(|name| name.split('.').next())
            .unwrap_or_default();
        let is_wanted = |word: &&str| {
            let word = singular(word);
            self.words.iter().any(|own| own.eq_ignore_ascii_case(word))
        };
        words::split(stem).filter(is_wanted).count()
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// The weights of the signs that hold, added up.
pub fn sum_of(signs: impl IntoIterator<Item = (f32, bool)>) -> f32 {
    let holding = signs.into_iter().filter(|(_, holds)| *holds);
    holding.map(|(weight, _)| weight).sum()
}

/// Each weight times the logarithm of its amount, added up.
pub fn log_sum_of(amounts: impl IntoIterator<Item = (f32, usize)>) -> f32 {
    let term = |(weight, amount): (f32, usize)| weight * (amount.max(1) as f32).ln();
    amounts.into_iter().map(term).sum()
}

/// Lines compare by these fields, in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineValue {
    pub defines_name: bool,
    pub role: LineRole,
    /// The pattern spells out the whole identifier, and not just a part of it.
    pub is_named: bool,
    is_same_case: bool,
}

pub struct RankedFile {
    /// Its index in [`Matches::files`].
    pub file: usize,
    pub kind: FileKind,
    /// It is of a kind that gives way to better ones when not everything fits.
    pub is_lesser: bool,
    /// The index of the line that tells most.
    pub best_line: usize,
    /// A line may define a name that the pattern spells out.
    pub may_define: bool,
    pub score: f32,
}

/// By descending count, and then by path.
pub fn by_count(matches: &Matches) -> Vec<RankedFile> {
    let plain = |file| RankedFile {
        file,
        kind: FileKind::Source,
        is_lesser: false,
        best_line: 0,
        may_define: false,
        score: 0.0,
    };
    let mut ranking: Vec<_> = (0..matches.files.len()).map(plain).collect();
    ranking.sort_by_key(|ranked| Reverse(matches.files[ranked.file].count));
    ranking
}

/// The best first, with all the lesser kinds after the others.
pub fn best_first(matches: &Matches, intent: &Intent, roots: &[Root]) -> Vec<RankedFile> {
    let classifier = Classifier::new(roots);
    let mut depths: Vec<_> = matches.files.iter().map(depth_of).collect();
    depths.sort_unstable();
    let usual_depth = depths.get(depths.len() / 2).copied().unwrap_or_default();
    let rate = |(index, file)| rate(index, file, usual_depth, intent, &classifier);
    let mut ranking: Vec<_> = matches
        .files
        .par_iter()
        .with_min_len(16)
        .enumerate()
        .map(rate)
        .collect();
    sort(&mut ranking, intent);
    if ranking.len() > 1 {
        let mut handwritten = 0;
        let sources = ranking
            .iter_mut()
            .filter(|ranked| ranked.kind == FileKind::Source);
        for ranked in sources.take(MAX_HEADERS_READ) {
            if classifier.has_generated_header(&matches.files[ranked.file].real) {
                ranked.kind = FileKind::Generated;
            } else {
                handwritten += 1;
            }
            if handwritten == HANDWRITTEN_FILES {
                break;
            }
        }
        sort(&mut ranking, intent);
    }
    ranking
}

fn sort(ranking: &mut [RankedFile], intent: &Intent) {
    let mut kinds: Vec<_> = ranking.iter().map(|ranked| ranked.kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let best = kinds
        .first()
        .map_or(FileKind::Config, |&best| best.max(FileKind::Config));
    kinds.retain(|&kind| kind > best && !intent.asks_for(kind));
    for ranked in ranking.iter_mut() {
        ranked.is_lesser = kinds.contains(&ranked.kind);
    }
    let group = |ranked: &RankedFile| ranked.is_lesser.then_some(ranked.kind);
    ranking.sort_by(|left, right| {
        group(left)
            .cmp(&group(right))
            .then(right.score.total_cmp(&left.score))
            .then(left.file.cmp(&right.file))
    });
}

fn depth_of(file: &FileMatches) -> usize {
    file.path.bytes().filter(|&byte| byte == b'/').count()
}

fn rate(
    index: usize,
    file: &FileMatches,
    usual_depth: usize,
    intent: &Intent,
    classifier: &Classifier,
) -> RankedFile {
    let values: SmallVec<[_; 16]> = file
        .lines
        .iter()
        .map(|line| intent.value_of(line))
        .collect();
    let (best_line, best) = values
        .iter()
        .copied()
        .enumerate()
        .min_by_key(|&(_, value)| Reverse(value))
        .unwrap_or_default();
    let is_long = |line: &Line| line.is_excerpt() || line.text.len() > MINIFIED_LINE_BYTES;
    let kind = match classifier.kind_of(&file.real) {
        FileKind::Source | FileKind::Config if file.lines.iter().all(is_long) => FileKind::Minified,
        kind => kind,
    };
    let mut spellings: SmallVec<[_; 16]> = file
        .lines
        .iter()
        .take(64)
        .map(|line| line.text[line.first_occurrence()].to_ascii_lowercase())
        .collect();
    spellings.sort_unstable();
    spellings.dedup();
    let is_auxiliary = file
        .path
        .split_inclusive('/')
        .any(|directory| AUXILIARY_DIRECTORIES.contains(&directory));
    let signs = [
        // Not fitted: whoever asks for one name is given its definition before its uses.
        (20.0, best.defines_name && intent.is_one_name),
        (0.4, best.defines_name),
        (0.3, best.defines_name && best.is_same_case),
        (0.4, best.role == LineRole::Definition),
        (-0.2, best.role <= LineRole::Comment),
        (-1.0, kind == FileKind::Config),
        (-3.0, is_auxiliary),
        // In a directory of tests, what is not a test itself is what they all share.
        (-1.0, kind::is_named_as_test(&file.path)),
    ];
    // How far down the last match is stands in for the file's size, and large files are central ones.
    let last_line = file.lines.last().map_or(1, |line| line.number);
    // The file's own name, and then its directory's.
    let mut names = file.path.rsplit('/');
    let amounts = [
        (0.8, file.count),
        (0.5, spellings.len().min(8)),
        (1.7, 1 + intent.words_in(names.next())),
        (0.8, 1 + intent.words_in(names.next())),
        (0.2, last_line.min(2000)),
    ];
    let extra_depth = (depth_of(file) as f32 - usual_depth as f32).clamp(-1.0, 2.0);
    let score = sum_of(signs) + log_sum_of(amounts) - 1.5 * extra_depth;
    let may_define = values
        .iter()
        .any(|value| value.is_named && value.role >= LineRole::MaybeDefinition);
    RankedFile {
        file: index,
        kind,
        is_lesser: false,
        best_line,
        may_define,
        score,
    }
}
