//! The words of a sentence.

use crate::rank::words;
use crate::word_list::is_in_any_case;

const STOP_WORDS: &str = "a an and are as at be been but by can could did do does for from has have how i if in into is it its my of on or out should so than that the their then there these this to via was we were what when where which while who why will with would";

/// Whether the letter is of a script that puts no spaces between words: Thai, kana or Han.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{E00}'..='\u{E7F}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
}

/// The words of `text` that say something. In a script without spaces, each pair of letters is a word.
pub fn content_words(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for word in words::split(text) {
        let letters: Vec<_> = word.char_indices().collect();
        for run in letters.chunk_by(|left, right| is_unspaced(left.1) == is_unspaced(right.1)) {
            let width = if is_unspaced(run[0].1) {
                run.len().min(2)
            } else {
                run.len()
            };
            found.extend(run.windows(width).map(|window| {
                let (last, letter) = window[width - 1];
                &word[window[0].0..last + letter.len_utf8()]
            }));
        }
    }
    found.retain(|word| word.len() > 1 && !is_in_any_case(STOP_WORDS, word));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_without_spaces_is_taken_in_pairs() {
        assert_eq!(
            content_words("how is the retryLimit 连接池size 锁"),
            ["retry", "Limit", "连接", "接池", "size", "锁"]
        );
    }
}
