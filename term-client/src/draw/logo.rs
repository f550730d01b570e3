//! The name in blocks, and confetti for a win.

use super::page::{Line, Page};
use crate::terminal::style::Style;

/// Each letter is that of the piece whose colour it has.
const LOGO: [&str; 5] = [
    "Z   Z L O  O SSS I   J T  T ZZZ",
    "ZZ ZZ L OO O S S I   J TT T Z  ",
    "Z Z Z L O OO S S I   J T TT ZZ ",
    "Z   Z L O  O S S I   J T  T Z  ",
    "Z   Z L O  O SSS III J T  T ZZZ",
];

impl Page<'_> {
    pub fn logo(&mut self, columns: i32) -> &mut Self {
        let is_wide = columns >= 2 * LOGO[0].len() as i32;
        for row in LOGO {
            self.blocks(row, is_wide);
        }
        self
    }

    pub fn confetti(&mut self) -> &mut Self {
        self.blocks("Z L O S I J T Z L", true)
    }

    fn blocks(&mut self, row: &str, is_wide: bool) -> &mut Self {
        let cell = |letter| {
            let (text, style) = if letter == b' ' { ("  ", Style::PLAIN) } else { self.theme.block(letter) };
            let narrow = if letter != b' ' && !style.shows_on_a_space() { "█" } else { " " };
            (String::from(if is_wide { text } else { narrow }), style)
        };
        let line: Line = row.bytes().map(cell).collect();
        self.line(line)
    }
}
