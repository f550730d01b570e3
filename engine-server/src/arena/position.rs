//! Describes a game's state in the words of the Tetris Bot Protocol.

use minoline_protocol::tbp::{Randomizer, Start};
use minoline_protocol::types::{Board, Cell, Kind, State};

/// The protocol's board always has this size.
const ROWS: usize = 40;
const COLUMNS: usize = 10;

/// Returns the position of a game whose piece has just appeared.
pub fn describe(state: &State) -> Start {
    let mut queue = Vec::new();
    if let Some(piece) = &state.piece {
        queue.push(piece.r#type);
    }
    queue.extend(&state.next);
    let bag_state = left_in_bag(state, &queue);

    Start {
        hold: state.hold,
        queue,
        // The engine's combo is 0 after the first clear, where a bot's is 1.
        combo: state.combo.map_or(0, |combo| combo + 1),
        back_to_back: state.back_to_back,
        board: rows_of(&state.board),
        randomizer: Some(Randomizer::SevenBag { bag_state }),
    }
}

/// Returns the pieces that are still in the bag once the whole queue has been dealt.
///
/// The engine does not send its bag, but a player could work it out, and so does this. Every piece
/// dealt so far is locked, in hold or in the queue. Each seven of them emptied a bag, and the
/// remainder, which are the last of the queue, came from the bag that is open now.
fn left_in_bag(state: &State, queue: &[Kind]) -> Vec<Kind> {
    let dealt = state.pieces as usize + usize::from(state.hold.is_some()) + queue.len();
    let dealt_from_open_bag = dealt % Kind::ALL.len();
    let taken = &queue[queue.len().saturating_sub(dealt_from_open_bag)..];
    Kind::ALL.into_iter().filter(|kind| !taken.contains(kind)).collect()
}

fn rows_of(board: &Board) -> Vec<[Option<char>; COLUMNS]> {
    let mut rows = vec![[None; COLUMNS]; ROWS];
    for (y, row) in rows.iter_mut().enumerate() {
        for (x, letter) in row.iter_mut().enumerate() {
            let cell = board.cell(x, y);
            if cell != Cell::Empty {
                *letter = Some(cell.letter());
            }
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use minoline_protocol::types::Kind::{I, J, L, O, S, T, Z};
    use minoline_protocol::types::Piece;

    use super::*;

    /// Returns the bag that a bot is told of while the queue is IOTJLS.
    fn bag(pieces_locked: u64, hold: Option<Kind>) -> Vec<Kind> {
        let mut piece = Piece::default();
        piece.r#type = I;
        let mut state = State::default();
        state.piece = Some(piece);
        state.next = vec![O, T, J, L, S];
        state.pieces = pieces_locked;
        state.hold = hold;

        let Some(Randomizer::SevenBag { bag_state }) = describe(&state).randomizer else { panic!("no bag") };
        bag_state
    }

    #[test]
    fn the_bag_is_right_for_the_end_of_the_queue_and_never_empty() {
        assert_eq!(bag(0, None), [Z]);
        assert_eq!(bag(1, None), Kind::ALL);
        assert_eq!(bag(2, Some(Z)), [I, O, T, J, Z]);
    }

    #[test]
    fn the_board_has_forty_rows_from_the_bottom() {
        let board = ["G........T"].into_iter().map(|row| row.parse().unwrap()).collect();
        let rows = rows_of(&board);
        assert_eq!(rows[0], [Some('G'), None, None, None, None, None, None, None, None, Some('T')]);
        assert_eq!(rows[1..], [[None; 10]; 39]);
    }
}
