//! The shortest actions to each resting place, by a search that moves the piece as the game does.

use std::collections::BTreeMap;

use super::Action;
use super::falling::{Falling, Physics};
use super::field::{Field, ROWS, WIDTH};
use super::piece::{Piece, Spin};
use super::rules::Rules;

/// A resting place: its cells, its spin, and whether the orientation that covers them ends the game.
type Target = ((u64, i8, i8), Spin, bool);

pub struct Paths {
    rules: &'static Rules,
    nodes: Vec<Node>,
    /// For each resting place, the node to end from and the action that then locks the piece.
    endings: BTreeMap<Target, (usize, Option<Action>)>,
}

struct Node {
    falling: Falling,
    /// The node before, and the action from there.
    from: Option<(usize, Action)>,
    /// An earlier node with the piece in the same place.
    twin: Option<u32>,
}

const MOVES: [Action; 6] =
    [Action::RotateCw, Action::RotateCcw, Action::Rotate180, Action::Left, Action::Right, Action::SoftDrop];

impl Paths {
    pub fn search(field: &Field, start: Falling, physics: &Physics) -> Self {
        let mut paths = Self {
            rules: physics.rules,
            nodes: vec![Node { falling: start, from: None, twin: None }],
            endings: BTreeMap::new(),
        };
        let place = |piece: Piece| {
            (piece.orientation as usize * ROWS as usize + piece.y as usize) * WIDTH as usize + piece.x as usize
        };
        let mut latest_at = vec![None; 4 * ROWS as usize * WIDTH as usize];
        latest_at[place(start.piece)] = Some(0);
        let mut at = 0;
        while let Some(&Node { falling, .. }) = paths.nodes.get(at) {
            paths.note_ending(at, field, physics);
            for action in MOVES.into_iter().filter(|_| !falling.is_spent(field)) {
                let mut next = falling;
                let moved = match action.turn() {
                    Some(turn) => physics.turns().any(|allowed| allowed == turn) && next.turn(turn, field, physics),
                    None if action == Action::SoftDrop => next.fall(field, physics),
                    None => next.shift(if action == Action::Left { -1 } else { 1 }, field, physics),
                };
                let latest = &mut latest_at[place(next.piece)];
                if moved && !paths.has_as_good(*latest, &next, field, physics) {
                    let twin = latest.replace(paths.nodes.len() as u32);
                    paths.nodes.push(Node { falling: next, from: Some((at, action)), twin });
                }
            }
            at += 1;
        }
        paths
    }

    /// Whether a node in the same place, reached no later, can do all that `new` can.
    fn has_as_good(&self, latest: Option<u32>, new: &Falling, field: &Field, physics: &Physics) -> bool {
        let node = |at: Option<u32>| at.map(|at| &self.nodes[at as usize]);
        std::iter::successors(node(latest), |found| node(found.twin)).any(|Node { falling: old, .. }| {
            old.resets <= new.resets && old.lowest >= new.lowest && old.spin(field, physics) == new.spin(field, physics)
        })
    }

    fn note_ending(&mut self, at: usize, field: &Field, physics: &Physics) {
        let mut falling = self.nodes[at].falling;
        let last_action = if falling.is_spent(field) {
            None
        } else if physics.rules.hard_drop {
            falling.sink(field, physics);
            Some(Action::HardDrop)
        } else if falling.is_grounded(field) {
            Some(Action::SoftDrop)
        } else {
            return;
        };
        self.endings.entry(self.target(falling.piece, falling.spin(field, physics))).or_insert((at, last_action));
    }

    fn target(&self, piece: Piece, spin: Spin) -> Target {
        (piece.footprint(), spin, self.rules.is_stuck_in_spawn_row(piece))
    }

    pub fn reaches(&self, piece: Piece, spin: Spin) -> bool {
        self.endings.contains_key(&self.target(piece, spin))
    }

    /// The actions that lock the piece on the cells of `piece` with `spin`.
    pub fn to(&self, piece: Piece, spin: Spin) -> Option<Vec<Action>> {
        let &(end, last_action) = self.endings.get(&self.target(piece, spin))?;
        let back = std::iter::successors(self.nodes[end].from, |&(at, _)| self.nodes[at].from);
        let mut path: Vec<_> = last_action.into_iter().chain(back.map(|(_, action)| action)).collect();
        path.reverse();
        Some(path)
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.endings.keys().map(|&(cells, spin, _)| (cells, spin)).collect::<std::collections::BTreeSet<_>>().len()
    }
}
