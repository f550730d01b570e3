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
/// The longest title and note fit a column of this width beside the smallest well, with a margin on each side.
const CAPTION_WIDTH: i32 = 30;

#[derive(Clone, Copy)]
pub struct Layout {
    /// How many games are shown. Where not all fit, those are the first.
    pub games: usize,
    pub grid: Grid,
    /// The panels are always those of the usual field, so a small field with large cells leaves them their room.
    pub panel_grid: Grid,
    /// The column for a title and a note, if there is one.
    pub caption: Option<Rect>,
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

        let panel_grid = largest(Grid::LARGEST, theme, |grid| {
            grid.well_height() + STATUS_ROWS <= screen.height && width_with_panels(grid, grid) <= columns_each
        });
        let grid = largest(field, theme, |grid| {
            grid.well_height() <= panel_grid.well_height()
                && (grid.well_width() <= panel_grid.well_width() || width_with_panels(grid, panel_grid) <= columns_each)
        });

        let game_width = columns_each.min(grid.well_width() + 2 * widest_width(panel_grid));
        let area = screen.centred_above_bottom(game_width * games as i32, panel_grid.well_height() + STATUS_ROWS);
        Self { games, grid, panel_grid, caption: None, area, game_width }
    }

    /// Lays out one game with a caption on its left. Returns None if the screen is too narrow for both.
    pub fn with_caption(screen: Rect, field: Grid, theme: &Theme) -> Option<Self> {
        let beside_caption = Rect { width: screen.width - CAPTION_WIDTH, ..screen };
        if beside_caption.width < MIN_WIDTH {
            return None;
        }

        // The game stays in the middle if that leaves room enough.
        let mut layout = Self::new(beside_caption, field, 1, theme);
        layout.area.x = screen.centred(layout.area.width, 0).x.max(CAPTION_WIDTH);
        let x = layout.area.x - CAPTION_WIDTH + 1;
        layout.caption = Some(Rect { x, width: CAPTION_WIDTH - 2, ..layout.between_panels(0) });
        Some(layout)
    }

    /// Returns the area of a well with its walls. The leftmost has index 0.
    pub fn well(&self, index: usize) -> Rect {
        self.between_panels(index).centred(self.grid.well_width(), self.grid.well_height())
    }

    /// Returns the columns of a well, over all the rows of its panels.
    pub fn between_panels(&self, index: usize) -> Rect {
        let x = self.area.x + index as i32 * self.game_width + self.room_beside_well();
        Rect { x, y: self.area.y, width: self.grid.well_width(), height: self.panel_grid.well_height() }
    }

    /// Returns the columns on each side of a well.
    pub fn room_beside_well(&self) -> i32 {
        (self.game_width - self.grid.well_width()) / 2
    }
}

/// Returns `field` with the largest cells at which it `fits`, or else with the smallest.
pub fn largest(field: Grid, theme: &Theme, fits: impl Fn(Grid) -> bool) -> Grid {
    let mut grid = field;
    for cell in SMALLEST_CELL + 1..=LARGEST_CELL {
        if fits(field.with_cell(cell)) && can_draw_cells_of(cell, theme) {
            grid = field.with_cell(cell);
        }
    }
    grid
}

fn width_with_panels(grid: Grid, panel_grid: Grid) -> i32 {
    grid.well_width() + 2 * roomy_width(panel_grid)
}
