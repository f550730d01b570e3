//! The lines of a page that are made of blocks: the logo and a sample of the colours.

use minoline_protocol::types::Kind;

use super::colors::{Theme, block_of};
use super::grid::SMALLEST_CELL;
use super::page::{Line, Page, Span};
use super::tiles::{Fill, Square, look};
use crate::terminal::style::Style;

// In these pictures, a letter is a block with the colour of that piece.
const LOGO: [&str; 5] = [
    "Z   Z L O  O SSS I   J T  T ZZZ",
    "ZZ ZZ L OO O S S I   J TT T Z  ",
    "Z Z Z L O OO S S I   J T TT ZZ ",
    "Z   Z L O  O S S I   J T  T Z  ",
    "Z   Z L O  O SSS III J T  T ZZZ",
];

impl Page<'_> {
    /// Adds the game's name, at half its width if the whole would take more than `columns`.
    pub fn logo(&mut self, columns: i32) -> &mut Self {
        let full_width = LOGO[0].len() as i32 * SMALLEST_CELL;
        for row in LOGO {
            let line = if full_width <= columns { squares(self.theme, row) } else { half_squares(self.theme, row) };
            self.line(line);
        }
        self
    }

    /// Adds a block of each piece, to show what the theme looks like.
    pub fn swatch(&mut self) -> &mut Self {
        let mut line = Line::new();
        for kind in Kind::ALL {
            line.push(block(self.theme, kind));
            line.push(Span::new(" ", Style::PLAIN));
        }
        self.line(line)
    }
}

fn block(theme: &Theme, kind: Kind) -> Span {
    let look = look(Square::new(Fill::Sample(block_of(kind))), theme);
    Span::new(look.text, look.style)
}

fn squares(theme: &Theme, picture: &str) -> Line {
    let mut line = Line::new();
    for letter in picture.chars() {
        line.push(match Kind::from_letter(letter) {
            Some(kind) => block(theme, kind),
            None => Span::new("  ", Style::PLAIN),
        });
    }
    line
}

fn half_squares(theme: &Theme, picture: &str) -> Line {
    let mut line = Line::new();
    for letter in picture.chars() {
        let Some(kind) = Kind::from_letter(letter) else {
            line.push(Span::new(" ", Style::PLAIN));
            continue;
        };
        // Without colours a square is `[]`, which cannot be halved.
        let style = Style::bg(theme.face_color(block_of(kind)));
        let text = if style.shows_on_a_space() { " " } else { "█" };
        line.push(Span::new(text, style));
    }
    line
}
