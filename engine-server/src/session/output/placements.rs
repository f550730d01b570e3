//! A game's placements as the protocol lists them.

use minoline_protocol::messages::{self, PlacementResult};

use crate::game::{Game, Outcome, Placement};

/// What each placement in a list comes with.
#[derive(Clone, Copy)]
pub struct MoveDetails {
    pub paths: bool,
    pub results: bool,
}

pub fn list_placements(game: &Game, details: MoveDetails) -> Vec<messages::Placement> {
    let placements = game.placements();
    let mut moves = Vec::with_capacity(placements.len());
    for &placement in placements.iter() {
        let mut listed = placement_message(placement);
        if details.results {
            listed.result = Some(result(game, placement));
        }
        moves.push(listed);
    }

    // One search finds all the paths.
    if details.paths {
        for (listed, path) in moves.iter_mut().zip(game.paths(&placements)) {
            listed.path = path;
        }
    }
    moves
}

/// Returns a placement as it is listed, without the details that must be asked for.
pub fn placement_message(placement: Placement) -> messages::Placement {
    let mut listed = messages::Placement::default();
    listed.location = placement.piece.location();
    listed.spin = placement.spin;
    listed.cells = placement.piece.cells();
    listed.hold = placement.hold;
    listed
}

fn result(game: &Game, placement: Placement) -> PlacementResult {
    let after = game.after(placement);
    let mut result = PlacementResult::default();
    result.board = after.board().to_rows();
    result.lines = after.tally().lines - game.tally().lines;
    result.tops_out = after.outcome().is_some_and(Outcome::is_top_out);
    result.heights = after.board().column_heights();
    result.holes = after.board().holes().into();
    result
}
