//! The fewest presses that bring a piece over its column, on an empty field.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::falling::{Falling, Physics};
use super::field::{Field, VISIBLE_ROWS};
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

/// By the shape's mask and its leftmost column.
type Costs = HashMap<(u64, i8), u64>;

static COSTS: LazyLock<Vec<Costs>> = LazyLock::new(|| RULE_SETS.into_iter().map(costs).collect());

pub fn fewest_presses(rules: &'static Rules, piece: Piece) -> Option<u64> {
    let index = RULE_SETS.iter().position(|&known| std::ptr::eq(known, rules))?;
    COSTS[index].get(&(piece.shape().mask, piece.left())).copied()
}

/// A tap, a hold to the wall and a quarter turn each cost one.
fn costs(rules: &'static Rules) -> Costs {
    let (field, physics) = (&Field::EMPTY, &Physics { rules, half_turns: false, spins: false, instant_fall: false });
    let mut open: VecDeque<_> =
        Kind::ALL.into_iter().filter_map(|kind| Some((Falling::spawn(kind, field, physics)?, 0))).collect();
    let (mut costs, mut seen) = (Costs::new(), HashSet::new());
    while let Some((from, cost)) = open.pop_front() {
        let piece = from.piece;
        if !seen.insert((piece.kind as u8, piece.orientation as u8, piece.x)) {
            continue;
        }
        costs.entry((piece.shape().mask, piece.left())).or_insert(cost);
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
    use crate::game::piece::Orientation;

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
            let is_kind = |mask| Orientation::ALL.iter().any(|&facing| kind.shape(facing).mask == mask);
            for (_, &cost) in COSTS[0].iter().filter(|((mask, _), _)| is_kind(*mask)) {
                by_cost[cost as usize] += 1;
            }
            assert_eq!(by_cost, expected, "{kind:?}");
        }
    }
}
