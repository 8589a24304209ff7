//! Short lists of keywords and names, written as one string with spaces between them.

pub fn is_in(list: &str, word: impl AsRef<[u8]>) -> bool {
    entries(list).any(|entry| entry == word.as_ref())
}

pub fn is_in_any_case(list: &str, word: &str) -> bool {
    entries(list).any(|entry| entry.eq_ignore_ascii_case(word.as_bytes()))
}

fn entries(list: &str) -> impl Iterator<Item = &[u8]> {
    list.as_bytes().split(|&byte| byte == b' ')
}
