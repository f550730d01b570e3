//! Finds a fumen in what people paste: a link, a line of chat, a wrapped mail.

use minoline_protocol::types::Cell;
use percent_encoding::percent_decode_str;

use super::digits::digit_of;
use super::error::FumenError;

/// The length of a mark such as `v115@`.
const MARK_BYTES: usize = 5;
/// Programs put these into long words.
const FILLERS: [char; 3] = ['\\', '\u{200b}', '\u{ad}'];

pub struct Found {
    /// The rows of a field above its floor, in which alone the versions differ.
    pub rows: usize,
    pub digits: Vec<u8>,
    /// After each of these counts of digits, in rising order, the fumen either ends or was wrapped.
    pub gaps: Vec<usize>,
}

pub fn find(text: &str) -> Result<Found, FumenError> {
    let lines: Vec<&str> = text.split(['\r', '\n']).map(before_comment).collect();
    let text = lines.join("\n");

    // A link within a link is encoded twice.
    let decoded_once = percent_decode_str(&text).decode_utf8_lossy();
    let text = percent_decode_str(&decoded_once).decode_utf8_lossy();

    let (mut rows, mut rest) = after_mark(&text)?;
    // The label of a Markdown link is often a shortened form of its address.
    let word = rest.split(char::is_whitespace).next().unwrap_or_default();
    if let Some(label_end) = word.find("](")
        && let Ok(address) = after_mark(&rest[label_end..])
    {
        (rows, rest) = address;
    }
    Ok(collect_digits(rows, rest))
}

/// A `#` starts a comment, at the start of a line or after a row. After words, in a link or as in
/// `TSS #2` it is just a mark.
fn before_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let follows_words = before.chars().any(|mark| mark.is_alphabetic() && is_foreign(mark));
    let numbers_a_name = before.trim_end().ends_with(char::is_alphabetic) && after.starts_with(char::is_numeric);
    if follows_words || numbers_a_name { line } else { before }
}

/// Returns whether `mark` is a letter or a digit that names no kind of cell.
pub fn is_foreign(mark: char) -> bool {
    mark.is_alphanumeric() && Cell::from_letter(mark).is_none() && !mark.eq_ignore_ascii_case(&'x')
}

/// Returns the rows of the first known version that `text` names, and the text after that mark.
fn after_mark(text: &str) -> Result<(usize, &str), FumenError> {
    let mut error = FumenError::NotFound;
    for (start, mark) in text.as_bytes().windows(MARK_BYTES).enumerate() {
        // The letter only tells the web page which of its views to open.
        let [b'v' | b'm' | b'd' | b'V' | b'M' | b'D', version @ .., b'@'] = mark else { continue };
        match version {
            b"115" => return Ok((23, &text[start + MARK_BYTES..])),
            b"110" => return Ok((21, &text[start + MARK_BYTES..])),
            _ if version.iter().all(u8::is_ascii_digit) => {
                error = FumenError::UnknownVersion(String::from_utf8_lossy(version).into());
            }
            _ => {}
        }
    }
    Err(error)
}

fn collect_digits(rows: usize, text: &str) -> Found {
    let mut digits = Vec::new();
    let mut gaps = Vec::new();
    let mut is_in_gap = false;
    let mut last_question_mark = None;

    for letter in text.chars() {
        // A quoted mail starts each line with `>`.
        is_in_gap = letter.is_whitespace() || (is_in_gap && letter == '>');
        if is_in_gap {
            gaps.push(digits.len());
            last_question_mark = None;
        } else if let Some(digit) = digit_of(letter) {
            digits.push(digit);
        } else if letter == '?' {
            last_question_mark = Some(digits.len());
        } else if !FILLERS.contains(&letter) {
            // What came after the last `?` may have been the name of a parameter, as in `?utm_source=`.
            if matches!(letter, '=' | '_') {
                gaps.extend(last_question_mark);
            }
            break;
        }
    }

    // A slash is a digit, but at the very end it may belong to the link.
    if digits.last().copied() == digit_of('/') {
        gaps.push(digits.len() - 1);
        gaps.sort_unstable();
    }
    Found { rows, digits, gaps }
}
