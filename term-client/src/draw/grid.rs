//! How the cells of a field map to the columns and rows of the terminal.

use minoline_protocol::types::State;

use super::theme::Look;
use crate::terminal::canvas::Canvas;

/// A character is about half as wide as it is high, so a square takes two columns.
pub const COLUMNS_PER_SQUARE: i32 = 2;
/// This many rows of cells are shown above the walls, so that a new piece is wholly visible.
const ROWS_ABOVE_WALLS: i32 = 2;
/// The walls and the floor are this thick at every scale.
pub const WALL: i32 = 1;

/// The size of a field in cells, and of a cell on the screen.
#[derive(Clone, Copy)]
pub struct Grid {
    pub columns: i32,
    /// The rows between the walls.
    pub rows: i32,
    /// A cell is this many squares wide and high.
    pub scale: i32,
}

impl Grid {
    /// The largest field that the smallest terminal has room for.
    pub const LARGEST: Self = Self { columns: 10, rows: 20, scale: 1 };

    /// Returns the field of a game at scale 1. One that is too large is cut off.
    pub fn of(state: &State) -> Self {
        let columns = state.width.min(Self::LARGEST.columns as u64) as i32;
        let rows = state.height.min(Self::LARGEST.rows as u64) as i32;
        Self { columns, rows, scale: 1 }
    }

    pub fn at_scale(self, scale: i32) -> Self {
        Self { scale, ..self }
    }

    /// Returns the rows of cells that are drawn, those above the walls included.
    pub fn shown_rows(self) -> i32 {
        self.rows + ROWS_ABOVE_WALLS
    }

    /// Returns the columns of the terminal that `cells` cells take side by side.
    pub fn width_of(self, cells: i32) -> i32 {
        cells * self.scale * COLUMNS_PER_SQUARE
    }

    /// Returns the rows of the terminal that `cells` cells take on top of each other.
    pub fn height_of(self, cells: i32) -> i32 {
        cells * self.scale
    }

    pub fn well_width(self) -> i32 {
        self.width_of(self.columns) + 2 * WALL
    }

    pub fn well_height(self) -> i32 {
        self.height_of(self.shown_rows()) + WALL
    }

    /// Returns the row, counted from the top of the well, in which the walls begin.
    pub fn top_of_walls(self) -> i32 {
        self.height_of(ROWS_ABOVE_WALLS)
    }

    /// Fills one cell, whose top left corner is at `x` and `y` on the canvas.
    pub fn put_cell(self, canvas: &mut Canvas, x: i32, y: i32, look: Look) {
        for down in 0..self.scale {
            for across in 0..self.scale {
                canvas.put(x + across * COLUMNS_PER_SQUARE, y + down, look.text, look.style);
            }
        }
    }
}
