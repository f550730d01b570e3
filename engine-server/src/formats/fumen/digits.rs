//! The numbers of a fumen. Each has a fixed count of digits in base 64, the lowest first.

use super::error::PageError;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BASE: usize = 64;

pub fn digit_of(letter: char) -> Option<u8> {
    LETTERS.find(letter).map(|digit| digit as u8)
}

pub struct Reader<'a> {
    digits: &'a [u8],
    /// How many of them have been read.
    pub position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(digits: &'a [u8]) -> Self {
        Self { digits, position: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.position == self.digits.len()
    }

    pub fn number(&mut self, length: usize) -> Result<usize, PageError> {
        let digits = self.digits.get(self.position..self.position + length).ok_or(PageError::Cut)?;
        self.position += length;

        let mut number = 0;
        for &digit in digits.iter().rev() {
            number = number * BASE + usize::from(digit);
        }
        Ok(number)
    }
}

pub fn write_number(text: &mut String, mut number: usize, length: usize) {
    for _ in 0..length {
        text.push(char::from(LETTERS.as_bytes()[take(&mut number, BASE)]));
    }
}

/// Takes the lowest digit in `base` off a number, which is how a fumen packs several values into one.
pub fn take(number: &mut usize, base: usize) -> usize {
    let digit = *number % base;
    *number /= base;
    digit
}
