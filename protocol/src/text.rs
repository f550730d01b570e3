//! Keeps text from a user or a peer from acting on a terminal.

use std::ops::RangeInclusive;

/// The longest name of a player, in characters.
pub const MAX_NAME: usize = 32;

/// These are the control characters, and then those that separate lines or reorder the text around them.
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

/// An editor may have put a byte-order mark before a file, and so before any line of files that were joined.
pub fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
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
}
