//! The position that a game starts from, and the check that a board suits a rule set.

use minoline_protocol::types::{self, Kind};

use super::board::{Board, WIDTH};
use super::rules::Rules;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub board: Board,
    /// These pieces come first, and then the randomizer deals from its start.
    pub queue: Vec<Kind>,
    pub hold: Option<Kind>,
}

/// Why no game of a rule set can have a board.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InvalidBoard {
    #[error("the board has cells in row {row}, and `{rules}` has rows 0 to {last}")]
    AboveCeiling { row: usize, rules: String, last: i8 },
    #[error("row {0} of the board is full, and a full row would already have cleared")]
    FullRow(usize),
    #[error("row {row} has {found} cells, and the field is {width} wide")]
    OtherWidth { row: usize, found: usize, width: usize },
}

impl Board {
    /// Takes a board from outside the game, if a game of `rules` could have it.
    pub fn new(board: &types::Board, rules: &Rules) -> Result<Self, InvalidBoard> {
        let rows = board.rows();
        if rows.len() > rules.ceiling as usize {
            let row = rows.len() - 1;
            return Err(InvalidBoard::AboveCeiling { row, rules: rules.name.clone(), last: rules.ceiling - 1 });
        }

        if let Some(row) = rows.iter().position(|row| row.width() != WIDTH as usize) {
            return Err(InvalidBoard::OtherWidth { row, found: rows[row].width(), width: WIDTH as usize });
        }

        let board = Self::from_rows(rows);
        match board.first_full_row() {
            Some(row) => Err(InvalidBoard::FullRow(row)),
            None => Ok(board),
        }
    }
}
