//! One of git's ignore files. `gix-ignore` parses it and `gix-glob` matches each pattern.

use std::borrow::Cow;

use bstr::ByteSlice;
use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

/// Which differences between two spellings of a path a repository overlooks.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Spelling {
    /// `core.ignoreCase`, which is for ASCII letters only.
    pub ignores_case: bool,
    /// `core.precomposeUnicode`: a decomposed name on disk is composed in git's files.
    pub precomposes: bool,
}

impl Spelling {
    /// A path from the disk, as git's files would hold it.
    pub(super) fn of(self, path: &[u8]) -> Cow<'_, [u8]> {
        if self.precomposes
            && !path.is_ascii()
            && let Ok(text) = str::from_utf8(path)
        {
            let composed = gix_utils::str::precompose(text.into());
            return composed.into_owned().into_bytes().into();
        }
        with_slashes(path)
    }
}

pub(super) fn with_slashes(path: &[u8]) -> Cow<'_, [u8]> {
    if cfg!(windows) {
        path.replace("\\", "/").into()
    } else {
        path.into()
    }
}

/// What a pattern requires of an entry's name. Each entry meets only the patterns that it could
/// match, where trying them all would take most of a walk's time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameKey {
    Any,
    LastByte(u8),
    Whole(u32),
}

impl NameKey {
    fn of_pattern(pattern: &Pattern) -> Self {
        let wildcard = pattern.text.rfind_byteset(b"*?[]\\");
        let literal = &pattern.text[wildcard.map_or(0, |at| at + 1)..];
        match literal.rsplit_once_str("/") {
            Some((_, name)) => Self::whole(name),
            None if wildcard.is_none() => Self::whole(literal),
            None => Self::last_byte(literal),
        }
    }

    fn last_byte(name: &[u8]) -> Self {
        name.last()
            .map_or(Self::Any, |byte| Self::LastByte(byte.to_ascii_lowercase()))
    }

    fn whole(name: &[u8]) -> Self {
        let mix = |hash: u32, byte: &u8| {
            hash.wrapping_mul(31)
                .wrapping_add(byte.to_ascii_lowercase().into())
        };
        Self::Whole(name.iter().fold(0, mix))
    }
}

pub struct IgnoreLine {
    key: NameKey,
    pattern: Pattern,
    /// From 1.
    pub number: usize,
}

impl IgnoreLine {
    pub fn is_negated(&self) -> bool {
        self.pattern.is_negative()
    }
}

/// In order of key, and for each key the last line first.
pub struct IgnorePatterns(Vec<IgnoreLine>);

impl IgnorePatterns {
    pub fn parse(text: &[u8]) -> Self {
        let line = |(pattern, number, _)| IgnoreLine {
            key: NameKey::of_pattern(&pattern),
            pattern,
            number,
        };
        let mut lines: Vec<_> = gix_ignore::parse(text, false).map(line).collect();
        lines.sort_unstable_by_key(|line| (line.key, std::cmp::Reverse(line.number)));
        Self(lines)
    }

    /// The line that decides for `path`, which is from the ignore file's directory.
    pub fn last_match(
        &self,
        path: &[u8],
        is_directory: bool,
        spelling: Spelling,
    ) -> Option<&IgnoreLine> {
        let path = spelling.of(path);
        let name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
        let name = &path[name_start.unwrap_or(0)..];
        let case = if spelling.ignores_case {
            Case::Fold
        } else {
            Case::Sensitive
        };
        let is_match = |line: &&IgnoreLine| {
            line.pattern.matches_repo_relative_path(
                path.as_bstr(),
                name_start,
                Some(is_directory),
                case,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        };
        [NameKey::Any, NameKey::last_byte(name), NameKey::whole(name)]
            .into_iter()
            .filter_map(|key| {
                let from_key = &self.0[self.0.partition_point(|line| line.key < key)..];
                let mut with_key = from_key.iter().take_while(|line| line.key == key);
                with_key.find(is_match)
            })
            .max_by_key(|line| line.number)
    }
}
