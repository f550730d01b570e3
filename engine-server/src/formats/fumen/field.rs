//! A fumen's field: ten columns, up to 23 rows, and under the floor one row of garbage that waits to rise.

use minoline_protocol::types::{Board, Cell, Kind, Location, Row};

use super::digits::{Reader, take, write_number};
use super::error::PageError;

pub const WIDTH: usize = 10;
pub const ROWS: usize = 23;

/// A fumen gives each cell as an index into this list.
pub const COLORS: [Cell; 9] = [
    Cell::Empty,
    Cell::Piece(Kind::I),
    Cell::Piece(Kind::L),
    Cell::Piece(Kind::O),
    Cell::Piece(Kind::Z),
    Cell::Piece(Kind::T),
    Cell::Piece(Kind::J),
    Cell::Piece(Kind::S),
    Cell::Garbage,
];
/// This is added to the difference of two colours, so that it is never negative.
const UNCHANGED: usize = COLORS.len() - 1;

type Line = [usize; WIDTH];
const EMPTY: Line = [0; WIDTH];

#[derive(Default)]
pub struct Field {
    /// The bottom row comes first.
    rows: [Line; ROWS],
    garbage: Line,
}

/// Counts the cells that a page lists, in a version whose field has `rows` above the floor.
pub fn listed_cells(rows: usize) -> usize {
    (rows + 1) * WIDTH
}

fn color_of(cell: Cell) -> usize {
    COLORS.iter().position(|&color| color == cell).unwrap_or(COLORS.len() - 1)
}

/// Reading.
impl Field {
    /// Applies a page's runs of equal changes, which go from the top left. Returns whether there was a change.
    pub fn read_changes(&mut self, reader: &mut Reader, rows: usize) -> Result<bool, PageError> {
        let lines = self.rows[..rows].iter_mut().rev().chain([&mut self.garbage]);
        let mut cells = lines.flatten();
        let mut cells_left = listed_cells(rows);
        let mut is_one_unchanged_run = false;

        while cells_left > 0 {
            let mut change = reader.number(2)?;
            let length = take(&mut change, listed_cells(rows)) + 1;
            cells_left = cells_left.checked_sub(length).ok_or(PageError::Damaged("its field has too many cells"))?;
            is_one_unchanged_run = change == UNCHANGED && length == listed_cells(rows);

            for cell in cells.by_ref().take(length) {
                let color = (*cell + change).checked_sub(UNCHANGED).filter(|&color| color < COLORS.len());
                *cell = color.ok_or(PageError::Damaged("a cell has no known colour"))?;
            }
        }
        Ok(!is_one_unchanged_run)
    }

    pub fn board(&self) -> Board {
        self.rows.iter().map(row_of).collect()
    }

    pub fn garbage(&self) -> Option<Row> {
        if self.garbage == EMPTY { None } else { Some(row_of(&self.garbage)) }
    }
}

fn row_of(line: &Line) -> Row {
    let mut row = Row::EMPTY;
    for (x, &color) in line.iter().enumerate() {
        row.set_cell(x, COLORS[color]);
    }
    row
}

/// What happens between two pages.
impl Field {
    /// The cells of the piece that lie outside the field are lost.
    pub fn place(&mut self, piece: Location) {
        for [x, y] in piece.cells() {
            if (0..WIDTH as i8).contains(&x) && (0..ROWS as i8).contains(&y) {
                self.rows[y as usize][x as usize] = color_of(Cell::Piece(piece.r#type));
            }
        }
    }

    pub fn clear_full_rows(&mut self) {
        for y in (0..ROWS).rev() {
            if !self.rows[y].contains(&0) {
                self.rows[y] = EMPTY;
                self.rows[y..].rotate_left(1);
            }
        }
    }

    pub fn raise_garbage(&mut self) {
        self.rows.rotate_right(1);
        self.rows[0] = std::mem::replace(&mut self.garbage, EMPTY);
    }

    pub fn mirror(&mut self) {
        for row in &mut self.rows {
            row.reverse();
        }
    }
}

/// Writing.
impl Field {
    pub fn set(&mut self, x: usize, y: usize, cell: Cell) {
        self.rows[y][x] = color_of(cell);
    }

    /// Writes the field as that of a first page.
    pub fn write(&self, text: &mut String) {
        let lines = self.rows.iter().rev().chain([&self.garbage]);
        let cells: Vec<usize> = lines.flatten().copied().collect();
        for run in cells.chunk_by(|left, right| left == right) {
            let change = run[0] + UNCHANGED;
            write_number(text, change * cells.len() + run.len() - 1, 2);
        }

        // An unchanged field is followed by the count of further pages that leave it so.
        if cells.iter().all(|&color| color == 0) {
            write_number(text, 0, 1);
        }
    }
}
