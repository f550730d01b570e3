//! Finesse: whether a piece took more shifts and turns than its place needs.

use std::collections::VecDeque;

use minoline_protocol::types::Action;

use super::falling::Falling;
use super::physics::Physics;
use crate::game::board::{Field, Piece, WIDTH};
use crate::game::rules::{Rules, Turn};

/// The keys spent on the piece in play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    pub keys: u64,
    /// This counts only the keys that shift or turn.
    pub shifts_and_turns: u64,
    /// A piece that was soft-dropped is not judged, because its extra keys may be for a tuck or a spin.
    pub is_judged: bool,
}

impl Effort {
    pub const NONE: Self = Self { keys: 0, shifts_and_turns: 0, is_judged: true };

    pub fn count_key(&mut self, action: Action) {
        self.keys += 1;
        if matches!(action, Action::Left | Action::Right) || Turn::of(action).is_some() {
            self.shifts_and_turns += 1;
        }
        if action == Action::SoftDrop {
            self.is_judged = false;
        }
    }

    /// Whether locking `piece` on `field` after this effort is a finesse fault.
    pub fn is_fault(&self, piece: Piece, field: &Field, rules: &Rules) -> bool {
        if !self.is_judged || self.shifts_and_turns == 0 {
            return false;
        }

        let above_field = Piece { y: rules.size.height + 2, ..piece };
        let is_under_overhang = field.landing(above_field) != piece;
        if is_under_overhang {
            return false;
        }
        fewest_presses(piece, rules).is_some_and(|fewest| self.shifts_and_turns > fewest)
    }
}

/// Returns the fewest presses that bring a new piece over the cells of `target` on an empty field.
/// A tap, a hold to the wall and a quarter turn each cost one, so a breadth-first search finds them.
fn fewest_presses(target: Piece, rules: &Rules) -> Option<u64> {
    let field = &Field::empty(rules.size.width);
    let physics = &Physics::new(rules);

    let mut seen = [[false; WIDTH as usize]; 4];
    let mut open = VecDeque::from([(Falling::spawn(target.kind, field, physics)?, 0)]);
    while let Some((falling, presses)) = open.pop_front() {
        let piece = falling.piece;
        if piece.shape().mask == target.shape().mask && piece.left() == target.left() {
            return Some(presses);
        }
        if seen[piece.orientation as usize][piece.x as usize] {
            continue;
        }
        seen[piece.orientation as usize][piece.x as usize] = true;

        for action in [Action::Left, Action::Right] {
            let mut next = falling;
            next.apply(action, field, physics);
            open.push_back((next, presses + 1));

            while next.apply(action, field, physics) {}
            open.push_back((next, presses + 1));
        }
        for action in [Action::RotateCw, Action::RotateCcw] {
            let mut next = falling;
            next.apply(action, field, physics);
            open.push_back((next, presses + 1));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use minoline_protocol::types::Kind;

    use super::*;
    use crate::game::movegen::placements::find_placements;

    /// Counts the placements on an empty field that need no press, one press, and so on up to four.
    fn placements_by_presses(kind: Kind) -> [u32; 5] {
        let rules = Rules::modern();
        let physics = Physics::new(&rules);
        let start = Falling::spawn(kind, &Field::EMPTY, &physics).unwrap();

        let mut counts = [0; 5];
        for placement in find_placements(&Field::EMPTY, start, &physics) {
            let presses = fewest_presses(placement.piece, &rules).unwrap();
            counts[presses as usize] += 1;
        }
        counts
    }

    #[test]
    fn modern_placements_have_the_known_costs() {
        assert_eq!(placements_by_presses(Kind::O), [1, 4, 4, 0, 0]);
        assert_eq!(placements_by_presses(Kind::I), [1, 6, 10, 0, 0]);
        assert_eq!(placements_by_presses(Kind::S), [1, 6, 9, 1, 0]);
        assert_eq!(placements_by_presses(Kind::T), [1, 6, 14, 10, 3]);
        assert_eq!(placements_by_presses(Kind::L), [1, 6, 14, 10, 3]);
    }
}
