//! Where the cells of a field are on the screen, for pointing at them.

use super::grid::{Grid, SMALLEST_CELL, WALL};
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

/// A cell of a field. Rows count up from the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy)]
pub struct FieldArea {
    grid: Grid,
    left: i32,
    /// The row of the terminal that holds the floor.
    floor: i32,
}

impl FieldArea {
    pub(super) fn in_well(well: Rect, grid: Grid) -> Self {
        Self { grid, left: well.x + WALL, floor: well.bottom() - WALL }
    }

    /// Returns the cell between the walls that a character shows. Where two share it, that is the lower.
    pub fn place_at(&self, column: i32, row: i32) -> Option<Place> {
        let pixels_above_floor = 2 * (self.floor - 1 - row);
        let x = (column - self.left).div_euclid(self.grid.cell);
        let y = pixels_above_floor.div_euclid(self.grid.cell);
        let is_inside = (0..self.grid.columns).contains(&x) && (0..self.grid.rows).contains(&y);
        if is_inside { Some(Place { x, y }) } else { None }
    }

    /// Marks a cell with `letter`. A part of the cell stays in view, so that it can be seen what it holds.
    pub fn mark(&self, canvas: &mut Canvas, place: Place, letter: char, style: Style) {
        let mark = if self.grid.cell > SMALLEST_CELL { format!("[{letter}]") } else { letter.into() };
        let (column, row) = self.character_of(place);
        let indent = (self.grid.cell - mark.len() as i32) / 2;
        canvas.put(column + indent, row, &mark, style);
    }

    /// Returns the first column of a cell, and the row nearest to its middle that it has to itself.
    fn character_of(&self, place: Place) -> (i32, i32) {
        let middle_pixel = self.grid.pixels_of(place.y) + self.grid.cell / 2;
        (self.left + self.grid.pixels_of(place.x), self.floor - 1 - middle_pixel / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_on_the_cursor_finds_its_cell_at_every_size() {
        for cell in SMALLEST_CELL..=8 {
            let grid = Grid::LARGEST.with_cell(cell);
            let well = Rect { x: 7, y: 3, width: grid.well_width(), height: grid.well_height() };
            let area = FieldArea::in_well(well, grid);

            for place in (0..200).map(|index| Place { x: index % 10, y: index / 10 }) {
                let (column, row) = area.character_of(place);
                assert_eq!(area.place_at(column, row), Some(place));
                assert_eq!(area.place_at(column + cell - 1, row), Some(place));
            }
            assert_eq!(area.place_at(well.x, well.bottom() - 2), None);
            assert_eq!(area.place_at(well.x + 1, well.bottom() - 1), None);
        }
    }
}
