//! The large 3, 2 and 1 before the first piece.

use minoline_protocol::types::Kind;

use super::scene::Scene;
use crate::terminal::canvas::{Canvas, Rect};

/// How long each number of a countdown shows.
pub const COUNT_MS: u64 = 500;

/// A digit is centred as if it were this many cells high, which lifts it above the middle of the well.
const BOX_HEIGHT: i32 = 9;
const DIGIT_WIDTH: i32 = 3;

struct Digit {
    /// The digit has this piece's colour.
    color: Kind,
    /// A `#` is a filled cell.
    rows: [&'static str; 5],
}

#[rustfmt::skip]
const ONE: Digit = Digit { color: Kind::S, rows: [
    "## ",
    " # ",
    " # ",
    " # ",
    "###",
] };

#[rustfmt::skip]
const TWO: Digit = Digit { color: Kind::O, rows: [
    "###",
    "  #",
    "###",
    "#  ",
    "###",
] };

#[rustfmt::skip]
const THREE: Digit = Digit { color: Kind::Z, rows: [
    "###",
    "  #",
    "###",
    "  #",
    "###",
] };

/// Draws the present number in `well`, if the game is counting down.
pub fn draw(canvas: &mut Canvas, well: Rect, scene: Scene) {
    let Scene { state, theme, grid, .. } = scene;
    let Some(ms_left) = state.countdown_ms else { return };
    let digit = match ms_left.div_ceil(COUNT_MS) {
        0 | 1 => ONE,
        2 => TWO,
        _ => THREE,
    };

    let area = well.centred(grid.width_of(DIGIT_WIDTH), grid.height_of(BOX_HEIGHT));
    for (down, row) in digit.rows.iter().enumerate() {
        for (across, _) in row.match_indices('#') {
            let x = area.x + grid.width_of(across as i32);
            let y = area.y + grid.height_of(down as i32);
            grid.put_cell(canvas, x, y, theme.piece(digit.color));
        }
    }
}
