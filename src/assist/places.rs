//! Places as agents hold them: `path:line`, a frame of a stack trace, or a path from somewhere else.

use std::io;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use parking_lot::Mutex;
use regex_automata::meta::Regex;

use crate::control::Control;
use crate::error::Code;
use crate::files::{FileEntry, Outcome, Traversal, Visitor, Walk};
use crate::platform::EntryKind;
use crate::report::words;
use crate::scope::{AllowedRoots, Scope, ScopeSpec, is_version_control};

const SUFFIX_TIME: Duration = Duration::from_secs(2);
const MAX_PLACE_BYTES: usize = 4096;

/// Tried in order.
const FORMS: [&str; 8] = [
    // Python
    r#"File "(?<path>[^"]+)", line (?<line>[0-9]+)(?:, in (?<function>[^ ]+))?"#,
    // Java and Kotlin, whose package names the directories.
    r"(?<package>(?:[a-z_][a-z0-9_]*\.)*)[A-Z][A-Za-z0-9_$]*\.(?<function>[^ .(]+)\((?<path>[^ ():/]+):(?<line>[0-9]+)\)",
    // C#
    r" in (?<path>.+):line (?<line>[0-9]+)",
    // JavaScript
    r"^ *at .*?(?<function>[^ .]+) \((?<path>.+?):(?<line>[0-9]+)(?::[0-9]+)?\)[ {]*$",
    // The whole text, whose path may have spaces: an editor's form, grep's, and a link's.
    r"^(?:at |from |--> )?(?<path>(?:[A-Za-z]:|file:|https?://[^/]+)?[^:]+?)(?::|#L)(?<line>[0-9]+)(?:-L?(?<end>[0-9]+)|:[0-9]+)?(?::.*| .*)?$",
    // PHP, and Microsoft's compilers
    r"(?<path>[^ ]+\.[A-Za-z]+)\((?<line>[0-9]+)(?:,[0-9]+)?\)",
    r"(?<path>[^ ]+\.[A-Za-z]+) (?:on )?line (?<line>[0-9]+)",
    // Any other mention.
    r"(?<path>[^ (]+\.[A-Za-z]+):(?<line>[0-9]+)",
];

#[derive(Debug, PartialEq)]
pub struct Place {
    pub path: String,
    pub line: usize,
    pub end_line: Option<usize>,
    /// The function that a stack frame names.
    pub function: Option<String>,
}

/// Whether the text gives a file and a line, as no symbol's name does.
pub fn is_place(text: &str) -> bool {
    text.lines()
        .any(|line| Place::readings(line).any(|place| place.path.contains(['.', '/'])))
}

impl Place {
    /// Each reading of one line of text, the likeliest first.
    pub fn readings(text: &str) -> impl Iterator<Item = Self> {
        static REGEXES: LazyLock<[Regex; FORMS.len()]> = LazyLock::new(|| {
            let config = Regex::config().dfa(false).onepass(false);
            FORMS.map(|form| {
                Regex::builder()
                    .configure(config.clone())
                    .build(form)
                    .expect("the forms are valid")
            })
        });
        let may_be_one =
            text.len() <= MAX_PLACE_BYTES && text.contains(|letter: char| letter.is_ascii_digit());
        let regexes = if may_be_one { &REGEXES[..] } else { &[] };
        regexes.iter().filter_map(move |regex| {
            let text = text.trim();
            let mut captures = regex.create_captures();
            regex.captures(text, &mut captures);
            let group = |name| {
                captures
                    .get_group_by_name(name)
                    .map(|span| &text[span.range()])
            };
            let directories = group("package").unwrap_or_default().replace('.', "/");
            let line = group("line")?.parse::<u32>().ok()?.max(1) as usize;
            let end_line = group("end")
                .and_then(|end| end.parse::<u32>().ok())
                .map(|end| line.max(end as usize));
            Some(Self {
                path: directories + group("path")?,
                line,
                end_line,
                function: group("function").map(str::to_owned),
            })
        })
    }
}

/// The one file or directory of the tree that `path` stands for, though it does not exist as written.
/// It comes with the sentence that says so.
///
/// An absolute path may be from another machine, so any ending will do. A relative one must be the whole
/// ending of a path in the tree, or end in one: `lib/a.ts` is more likely a mistake than `src/a.ts`.
pub fn by_suffix(
    path: &str,
    allowed: &AllowedRoots,
    control: &Control,
) -> Option<(String, String)> {
    let is_elsewhere = allowed
        .resolve(path)
        .err()
        .is_some_and(|error| matches!(error.code, Code::PathNotFound | Code::PathDenied));
    let names: Vec<_> = path
        .split(['/', '\\'])
        .filter(|name| !matches!(*name, "" | "."))
        .collect();
    if !is_elsewhere
        || names.is_empty()
        || names
            .iter()
            .any(|name| *name == ".." || is_version_control(name.as_ref()))
    {
        return None;
    }
    let is_absolute = Path::new(path).has_root() || names[0].ends_with(':');
    let is_foreign = is_absolute && !allowed.is_inside(path);
    let finder = SuffixFinder {
        names,
        is_foreign,
        best: Mutex::default(),
    };
    let control = control.for_extra_work(SUFFIX_TIME);
    Walk::new(
        &Scope::new(&ScopeSpec::default(), allowed).ok()?,
        &Traversal::new(None, &control),
    )
    .run(&finder);
    let Longest {
        path: found,
        count: 1,
        ..
    } = finder.best.into_inner()
    else {
        return None;
    };
    let statement = format!(
        "Took {} for {}, by its ending.",
        words::path(&found),
        words::json(&words::shortened(path, 200))
    );
    (!control.has_stopped_work()).then_some((found, statement))
}

struct SuffixFinder<'a> {
    names: Vec<&'a str>,
    is_foreign: bool,
    best: Mutex<Longest>,
}

#[derive(Default)]
struct Longest {
    /// How many names the ending has, and whether that is all of the path in the tree.
    length: (usize, bool),
    path: String,
    count: usize,
}

impl Visitor for SuffixFinder<'_> {
    fn file(&self, file: &FileEntry) -> io::Result<Outcome> {
        if file
            .name
            .is_some_and(|name| self.names.last().is_some_and(|last| name == *last))
        {
            let path = file.shown();
            let shared = path
                .rsplit('/')
                .zip(self.names.iter().rev())
                .take_while(|(own, given)| own == *given)
                .count();
            let length = (shared, shared == path.split('/').count());
            let is_whole_ending = shared == self.names.len() || (length.1 && shared > 1);
            let mut best = self.best.lock();
            if (self.is_foreign || is_whole_ending) && length >= best.length {
                let count = if length == best.length {
                    best.count + 1
                } else {
                    1
                };
                *best = Longest {
                    length,
                    path,
                    count,
                };
            }
        }
        Ok(Outcome::Read)
    }

    fn wants_other_entries(&self) -> bool {
        true
    }

    fn other_entry(&self, entry: &FileEntry, kind: EntryKind, _: bool) {
        if kind == EntryKind::Directory {
            let _ = self.file(entry);
        }
    }
}
