//! What a player sees when a move is due. Advice from the engine holds for as long as that stays the same.

use minoline_protocol::messages::Placement;
use minoline_protocol::types::{Board, Cell, Kind, Row, State};

/// A move of the piece changes none of this.
#[derive(PartialEq)]
pub struct Sight {
    board: Board,
    piece: Option<Kind>,
    hold: Option<Kind>,
    can_hold: bool,
    next: Vec<Kind>,
}

impl Sight {
    pub fn of(state: &State) -> Self {
        let piece = state.piece.as_ref().map(|piece| piece.r#type);
        Self { board: state.board.clone(), piece, hold: state.hold, can_hold: state.can_hold, next: state.next.clone() }
    }
}

/// Returns the cells of one move, on a board as wide as that of `state`.
pub fn outline_of_move(state: &State, placement: &Placement) -> Option<Board> {
    let empty_row: Row = ".".repeat(usize::from(u8::try_from(state.width).ok()?)).parse().ok()?;
    let mut rows = Vec::new();
    for [x, y] in placement.cells {
        let y = usize::try_from(y).ok()?;
        rows.resize(rows.len().max(y + 1), empty_row);
        rows[y].set_cell(x as usize, Cell::Piece(placement.location.r#type));
    }
    Some(rows.into_iter().collect())
}

/// Returns a name such as `T`, or `Hold for T`.
pub fn name_of_move(placement: &Placement) -> String {
    let hold = if placement.hold { "Hold for " } else { "" };
    format!("{hold}{}", placement.location.r#type.letter())
}
