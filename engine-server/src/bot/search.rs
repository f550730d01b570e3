//! A beam search over the piece in play, the hold and the previews.
//!
//! The search plays every move from each position that it has, keeps only the best of the results, which
//! are called the beam, and does the same again for the next piece.

use std::collections::HashSet;

use minoline_protocol::types::Kind;

use super::evaluate;
use super::position::{Choice, Position};
use crate::game::{AttackTable, Falling, Physics, Placement, Rules, VISIBLE_ROWS, find_landings};

/// A frontend plays the first suggestion that it finds legal, so a few spare ones are enough.
const MAX_SUGGESTIONS: usize = 6;

/// Two pieces have about this many placements between them.
const USUAL_CHILDREN: usize = 64;

pub struct Search {
    /// The beam has this many positions.
    width: usize,
    /// The search looks at most this many pieces ahead.
    depth: usize,
    physics: Physics,
    attack_table: AttackTable,
}

/// The end of one line of play.
#[derive(Clone, Copy)]
struct Node {
    position: Position,
    /// The line has taken this many pieces from the queue.
    pieces_used: usize,
    /// Only the root has no first move.
    first_move: Option<Placement>,
    /// This is what the moves of the line were worth.
    earned: f32,
    /// This is `earned` plus what the position is worth.
    value: f32,
}

impl Search {
    pub fn new(width: usize, depth: usize) -> Self {
        let rules = Rules::modern();
        // Other frontends may lack half turns.
        let physics = Physics { half_turns: false, ..Physics::new(&rules) };
        Self { width: width.max(1), depth, physics, attack_table: rules.attack }
    }

    /// Returns the best first moves, the best one first. The first of `queue` is the piece in play.
    /// A move never says `hold`, because the kind of its piece tells whether it needs one.
    pub fn suggest(&self, position: &Position, queue: &[Kind]) -> Vec<Placement> {
        // Filling an empty hold uses up a piece, and every line of play must be as long as the others.
        let playable = if position.hold.is_some() { queue.len() } else { queue.len().saturating_sub(1) };
        let depth = self.depth.min(playable).max(1);

        let root = Node { position: *position, pieces_used: 0, first_move: None, earned: 0.0, value: 0.0 };
        let mut beam = vec![root];
        let mut first_moves_by_depth = Vec::new();
        for _ in 0..depth {
            let mut children = Vec::with_capacity(beam.len() * USUAL_CHILDREN);
            for node in &beam {
                self.expand(node, &queue[node.pieces_used..], &mut children);
            }
            beam = best_distinct(&children, self.width);

            let first_moves: Vec<_> = beam.iter().filter_map(|node| node.first_move).collect();
            first_moves_by_depth.push(first_moves);
        }

        // The deepest beam knows most. The earlier ones fill up the list, even when every line ends in a top-out.
        let mut suggestions = Vec::new();
        for placement in first_moves_by_depth.into_iter().rev().flatten() {
            if suggestions.len() < MAX_SUGGESTIONS && !suggestions.contains(&placement) {
                suggestions.push(placement);
            }
        }
        suggestions
    }

    /// Adds a child for every move from `node`. `queue` is what the node has left of the queue.
    fn expand(&self, node: &Node, queue: &[Kind], children: &mut Vec<Node>) {
        let field = &node.position.field;

        // If the piece in play cannot appear, the game is over before a hold could help.
        let Some(&in_play) = queue.first() else { return };
        if Falling::spawn(in_play, field, &self.physics).is_none() {
            return;
        }

        for choice in node.position.choices(queue) {
            let Some(start) = Falling::spawn(choice.kind, field, &self.physics) else { continue };
            let t_is_near = choice.hold_after == Some(Kind::T) || queue[choice.pieces_used..].contains(&Kind::T);

            find_landings(field, &start, &self.physics, |landings| {
                for piece in landings.pieces() {
                    let locks_out = piece.bottom() >= VISIBLE_ROWS;
                    if !locks_out {
                        let placement = Placement { hold: false, piece, spin: landings.spin() };
                        children.push(self.child(node, &choice, placement, t_is_near));
                    }
                }
            });
        }
    }

    fn child(&self, parent: &Node, choice: &Choice, placement: Placement, t_is_near: bool) -> Node {
        let mut position = parent.position;
        let clear = position.play(choice, placement.piece, placement.spin);
        let attack = self.attack_table.attack(&clear);
        let earned = parent.earned + evaluate::lock(placement.piece, &clear, attack);
        Node {
            position,
            pieces_used: parent.pieces_used + choice.pieces_used,
            first_move: parent.first_move.or(Some(placement)),
            earned,
            value: earned + evaluate::position(&position, t_is_near),
        }
    }
}

/// Returns the `count` best nodes that differ in their field or their hold, the best one first.
fn best_distinct(nodes: &[Node], count: usize) -> Vec<Node> {
    let best_first = |a: &&Node, b: &&Node| b.value.total_cmp(&a.value);

    // Only the front needs sorting. It is twice as long as the result, because some of its nodes are
    // the same position by another order of moves.
    let mut candidates: Vec<&Node> = nodes.iter().collect();
    let front = 2 * count;
    if candidates.len() > front {
        candidates.select_nth_unstable_by(front, best_first);
        candidates.truncate(front);
    }
    candidates.sort_by(best_first);

    let mut seen = HashSet::new();
    let mut best = Vec::new();
    for node in candidates {
        if best.len() == count {
            break;
        }
        let is_new = seen.insert((node.position.field, node.position.hold));
        if is_new {
            best.push(*node);
        }
    }
    best
}
