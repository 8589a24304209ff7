//! How each system spells paths. These rules touch no disk, so every system's are tested on any.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, PartialEq)]
pub enum PathRules {
    Unix,
    MacOs,
    Windows,
}

impl PathRules {
    pub const HOST: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Unix
    };

    /// A path or glob with `/` as its only separator.
    pub fn with_slashes(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Windows => text.replace('\\', "/").into(),
            Self::Unix | Self::MacOs => text.into(),
        }
    }

    /// One spelling for the several that a path may have. On Windows, `c:\a`, `\\?\C:\a` and the
    /// shells' `/c/a`, `/mnt/c/a` and `/cygdrive/c/a` are all `C:/a`.
    pub fn standard(self, path: &str) -> Cow<'_, str> {
        if self != Self::Windows {
            return path.into();
        }
        let plain = self.without_verbatim_prefix(path);
        if plain.starts_with(VERBATIM) {
            return plain;
        }
        let mut path = shell_drive(&plain).unwrap_or_else(|| self.with_slashes(&plain).into());
        if has_drive(&path) {
            path[..1].make_ascii_uppercase();
        }
        path.into()
    }

    /// Windows gives real paths as `\\?\C:\a`, which does not compare with `C:\a`. The prefix stays
    /// only if the path would name something else without it. Length is no reason, since the standard
    /// library puts the prefix back where it is needed.
    pub fn without_verbatim_prefix(self, path: &str) -> Cow<'_, str> {
        let rest = match path.strip_prefix(VERBATIM) {
            Some(rest) if self == Self::Windows && rest.split('\\').all(is_plain_name) => rest,
            _ => return path.into(),
        };
        match rest.strip_prefix(r"UNC\") {
            Some(share) => format!(r"\\{share}").into(),
            None if has_drive(rest) => rest.into(),
            None => path.into(),
        }
    }

    /// The `host/share` of a path on another machine, in lower case. A device, such as `\\.\pipe`,
    /// counts as one. Merely looking such a path up contacts the host.
    pub fn network_share(self, path: &str) -> Option<String> {
        if self != Self::Windows {
            return None;
        }
        let path = self.with_slashes(path).to_lowercase();
        let rest = match path.strip_prefix("//?/") {
            Some(rest) if has_drive(rest) => return None,
            Some(rest) => rest.strip_prefix("unc/").unwrap_or(rest),
            None => path.strip_prefix("//")?,
        };
        Some(rest.split('/').take(2).collect::<Vec<_>>().join("/"))
    }

    /// Whether a name may be found in another letter case. Each volume or directory decides if it is.
    pub fn may_ignore_case(self) -> bool {
        self != Self::Unix
    }

    /// The form that two names share if the system may take one for the other.
    pub fn folded(self, name: &str) -> String {
        match self {
            Self::Unix => name.nfc().collect(),
            Self::MacOs | Self::Windows => name.to_lowercase().nfc().collect(),
        }
    }
}

const VERBATIM: &str = r"\\?\";

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// A path as Git Bash, WSL or Cygwin prints it, with its drive.
fn shell_drive(path: &str) -> Option<String> {
    let rest = ["/mnt/", "/cygdrive/", "/"]
        .iter()
        .find_map(|mount| path.strip_prefix(mount))?;
    let (drive, rest) = rest.split_once('/').unwrap_or((rest, ""));
    let path = format!("{drive}:/{rest}");
    (drive.len() == 1 && has_drive(&path) && !path.contains('\\')).then_some(path)
}

/// Windows drops a name's last dots and spaces, and takes some names for devices.
fn is_plain_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    let is_device = match stem.to_ascii_uppercase().as_bytes() {
        b"CON" | b"PRN" | b"AUX" | b"NUL" => true,
        [b'C', b'O', b'M', digit] | [b'L', b'P', b'T', digit] => digit.is_ascii_digit(),
        _ => false,
    };
    !is_device && !name.ends_with(['.', ' '])
}

#[cfg(test)]
mod tests {
    use super::PathRules::{MacOs, Unix, Windows};

    #[test]
    fn windows_has_one_spelling_for_each_path() {
        let long = "n".repeat(300);
        for (given, standard) in [
            (r"src\a.ts", "src/a.ts"),
            (r"c:\Users\me", "C:/Users/me"),
            ("/c/Users/me", "C:/Users/me"),
            ("/mnt/d/a", "D:/a"),
            ("/cygdrive/c", "C:/"),
            ("/src/a", "/src/a"),
            ("/mnt/data", "/mnt/data"),
            ("/1/a", "/1/a"),
            (r"\c\a", "/c/a"),
            ("é:", "é:"),
            (r"\\?\C:\a", "C:/a"),
            (r"\\?\UNC\host\share\a", "//host/share/a"),
            (&format!(r"\\?\C:\{long}"), &format!("C:/{long}")),
        ] {
            assert_eq!(Windows.standard(given), standard);
            assert_eq!(Unix.standard(given), given);
            assert_eq!(MacOs.standard(given), given);
        }
    }

    #[test]
    fn a_prefix_that_changes_the_meaning_stays() {
        for path in [
            r"\\?\C:\a.\b",
            r"\\?\C:\a ",
            r"\\?\C:\nul.txt",
            r"\\?\C:\com1",
            r"\\?\Volume{1}\a",
        ] {
            assert_eq!(Windows.standard(path), path);
        }
    }

    #[test]
    fn only_windows_has_network_paths() {
        for (path, share) in [
            (r"\\Host\Share\a", Some("host/share")),
            ("//host/share", Some("host/share")),
            (r"\\?\UNC\host\share\a.", Some("host/share")),
            (r"\\.\pipe\a", Some("./pipe")),
            (r"\\?\C:\a.", None),
            (r"C:\a", None),
            ("/a", None),
        ] {
            assert_eq!(Windows.network_share(path).as_deref(), share);
            assert_eq!(Unix.network_share(path), None);
            assert_eq!(MacOs.network_share(path), None);
        }
    }

    #[test]
    fn a_backslash_is_an_escape_except_on_windows() {
        assert_eq!(Windows.with_slashes(r"a\*.ts"), "a/*.ts");
        assert_eq!(Unix.with_slashes(r"a\*.ts"), r"a\*.ts");
        assert_eq!(MacOs.with_slashes(r"a\*.ts"), r"a\*.ts");
    }

    #[test]
    fn names_fold_by_composition_everywhere_and_by_case_on_some_systems() {
        assert_eq!(Unix.folded("CAFE\u{301}"), "CAFÉ");
        assert_eq!(MacOs.folded("CAFE\u{301}"), "café");
        assert_eq!(Windows.folded("CAFE\u{301}"), "café");
    }
}
