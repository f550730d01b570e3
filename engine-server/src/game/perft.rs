//! Counts placement sequences, to check and to time the move generator.

use super::falling::{Falling, Physics};
use super::field::Field;
use super::piece::Kind;
use super::reach::find_landings;
use super::rules::MODERN;

/// SRS with no hold and no half turns. Placements differ by their cells alone.
static PHYSICS: Physics = Physics { rules: &MODERN, half_turns: false, spins: false, instant_fall: false };

pub fn perft(field: &Field, queue: &[Kind]) -> u64 {
    let Some((&kind, rest)) = queue.split_first() else { return 1 };
    let Some(start) = Falling::spawn(kind, field, &PHYSICS) else { return 0 };
    let mut count = 0;
    if rest.is_empty() {
        find_landings(field, &start, &PHYSICS, |landings| count += landings.count());
        return count;
    }
    find_landings(field, &start, &PHYSICS, |landings| {
        for piece in landings.pieces() {
            let mut after = *field;
            after.lock(piece);
            count += perft(&after, rest);
        }
    });
    count
}
