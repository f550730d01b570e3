//! How the cells of a field map to the columns and rows of the terminal.
//!
//! A character is about twice as high as it is wide, so each half of one is a square *pixel*.

use minoline_protocol::types::State;

/// This many rows of cells are shown above the walls, so that a new piece is wholly visible.
pub const ROWS_ABOVE_WALLS: i32 = 2;
/// The walls and the floor take this many columns or rows at every size.
pub const WALL: i32 = 1;
/// The smallest cell is two columns wide and one row high.
pub const SMALLEST_CELL: i32 = 2;

/// The size of a field in cells, and of a cell on the screen.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub columns: i32,
    /// The rows between the walls.
    pub rows: i32,
    /// A cell is this many pixels wide and high.
    pub cell: i32,
}

/// A pixel's column, and its place among the halves of the rows.
#[derive(Clone, Copy)]
pub struct Pixel {
    pub x: i32,
    pub y: i32,
}

impl Grid {
    /// The largest field that the smallest terminal has room for.
    pub const LARGEST: Self = Self { columns: 10, rows: 20, cell: SMALLEST_CELL };

    /// Returns the field of a game, with the smallest cells. One that is too large is cut off.
    pub fn of(state: &State) -> Self {
        let columns = state.width.min(Self::LARGEST.columns as u64) as i32;
        let rows = state.height.min(Self::LARGEST.rows as u64) as i32;
        Self { columns, rows, cell: SMALLEST_CELL }
    }

    pub fn with_cell(self, cell: i32) -> Self {
        Self { cell, ..self }
    }

    /// Returns the rows of cells that are drawn, those above the walls included.
    pub fn shown_rows(self) -> i32 {
        self.rows + ROWS_ABOVE_WALLS
    }

    /// Returns the pixels that `cells` cells take in a line. Side by side, that is their columns.
    pub fn pixels_of(self, cells: i32) -> i32 {
        cells * self.cell
    }

    /// Returns the rows of the terminal that `cells` cells reach into on top of each other.
    pub fn height_of(self, cells: i32) -> i32 {
        (self.pixels_of(cells) + 1) / 2
    }

    pub fn well_width(self) -> i32 {
        self.pixels_of(self.columns) + 2 * WALL
    }

    pub fn well_height(self) -> i32 {
        self.height_of(self.shown_rows()) + WALL
    }

    /// Returns the row, counted from the top of the well, in which the walls begin.
    pub fn top_of_walls(self) -> i32 {
        self.height_of(self.shown_rows()) - self.height_of(self.rows)
    }
}
