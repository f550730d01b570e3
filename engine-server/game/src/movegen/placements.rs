//! Every way in which one piece can lock, and `perft`, which counts sequences of them.

use minoline_protocol::types::{Kind, Orientation, Spin};

use super::falling::{Falling, LastMove, Physics};
use super::landings::{find_landings, most_moves_needed};
use super::paths::Paths;
use super::spins::{SpinRule, is_stuck};
use crate::board::{Field, Piece, ROWS, Shape, distinct_shapes};
use crate::rules::Rules;

/// A whole move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// Whether the move starts with a hold.
    pub hold: bool,
    pub piece: Piece,
    pub spin: Spin,
}

impl Placement {
    /// Whether both lock the same cells with the same spin.
    #[inline]
    pub fn locks_like(&self, other: &Self) -> bool {
        self.piece.footprint() == other.piece.footprint() && self.spin == other.spin
    }

    /// Returns its place in the order of a list of placements, which the protocol promises. One number is several times as
    /// quick to compare as its six parts. The lowest two bytes are zero.
    #[inline]
    fn rank(&self) -> u64 {
        let Self { hold, piece: Piece { kind, orientation, x, y }, spin } = *self;
        u64::from_be_bytes([hold.into(), kind as u8, orientation as u8, x as u8, y as u8, spin as u8, 0, 0])
    }

    /// Returns these in their order. Their ranks are sorted in their stead, each with its index in the spare bytes.
    pub fn sorted(placements: &[Self]) -> Vec<Self> {
        let mut ranks: Vec<u64> = (0..).zip(placements).map(|(index, placement)| placement.rank() | index).collect();
        ranks.sort_unstable();
        ranks.into_iter().map(|rank| placements[usize::from(rank as u16)]).collect()
    }
}

/// Few pieces have more placements than this.
const USUAL_PLACEMENTS: usize = 40;

/// Returns the placements of the piece `start`, in no particular order and with no hold.
pub fn find_placements(field: &Field, start: Falling, physics: &Physics) -> Vec<Placement> {
    let mut placements = if physics.drops_only {
        straight_drops(field, start.piece.kind)
    } else {
        reached_by_keys(field, start, physics)
    };
    if physics.first_closed_row.is_some() {
        placements.retain(|placement| !physics.is_in_closed_row(placement.piece));
    }
    placements
}

fn straight_drops(field: &Field, kind: Kind) -> Vec<Placement> {
    let mut placements = Vec::with_capacity(USUAL_PLACEMENTS);
    for orientation in Orientation::ALL.into_iter().take(distinct_shapes(kind)) {
        let shape = Shape::of(kind, orientation);
        let bottom = field.height().min(ROWS - shape.height);
        for left in 0..=field.width() - shape.width {
            let above = Piece { kind, orientation, x: left - shape.left, y: bottom - shape.bottom };
            if field.fits(above) {
                placements.push(Placement { hold: false, piece: field.landing(above), spin: Spin::None });
            }
        }
    }
    placements
}

fn reached_by_keys(field: &Field, start: Falling, physics: &Physics) -> Vec<Placement> {
    let mut placements = Vec::with_capacity(USUAL_PLACEMENTS);
    let most_moves = find_landings(field, &start, physics, &mut |landings| {
        landings.for_each(|piece| placements.push(Placement { hold: false, piece, spin: landings.spin }));
    });

    // The flood takes a piece that is stuck to have turned there, but it may have appeared there.
    let has_appeared_stuck = physics.spins.when_stuck(start.piece.kind) != Spin::None
        && start.last_move == LastMove::Slide
        && is_stuck(field, start.piece);
    let in_place = Placement { hold: false, piece: start.piece, spin: Spin::None };
    if has_appeared_stuck && !placements.contains(&in_place) {
        placements.push(in_place);
    }

    // The flood assumes that nothing hurries the piece. Where something may, the exact search decides.
    let use_up_resets = |moves| u32::from(start.resets.unwrap_or(0)) + moves >= physics.move_resets.into();
    let may_run_out_of_resets = || {
        physics.has_lock_delay()
            && use_up_resets(most_moves)
            && use_up_resets(most_moves_needed(field, &start, physics))
    };
    if physics.instant_fall || has_appeared_stuck || may_run_out_of_resets() {
        let paths = Paths::search(field, start, physics);
        placements.retain(|placement| paths.reaches(placement.piece, placement.spin));
    }
    placements
}

/// Counts the ways to place all of `queue` on an empty field, by SRS with no hold and no half turns.
/// Placements differ by their cells alone. Chess programs count likewise, to check and to time a move generator.
pub fn perft(queue: &[Kind]) -> u64 {
    let physics = Physics { half_turns: false, spins: SpinRule::NONE, ..Physics::new(&Rules::modern()) };
    count_sequences(&Field::EMPTY, queue, &physics)
}

fn count_sequences(field: &Field, queue: &[Kind], physics: &Physics) -> u64 {
    let Some((&kind, rest)) = queue.split_first() else { return 1 };
    let Some(start) = Falling::spawn(kind, field, physics) else { return 0 };

    let mut count = 0;
    if rest.is_empty() {
        find_landings(field, &start, physics, &mut |landings| count += landings.count());
        return count;
    }

    find_landings(field, &start, physics, &mut |landings| {
        landings.for_each(|piece| {
            let mut after = *field;
            after.lock(piece);
            count += count_sequences(&after, rest, physics);
        });
    });
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts_by_depth(queue: &[Kind]) -> Vec<u64> {
        (1..=queue.len()).map(|depth| perft(&queue[..depth])).collect()
    }

    #[test]
    fn perft_matches_the_reference_counts() {
        use Kind::{I, J, L, O, S, T};
        assert_eq!(counts_by_depth(&[I, O, L, J, S]), [17, 153, 5_266, 188_374, 3_497_187]);
        assert_eq!(counts_by_depth(&[T, I, O, L, J]), [34, 600, 5_578, 201_082, 7_451_934]);
    }
}
