//! Where the games of a screen go, and at what size.

use super::colors::Theme;
use super::grid::{Grid, SMALLEST_CELL};
use super::panels::{roomy_width, widest_width};
use super::tiles::can_draw_cells_of;
use crate::terminal::MIN_WIDTH;
use crate::terminal::canvas::Rect;

/// Below the games there is a row for hints or a warning.
pub const STATUS_ROWS: i32 = 1;
/// Larger cells would only make each frame longer.
const LARGEST_CELL: i32 = 8;

#[derive(Clone, Copy)]
pub struct Layout {
    /// How many games are shown. Where not all fit, those are the first.
    pub games: usize,
    pub grid: Grid,
    /// All the games and the status line.
    pub area: Rect,
    /// The columns of one game with its panels.
    game_width: i32,
}

impl Layout {
    /// The games are as large as there is room for.
    pub fn new(screen: Rect, field: Grid, wanted_games: usize, theme: &Theme) -> Self {
        let games = wanted_games.min((screen.width / MIN_WIDTH) as usize);
        let columns_each = screen.width / games.max(1) as i32;

        let mut grid = field;
        for cell in SMALLEST_CELL + 1..=LARGEST_CELL {
            let larger = field.with_cell(cell);
            let fits = larger.well_height() + STATUS_ROWS <= screen.height
                && larger.well_width() + 2 * roomy_width(larger) <= columns_each;
            if fits && can_draw_cells_of(cell, theme) {
                grid = larger;
            }
        }

        let game_width = columns_each.min(grid.well_width() + 2 * widest_width(grid));
        let area = screen.centred_above_bottom(game_width * games as i32, grid.well_height() + STATUS_ROWS);
        Self { games, grid, area, game_width }
    }

    /// Returns the area of a well with its walls. The leftmost has index 0.
    pub fn well(&self, index: usize) -> Rect {
        let x = self.area.x + index as i32 * self.game_width + self.room_beside_well();
        Rect { x, y: self.area.y, width: self.grid.well_width(), height: self.grid.well_height() }
    }

    /// Returns the columns on each side of a well.
    pub fn room_beside_well(&self) -> i32 {
        (self.game_width - self.grid.well_width()) / 2
    }
}
