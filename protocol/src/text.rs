//! Text from a user or a peer: reading it from a file, and keeping it from acting on a terminal.

use std::io::{self, Read};
use std::ops::RangeInclusive;

pub use crate::limits::MAX_NAME;

/// The control characters, and then those that separate lines or reorder the text around them.
pub const CONTROL_RANGES: [RangeInclusive<char>; 6] = [
    '\u{0}'..='\u{1f}',
    '\u{7f}'..='\u{9f}',
    '\u{61c}'..='\u{61c}',
    '\u{200e}'..='\u{200f}',
    '\u{2028}'..='\u{202e}',
    '\u{2066}'..='\u{2069}',
];

/// Whether a terminal would obey `c` rather than show it.
#[inline]
pub fn is_control(c: char) -> bool {
    CONTROL_RANGES.iter().any(|range| range.contains(&c))
}

/// Whether a player may be called `name`.
pub fn is_valid_name(name: &str) -> bool {
    is_plain_text(name, MAX_NAME, &[])
}

/// Whether `text` has at most `most` characters, and no control character but those `allowed`.
pub fn is_plain_text(text: &str, most: usize, allowed: &[char]) -> bool {
    text.chars().nth(most).is_none() && !text.contains(|c| is_control(c) && !allowed.contains(&c))
}

/// Returns `text` with its control characters replaced, cut to `limit` characters.
pub fn printable(text: &str, limit: usize) -> String {
    let is_too_long = text.chars().nth(limit).is_some();
    let ending = if is_too_long { "..." } else { "" };
    let kept = text.chars().take(limit.saturating_sub(ending.len()));
    let mut shown: String = kept.map(|c| if is_control(c) { '?' } else { c }).collect();
    shown.push_str(ending);
    shown
}

/// Returns a peer's word as an error message quotes it.
pub fn quoted(text: &str) -> String {
    format!("`{}`", printable(text, 60))
}

/// Strips a byte-order mark. An editor may put one before a file, and so before any line of joined files.
pub fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Why a file gave no text. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is larger than the limit of {}", in_binary_units(*limit))]
    TooLarge { limit: usize },
    /// The message leaves the line out, because each format has its own way to give a place.
    #[error("this is not UTF-8 text; save the file as UTF-8")]
    NotUtf8 { line: usize },
}

impl ReadError {
    /// Returns the line that is at fault. An error about the whole file has the first.
    pub fn line(&self) -> usize {
        if let Self::NotUtf8 { line } = self { *line } else { 1 }
    }
}

/// Reads a text that a user wrote or named, of at most `limit` bytes. A byte-order mark stays, for its parser.
///
/// It never asks for the size, and stops one byte past the limit, so `source` can be a pipe, even an endless one.
pub fn read(source: impl Read, limit: usize) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(ReadError::TooLarge { limit });
    }

    String::from_utf8(bytes)
        .map_err(|error| ReadError::NotUtf8 { line: line_at(error.as_bytes(), error.utf8_error().valid_up_to()) })
}

/// Returns the number of the line, from 1, that holds the byte at `offset`.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

fn in_binary_units(bytes: usize) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{} KiB", bytes >> 10) }
}

/// Returns words such as `1 drill` or `2 drills`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Names what spoils a line of TOML that has been copied from a web page or a word processor, and looks right.
pub fn flaw_of_copied_toml(line: &str) -> Option<&'static str> {
    if line.contains('\u{a0}') {
        Some("the line has a no-break space, so type its spaces again")
    } else if line.contains(['“', '”', '„', '‘', '’']) {
        Some("the line has curly quotes, and TOML takes straight ones")
    } else {
        line.starts_with("```").then_some("remove the lines of ``` around it")
    }
}

/// Returns what two names have in common if they differ only in case. Going through upper case equates ß with ss.
pub fn fold(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_replaced_and_long_text_is_cut() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}é", 20), "a?[2J??é");
        assert_eq!(printable("ééééééé", 6), "ééé...");
        assert_eq!(printable("éééééé", 6), "éééééé");
    }

    #[test]
    fn a_text_is_read_as_it_was_saved() {
        assert_eq!(read("\u{feff}café\r\n".as_bytes(), 1024).unwrap(), "\u{feff}café\r\n");
        assert_eq!(read(io::empty(), 1024).unwrap(), "");
    }

    #[test]
    fn a_text_past_the_limit_is_refused_even_if_it_never_ends() {
        assert_eq!(read(io::repeat(b'x').take(1024), 1024).unwrap().len(), 1024);
        for (limit, size) in [(64 << 10, "64 KiB"), (1 << 20, "1 MiB")] {
            let error = read(io::repeat(b'x'), limit).unwrap_err();
            assert_eq!(error.to_string(), format!("the file is larger than the limit of {size}"));
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        assert!(matches!(read(&b"one\ncaf\xe9\n"[..], 1024), Err(ReadError::NotUtf8 { line: 2 })));
        assert!(matches!(read(&b"\xff\xfea\0"[..], 1024), Err(ReadError::NotUtf8 { line: 1 })));
    }
}
