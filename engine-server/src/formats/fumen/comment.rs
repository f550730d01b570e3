//! A page's comment. It is made ASCII as JavaScript's `escape` does it, and four characters share a number.

use super::digits::{Reader, take, write_number};
use super::error::PageError;

const CHARACTERS_IN_A_NUMBER: usize = 4;
const DIGITS_OF_A_NUMBER: usize = 5;
/// A character is stored as its distance from the space.
const BASE: usize = 96;

pub fn read(reader: &mut Reader) -> Result<String, PageError> {
    let length = reader.number(2)?;
    let mut escaped = Vec::new();
    while escaped.len() < length {
        let mut number = reader.number(DIGITS_OF_A_NUMBER)?;
        for _ in 0..CHARACTERS_IN_A_NUMBER {
            escaped.push(b' ' + take(&mut number, BASE) as u8);
        }
    }
    Ok(unescape(&escaped[..length]))
}

/// `%41` and `%u3042` each stand for one unit of UTF-16. Any other `%` stands for itself.
fn unescape(mut escaped: &[u8]) -> String {
    let mut units = Vec::new();
    while let Some(&first) = escaped.first() {
        let long = escaped.strip_prefix(b"%u").and_then(|rest| split_hex(rest, 4));
        let short = escaped.strip_prefix(b"%").and_then(|rest| split_hex(rest, 2));
        let (unit, rest) = long.or(short).unwrap_or((first.into(), &escaped[1..]));
        units.push(unit);
        escaped = rest;
    }
    String::from_utf16_lossy(&units)
}

fn split_hex(text: &[u8], length: usize) -> Option<(u16, &[u8])> {
    let (digits, rest) = text.split_at_checked(length)?;
    let mut unit = 0;
    for &digit in digits {
        unit = unit * 16 + char::from(digit).to_digit(16)? as u16;
    }
    Some((unit, rest))
}

/// Writes a quiz, which is short and ASCII.
pub fn write_quiz(text: &mut String, quiz: &str) {
    let mut escaped = String::new();
    for letter in quiz.chars() {
        if letter.is_ascii_alphabetic() {
            escaped.push(letter);
        } else {
            escaped += &format!("%{:02X}", u32::from(letter));
        }
    }

    write_number(text, escaped.len(), 2);
    for characters in escaped.as_bytes().chunks(CHARACTERS_IN_A_NUMBER) {
        let mut number = 0;
        for character in characters.iter().rev() {
            number = number * BASE + usize::from(character - b' ');
        }
        write_number(text, number, DIGITS_OF_A_NUMBER);
    }
}
