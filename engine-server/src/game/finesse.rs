//! The fewest presses that bring a piece over its column, on an empty field.

use std::collections::VecDeque;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::falling::{Falling, Physics};
use super::field::{Field, VISIBLE_ROWS, WIDTH};
use super::piece::{Kind, Piece};
use super::rules::{RULE_SETS, Rules};

/// The keys spent on the piece in play.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Effort {
    pub keys: u64,
    /// Presses that shift or turn.
    pub steering: u64,
    /// False once the piece is soft-dropped, which may be for a tuck or a spin.
    pub judged: bool,
}

impl Effort {
    pub const NONE: Self = Self { keys: 0, steering: 0, judged: true };

    pub fn is_fault(&self, rules: &'static Rules, field: &Field, locked: Piece) -> bool {
        let above = Piece { y: VISIBLE_ROWS + 2, ..locked };
        self.judged
            && fewest_presses(rules, locked).is_some_and(|fewest| self.steering > fewest)
            && field.landing(above) == locked
    }
}

/// By kind, by which of its distinct shapes it has, and by its leftmost column.
type Costs = [[[Option<u8>; WIDTH as usize]; 4]; Kind::ALL.len()];

fn place(piece: Piece) -> (usize, usize, usize) {
    (piece.kind as usize, piece.orientation as usize % piece.kind.distinct_shapes(), piece.left() as usize)
}

static COSTS: LazyLock<Vec<Costs>> = LazyLock::new(|| RULE_SETS.into_iter().map(costs).collect());

pub fn fewest_presses(rules: &'static Rules, piece: Piece) -> Option<u64> {
    let index = RULE_SETS.iter().position(|&known| std::ptr::eq(known, rules))?;
    let (kind, shape, left) = place(piece);
    COSTS[index][kind][shape][left].map(u64::from)
}

/// A tap, a hold to the wall and a quarter turn each cost one.
fn costs(rules: &'static Rules) -> Costs {
    let (field, physics) = (&Field::EMPTY, &Physics { rules, half_turns: false, spins: false, instant_fall: false });
    let mut open: VecDeque<_> =
        Kind::ALL.into_iter().filter_map(|kind| Some((Falling::spawn(kind, field, physics)?, 0))).collect();
    let (mut costs, mut seen) = (Costs::default(), Vec::new());
    while let Some((from, cost)) = open.pop_front() {
        let piece = from.piece;
        if seen.contains(&Piece { y: 0, ..piece }) {
            continue;
        }
        seen.push(Piece { y: 0, ..piece });
        let (kind, shape, left) = place(piece);
        costs[kind][shape][left].get_or_insert(cost);
        for dx in [-1, 1] {
            let mut next = from;
            next.shift(dx, field, physics);
            open.push_back((next, cost + 1));
            while next.shift(dx, field, physics) {}
            open.push_back((next, cost + 1));
        }
        for turn in physics.turns() {
            let mut next = from;
            next.turn(turn, field, physics);
            open.push_back((next, cost + 1));
        }
    }
    costs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modern_placements_have_the_known_costs() {
        for (kind, expected) in [
            (Kind::O, [1, 4, 4, 0, 0]),
            (Kind::I, [1, 6, 10, 0, 0]),
            (Kind::S, [1, 6, 9, 1, 0]),
            (Kind::T, [1, 6, 14, 10, 3]),
            (Kind::L, [1, 6, 14, 10, 3]),
        ] {
            let mut by_cost = [0; 5];
            for &cost in COSTS[0][kind as usize].iter().flatten().flatten() {
                by_cost[cost as usize] += 1;
            }
            assert_eq!(by_cost, expected, "{kind:?}");
        }
    }
}
