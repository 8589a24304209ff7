//! Places as agents hold them: `path:line`, or a frame of a stack trace.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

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
