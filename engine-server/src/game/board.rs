//! The locked cells, with the letter of the piece that each came from.

use serde::{Deserialize, Serialize};

use super::field::{Field, ROWS, WIDTH};
use super::piece::Piece;

pub type Row = [u8; WIDTH as usize];
pub type Rows = [Row; ROWS as usize];

const EMPTY: u8 = b'.';
const GARBAGE: u8 = b'G';
const EMPTY_ROW: Row = [EMPTY; WIDTH as usize];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Board {
    rows: Rows,
    /// Always the filled cells of `rows`.
    field: Field,
}

impl Default for Board {
    fn default() -> Self {
        Self { rows: [EMPTY_ROW; ROWS as usize], field: Field::EMPTY }
    }
}

impl Board {
    pub fn new(rows: Rows) -> Self {
        let bits = |row: &Row| row.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell != EMPTY));
        let used = rows.iter().rposition(|row| *row != EMPTY_ROW).map_or(0, |top| top + 1);
        Self { field: Field::from_rows(rows[..used].iter().map(bits)), rows }
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    pub fn field(&self) -> &Field {
        &self.field
    }

    pub fn first_full_row(&self) -> Option<usize> {
        self.rows.iter().position(|row| !row.contains(&EMPTY))
    }

    pub fn garbage_rows(&self) -> u64 {
        self.rows.iter().filter(|row| row.contains(&GARBAGE)).count() as u64
    }

    /// Stores the cells of `piece` below `ceiling` and removes full rows. Returns those rows,
    /// one bit each.
    pub fn lock(&mut self, piece: Piece, ceiling: i8) -> u64 {
        for [x, y] in piece.cells() {
            self.rows[y as usize][x as usize] = piece.kind.letter();
        }
        if piece.bottom() + piece.shape().height > ceiling {
            self.rows[ceiling as usize..].fill(EMPTY_ROW);
        }
        let full = self.field.lock(piece);
        for y in (piece.bottom()..piece.bottom() + 4).rev().filter(|y| full >> y & 1 == 1) {
            self.rows.copy_within(y as usize + 1.., y as usize);
            self.rows[ROWS as usize - 1] = EMPTY_ROW;
        }
        if piece.bottom() + piece.shape().height > ceiling {
            *self = Self::new(self.rows);
        }
        full
    }

    /// Pushes a row of garbage in from below. Returns false, and changes nothing, if a cell
    /// would reach `ceiling`.
    pub fn raise(&mut self, hole: usize, ceiling: i8) -> bool {
        if self.field.height() >= ceiling {
            return false;
        }
        self.rows.rotate_right(1);
        self.rows[0] = std::array::from_fn(|x| if x == hole { EMPTY } else { GARBAGE });
        *self = Self::new(self.rows);
        true
    }
}

impl From<Board> for Vec<String> {
    fn from(board: Board) -> Self {
        let used = &board.rows[..board.field.height() as usize];
        used.iter().map(|row| String::from_utf8_lossy(row).into()).collect()
    }
}

impl TryFrom<Vec<String>> for Board {
    type Error = &'static str;

    fn try_from(texts: Vec<String>) -> Result<Self, Self::Error> {
        let mut rows = Board::default().rows;
        for (y, text) in texts.iter().enumerate() {
            let row =
                Row::try_from(text.as_bytes()).ok().filter(|row| row.iter().all(|cell| b".IOTJLSZG".contains(cell)));
            *rows.get_mut(y).ok_or("the board has too many rows")? =
                row.ok_or("a row of the board is not ten cells")?;
        }
        Ok(Self::new(rows))
    }
}
