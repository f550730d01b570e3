//! Playing by resting places rather than by keys.

use std::cell::RefCell;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::falling::{Falling, LOCK_RESETS};
use super::field::Field;
use super::paths::Paths;
use super::piece::{Piece, Spin};
use super::reach::find_landings;
use super::rules::Locking;
use super::time::frame_at;
use super::{Action, Game, Phase};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    pub hold: bool,
    pub piece: Piece,
    pub spin: Spin,
}

/// The last search, because a list of placements is mostly followed by the choice of one.
#[derive(Clone, Default)]
pub struct LastSearch(RefCell<Option<Rc<Search>>>);

struct Search {
    /// All that it depends on, and that can change within a game.
    from: (Field, Vec<(bool, Falling)>, bool),
    found: Rc<[Placement]>,
}

impl Game {
    /// Every place where the piece in play, and then the piece that a hold would bring, can lock.
    pub fn placements(&self) -> Rc<[Placement]> {
        let from = (*self.field(), Vec::from_iter(self.starts()), self.physics().instant_fall);
        let mut last = self.last_search.0.borrow_mut();
        last.take_if(|search| search.from != from);
        last.get_or_insert_with(|| Rc::new(Search { found: self.search(&from.1).into(), from })).found.clone()
    }

    fn search(&self, starts: &[(bool, Falling)]) -> Vec<Placement> {
        let (field, physics) = (self.field(), self.physics());
        let mut all: Vec<Placement> = Vec::with_capacity(80);
        for &(hold, start) in starts {
            let first = all.len();
            let moves = find_landings(field, &start, &physics, |landings| {
                all.extend(landings.pieces().map(|piece| Placement { hold, piece, spin: landings.spin }));
            });
            // The flood fill knows of no hurry. Where there may be some, the search has the last word.
            let may_run_out = physics.rules.locking == Locking::AfterDelay
                && moves + u32::from(start.resets.unwrap_or(0)) >= LOCK_RESETS.into();
            if physics.instant_fall || may_run_out {
                let paths = Paths::search(field, start, &physics);
                all.retain(|found| found.hold != hold || paths.reaches(found.piece, found.spin));
            }
            if hold && self.piece().is_some_and(|piece| piece.kind == start.piece.kind) {
                let held = all.split_off(first);
                let key = |found: &Placement| (found.piece.footprint(), found.spin);
                let new: Vec<_> =
                    held.into_iter().filter(|found| !all.iter().any(|old| key(old) == key(found))).collect();
                all.extend(new);
            }
        }
        // A slice's sort would be 20 KB more of resident code.
        BinaryHeap::from(all).into_sorted_vec()
    }

    /// For each of this game's `placements`, the fewest actions that play it.
    pub fn paths(&self, placements: &[Placement]) -> Vec<Option<Vec<Action>>> {
        let searches: Vec<_> =
            self.starts().map(|(_, start)| Paths::search(self.field(), start, &self.physics())).collect();
        let path = |placement: &Placement| {
            let steering = searches.get(usize::from(placement.hold))?.to(placement.piece, placement.spin)?;
            Some(placement.hold.then_some(Action::Hold).into_iter().chain(steering).collect())
        };
        placements.iter().map(path).collect()
    }

    /// The piece in play, and the one that a hold would bring.
    fn starts(&self) -> impl Iterator<Item = (bool, Falling)> + use<> {
        let in_play = match self.phase {
            Phase::Falling(falling) => Some((false, falling)),
            _ => None,
        };
        let held =
            self.can_hold().then(|| self.position.hold.unwrap_or_else(|| self.position.queue.peek(frame_at(self.now))));
        let held = held.and_then(|kind| Falling::spawn(kind, self.field(), &self.physics()));
        in_play.into_iter().chain(held.map(|falling| (true, falling)))
    }

    /// Plays one of `placements`. It takes no time, so the next piece comes without a delay.
    pub(super) fn place(&mut self, placement: Placement) {
        if placement.hold {
            self.hold();
        }
        self.effort.judged = false;
        // With no frames between its draws, or always as many, the NES's generator falls into a cycle.
        self.position.queue.skip_frames(60 + self.position.tally.pieces % 59);
        self.lock(placement.piece, placement.spin);
        if matches!(self.phase, Phase::Entry { .. }) {
            self.next_piece();
        }
    }

    /// The game after one of `placements`, leaving out garbage, whose holes are not yet known.
    pub fn after(&self, placement: Placement) -> Game {
        let mut game = self.clone();
        game.garbage.pending.clear();
        game.place(placement);
        game
    }
}
