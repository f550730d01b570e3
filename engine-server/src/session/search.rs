//! `placements` and `place`.

use minoline_protocol::types::Spin;
use minoline_protocol::wire::{self, Move, Place, PlacementResult};

use super::convert::Convert;
use super::refusal::Refusal;
use crate::game::Placement;
use crate::game::{Game, Outcome};

pub fn list(game: &Game, with_paths: bool, with_results: bool) -> Vec<wire::Placement> {
    let placements = game.placements();
    let mut paths = if with_paths { game.paths(&placements) } else { Vec::new() }.into_iter();
    let describe = |placement: Placement| wire::Placement {
        location: placement.piece.into(),
        spin: placement.spin.convert(),
        cells: placement.piece.cells(),
        hold: placement.hold,
        path: paths.next().flatten().map(|path| path.into_iter().map(Convert::convert).collect()),
        result: with_results.then(|| Box::new(result(game, placement))),
    };
    placements.iter().copied().map(describe).collect()
}

fn result(game: &Game, placement: Placement) -> PlacementResult {
    let after = game.after(placement);
    PlacementResult {
        board: after.board().into(),
        lines: after.tally().lines - game.tally().lines,
        tops_out: after.outcome().is_some_and(Outcome::is_top_out),
        heights: after.board().column_heights(),
        holes: after.board().holes().into(),
    }
}

/// The placement that `place` asks for.
pub fn resolve(game: &Game, place: &Place) -> Result<Placement, Refusal> {
    let placements = game.placements();
    match (&place.r#move, place.index) {
        (Some(asked), None) => matching(&placements, asked),
        (None, Some(index)) => (usize::try_from(index).ok().and_then(|index| placements.get(index).copied()))
            .ok_or_else(|| {
                Refusal::Unreachable(format!("`index` is {index}, and there are {} moves", placements.len()))
            }),
        _ => Err(Refusal::BadFields("`place` takes either `move` or `index`")),
    }
}

/// Programs differ on what is a mini and what a full spin, so the cells decide and the spin only
/// chooses among the ways to them. A spin where there is none is still refused.
fn matching(placements: &[Placement], asked: &Move) -> Result<Placement, Refusal> {
    let (cells, spin) = (asked.location.cells(), asked.spin.convert());
    let there = || placements.iter().filter(|found| found.piece.cells() == cells);
    let best = there()
        .filter(|found| spin == Spin::None || found.spin != Spin::None)
        .min_by_key(|found| (found.spin != spin, found.hold != asked.hold));
    best.copied().ok_or_else(|| {
        let kind = asked.location.r#type;
        Refusal::Unreachable(match there().next() {
            Some(_) => format!("{kind:?} cannot reach {cells:?} with a spin"),
            None if placements.iter().any(|found| found.piece.kind == kind.convert()) => {
                format!("{kind:?} cannot come to rest on {cells:?}")
            }
            None => format!("{kind:?} is neither the piece in play nor one that a hold would bring"),
        })
    })
}
