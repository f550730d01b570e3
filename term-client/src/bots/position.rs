//! A game's state in the words of the Tetris Bot Protocol.

use minoline_protocol::messages::Placement;
use minoline_protocol::tbp::{Move, Randomizer, Start};
use minoline_protocol::types::{Cell, Kind, State};

/// For a piece that has just appeared.
pub fn start(state: &State) -> Start {
    let queue: Vec<Kind> = state.piece.iter().map(|piece| piece.r#type).chain(state.next.iter().copied()).collect();
    // The pieces dealt so far, counted in sevens, tell how much of the queue is from the open bag.
    let dealt = state.pieces as usize + usize::from(state.hold.is_some()) + queue.len();
    let from_open_bag = &queue[queue.len().saturating_sub(dealt % 7)..];
    let bag_state = Kind::ALL.into_iter().filter(|kind| !from_open_bag.contains(kind)).collect();
    Start {
        hold: state.hold,
        combo: state.combo.map_or(0, |combo| combo + 1),
        back_to_back: state.back_to_back,
        board: (0..40)
            .map(|y| {
                std::array::from_fn(|x| {
                    Some(state.board.cell(x, y)).filter(|&cell| cell != Cell::Empty).map(Cell::letter)
                })
            })
            .collect(),
        randomizer: Some(Randomizer::SevenBag { bag_state }),
        queue,
    }
}

/// The first of a bot's moves that is legal, with the placement that has its cells.
pub fn first_legal<'a>(suggested: &[Move], legal: &'a [Placement]) -> Option<(Move, &'a Placement)> {
    suggested.iter().find_map(|&suggestion| {
        let cells = suggestion.location.cells();
        let there = legal.iter().filter(|placement| placement.cells == cells);
        Some((suggestion, there.min_by_key(|placement| (placement.spin as u8).abs_diff(suggestion.spin as u8))?))
    })
}

#[cfg(test)]
mod tests {
    use minoline_protocol::tbp::FromBot;
    use minoline_protocol::types::{Location, Orientation, Piece};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_bag_is_right_for_the_end_of_the_queue_and_never_empty() {
        use Kind::*;
        let bag = |pieces, hold| {
            let mut state = State::default();
            state.piece = Some(Piece::default());
            state.next = vec![O, T, J, L, S];
            state.pieces = pieces;
            state.hold = hold;
            let Some(Randomizer::SevenBag { bag_state }) = start(&state).randomizer else { panic!("no bag") };
            bag_state
        };
        assert_eq!(bag(0, None), [Z]);
        assert_eq!(bag(1, None), Kind::ALL);
        assert_eq!(bag(2, Some(Z)), [I, O, T, J, Z]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn whatever_a_bot_prints_only_a_legal_move_is_played(
            (x, y) in (prop_oneof![3..7, -200..200], prop_oneof![-1..3, -200..200]),
            orientation in "north|east|south|west|up",
            damage in prop::option::of((any::<prop::sample::Index>(), any::<u8>())),
        ) {
            let location = Location { r#type: Kind::O, orientation: Orientation::North, x: 4, y: 0 };
            let mut legal = [Placement::default()];
            legal[0].location = location;
            legal[0].cells = location.cells();
            let suggested = serde_json::json!({"location": {"type": "O", "orientation": orientation, "x": x, "y": y}, "spin": "full"});
            let mut line = serde_json::json!({"type": "suggestion", "moves": [suggested]}).to_string().into_bytes();
            damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut line) = byte);
            if let Ok(FromBot::Suggestion { moves }) = serde_json::from_slice(&line) {
                let is_legal = moves.iter().any(|found| found.location.cells() == [[4, 0], [4, 1], [5, 0], [5, 1]]);
                prop_assert_eq!(first_legal(&moves, &legal).is_some(), is_legal);
            }
        }
    }
}
