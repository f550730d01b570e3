//! Takes the comments out of rows of text.
//!
//! A `#` starts a comment, as in solution-finder's files. But people also draw filled cells with it, as in
//! `####....##`. So the text as a whole decides which of the two it is.

use super::rows::{DRAWN_EMPTY, WIDTHS, has_words, is_surely_filled};
use crate::formats::fumen::is_foreign;

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// Every line keeps its number. A byte-order mark goes too.
pub fn without_comments(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let before_comment = if draws_with_hashes(text) { before_hash_and_words } else { before_hash };

    let mut bare_text = String::new();
    for line_with_end in text.split_inclusive(LINE_ENDS) {
        let line = line_with_end.trim_end_matches(LINE_ENDS);
        bare_text += before_comment(line);
        bare_text += &line_with_end[line.len()..];
    }
    bare_text
}

fn before_hash(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

/// Among rows that are drawn with `#`, a comment is one that stands alone and has words after it.
fn before_hash_and_words(line: &str) -> &str {
    for (index, hash) in line.match_indices("# ") {
        let (before, after) = (&line[..index], &line[index + hash.len()..]);
        let stands_alone = before.is_empty() || before.ends_with(char::is_whitespace);
        if stands_alone && before_hash(after).contains(is_foreign) {
            return before;
        }
    }
    line
}

fn draws_with_hashes(text: &str) -> bool {
    let lines = || text.split(LINE_ENDS).map(before_hash_and_words);
    let words_with_hash = || lines().filter_map(|line| line.split_whitespace().find(|word| word.contains('#')));
    if words_with_hash().any(is_row_with_empty_cells) {
        return true;
    }

    let mut other_words = lines().flat_map(|line| before_hash(line).split_whitespace());
    let uses_other_mark = other_words.clone().any(|word| word.contains(['X', 'x']));
    match other_words.find(|word| word.contains(DRAWN_EMPTY)) {
        // Only a full row can still have a `#`. Beside rows of `X`, such a line is a rule that parts the file.
        Some(row) => !uses_other_mark && words_with_hash().any(|word| is_full_row(word, row.chars().count())),
        None => lines().any(is_row_with_spaces),
    }
}

/// The word has a `#`.
fn is_row_with_empty_cells(word: &str) -> bool {
    let is_whole_row = |part: &str| !part.contains('#') && part.chars().count() >= *WIDTHS.end();
    let is_row_in_comment = word.strip_prefix('#').is_some_and(is_whole_row);
    let is_row_before_comment = is_whole_row(before_hash(word));

    let is_like_row = word.contains(DRAWN_EMPTY) && word.chars().count() >= *WIDTHS.start() && !has_words(word);
    is_like_row && !is_row_in_comment && !is_row_before_comment
}

fn is_full_row(word: &str, width: usize) -> bool {
    word.chars().count() == width && word.chars().all(is_surely_filled)
}

fn is_row_with_spaces(line: &str) -> bool {
    let line = line.trim_end();
    // A `#` that starts the line proves nothing by itself: `# TSS` is a comment.
    let has_later_hash = line.trim_start().chars().skip(1).any(|mark| mark == '#');
    let has_only_cells = line.chars().all(|mark| mark == ' ' || is_surely_filled(mark));
    has_later_hash && has_only_cells && line.chars().count() <= *WIDTHS.end()
}
