//! What a file is for, as far as its path tells.

use crate::word_list::{is_in, is_in_any_case};

/// In the order in which an agent usually wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Source,
    /// Settings, build files and data, such as JSON and YAML.
    Config,
    Test,
    Example,
    Docs,
    Generated,
    Vendored,
    Minified,
    Lock,
    /// Another checkout of the repository, inside this one.
    Worktree,
}

const TEST_WORDS: &str = "test tests spec specs testdata testing testutil testutils selftests unittest unittests e2e fixture fixtures mock mocks snapshots conftest";
const EXAMPLE_DIRECTORIES: &str =
    "example examples sample samples demo demos bench benches benchmark benchmarks";
const DOCS_DIRECTORIES: &str = "doc docs documentation";
const DOCS_EXTENSIONS: &str = "md mdx markdown rst txt adoc asciidoc org rdoc pod man";
const DOCS_NAMES: &str =
    "readme changelog changes license licence copying authors credits notice news maintainers";
const CONFIG_EXTENSIONS: &str =
    "json jsonc jsonl json5 yaml yml toml xml ini cfg conf properties csv tsv svg po log";
const BUILD_STEMS: &str = "makefile cmakelists kbuild kconfig dockerfile";
const VENDOR_DIRECTORIES: &str = "vendor vendored _vendor third_party third-party thirdparty 3rdparty node_modules bower_components site-packages .venv .yarn";
const GENERATED_DIRECTORIES: &str = "dist generated __generated__ .next";
const GENERATED_MARKS: &str =
    ".pb. _pb2. _pb2_grpc. _pb. .generated. _generated. .gen. _gen. .g. .designer. zz_generated";
const LOCK_NAMES: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum packages.lock.json gradle.lockfile package.resolved";

impl FileKind {
    /// `path` has `/` between its names. Only the part below the searched root should be given, because
    /// a directory that the caller has named says nothing against the files in it.
    pub fn of_path(path: &str) -> Self {
        let lowercase = path.to_ascii_lowercase();
        let (directory, name) = lowercase.rsplit_once('/').unwrap_or(("", &lowercase));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_under = |names: &str| {
            directory
                .split('/')
                .any(|directory| is_in(names, directory))
        };
        if extension == "lock" || is_in(LOCK_NAMES, name) {
            Self::Lock
        } else if stem.ends_with(".min")
            || stem.ends_with(".bundle")
            || (extension == "map" && stem.contains('.'))
        {
            Self::Minified
        } else if is_under(VENDOR_DIRECTORIES) {
            Self::Vendored
        } else if is_under(GENERATED_DIRECTORIES)
            || GENERATED_MARKS.split(' ').any(|mark| name.contains(mark))
        {
            Self::Generated
        } else if is_test(path) {
            Self::Test
        } else if is_under(EXAMPLE_DIRECTORIES) {
            Self::Example
        } else if is_under(DOCS_DIRECTORIES)
            || is_in(DOCS_NAMES, name)
            || stem == "readme"
            || (is_in(DOCS_EXTENSIONS, extension)
                && stem != "cmakelists"
                && !stem.starts_with("requirements"))
        {
            Self::Docs
        } else if is_in(CONFIG_EXTENSIONS, extension)
            || is_in(BUILD_STEMS, stem)
            || stem.ends_with(".config")
            || stem.is_empty()
        {
            Self::Config
        } else {
            Self::Source
        }
    }

    /// Whether a pattern, a question or a glob asks for files of this kind.
    pub fn is_asked_for_by(self, text: &str) -> bool {
        let names = match self {
            Self::Test => "test tests spec specs assert expect describe fixture mock",
            Self::Example => EXAMPLE_DIRECTORIES,
            Self::Docs => "docs documentation md mdx rst readme changelog markdown",
            Self::Vendored => "vendor vendored",
            _ => return false,
        };
        super::words::split(text).any(|word| is_in_any_case(names, word))
    }

    /// The name of a group of such files.
    pub fn label(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Config => "config",
            Self::Test => "tests",
            Self::Example => "examples",
            Self::Docs => "docs",
            Self::Generated => "generated",
            Self::Vendored => "vendored",
            Self::Minified => "minified",
            Self::Lock => "lock files",
            Self::Worktree => "nested worktrees",
        }
    }
}

pub(super) fn is_named_as_test(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(is_test)
}

fn is_test(path: &str) -> bool {
    path.split(['/', '.', '_', '-']).any(|word| {
        is_in_any_case(TEST_WORDS, word)
            || ["Test", "Tests", "TestCase", "Spec"]
                .iter()
                .any(|ending| word.ends_with(ending))
    })
}

#[cfg(test)]
mod tests {
    use super::FileKind::{self, *};

    #[test]
    fn a_path_tells_the_kind() {
        for (kind, paths) in [
            (
                Source,
                "src/contest.rs lib/latest.py src/lock.c src/map.ts build/rules.js",
            ),
            (
                Config,
                "Makefile CMakeLists.txt package.json .github/workflows/ci.yml .gitignore",
            ),
            (
                Test,
                "a_test.go tests/a.py src/a.spec.ts src/FooTest.java Foo.Tests/A.cs __tests__/a.js test_a.py",
            ),
            (Example, "examples/a.rs"),
            (
                Docs,
                "README README.md README.Locking docs/conf.py Documentation/mm/slab.rst",
            ),
            (Generated, "api/a.pb.go a_pb2.py dist/a.js"),
            (Vendored, "vendor/x/a_test.go third_party/z/a.c"),
            (Minified, "static/a.min.js a.js.map"),
            (Lock, "Cargo.lock web/package-lock.json go.sum"),
        ] {
            for path in paths.split(' ') {
                assert_eq!(FileKind::of_path(path), kind, "{path}");
            }
        }
    }
}
