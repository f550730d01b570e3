//! The lines of a page that are made of blocks: the logo and a sample of the colours.

use minoline_protocol::types::Kind;

use super::colors::{Theme, block_of};
use super::grid::{Grid, Pixel, SMALLEST_CELL};
use super::page::{Line, Page, Span};
use super::tiles::{Fill, Square, can_draw_cells_of, look, put_square};
use crate::terminal::USUAL_HEIGHT;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

// In these pictures, a letter is a block with the colour of that piece.
const LOGO: [&str; 5] = [
    "Z   Z L O  O SSS I   J T  T ZZZ",
    "ZZ ZZ L OO O S S I   J TT T Z  ",
    "Z Z Z L O OO S S I   J T TT ZZ ",
    "Z   Z L O  O S S I   J T  T Z  ",
    "Z   Z L O  O SSS III J T  T ZZZ",
];
const LOGO_COLUMNS: i32 = LOGO[0].len() as i32;
const LOGO_ROWS: i32 = LOGO.len() as i32;
const LARGEST_CELL: i32 = 4;

impl Page<'_> {
    /// Adds the game's name, as large as a menu leaves room for on `screen`.
    pub fn logo(&mut self, screen: Rect) -> &mut Self {
        let fits = |&cell: &i32| {
            let grid = Grid::LARGEST.with_cell(cell);
            let added_rows = grid.height_of(LOGO_ROWS) - LOGO_ROWS;
            grid.pixels_of(LOGO_COLUMNS) <= screen.width && USUAL_HEIGHT + added_rows <= screen.height
        };
        let sizes = (SMALLEST_CELL..=LARGEST_CELL).filter(|&cell| can_draw_cells_of(cell, self.theme));
        let lines = match sizes.rev().find(fits) {
            Some(cell) => lines_of(&drawn_logo(cell, self.theme)),
            None => LOGO.map(|row| half_squares(self.theme, row)).to_vec(),
        };
        for line in lines {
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

fn drawn_logo(cell: i32, theme: &Theme) -> Canvas {
    let grid = Grid::LARGEST.with_cell(cell);
    let mut canvas = Canvas::blank(grid.pixels_of(LOGO_COLUMNS), grid.height_of(LOGO_ROWS));
    for (y, row) in (0..).zip(LOGO) {
        for (x, letter) in (0..).zip(row.chars()) {
            if let Some(kind) = Kind::from_letter(letter) {
                let corner = Pixel { x: grid.pixels_of(x), y: grid.pixels_of(y) };
                put_square(&mut canvas, corner, cell, Square::new(Fill::Sample(block_of(kind))), theme);
            }
        }
    }
    canvas
}

fn lines_of(canvas: &Canvas) -> Vec<Line> {
    let span_at = |x, y| {
        let (character, style) = canvas.shown_at(x, y);
        Span::new(character, style)
    };
    (0..canvas.height).map(|y| (0..canvas.width).map(|x| span_at(x, y)).collect()).collect()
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
