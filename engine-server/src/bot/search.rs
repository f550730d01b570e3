//! A beam search over the piece in play, the hold and the previews.

use std::collections::HashSet;

use super::evaluate;
use crate::game::falling::{Falling, Physics};
use crate::game::field::{Field, VISIBLE_ROWS};
use crate::game::piece::{Kind, Piece, Spin};
use crate::game::placements::Placement;
use crate::game::reach::find_landings;
use crate::game::rules::MODERN;
use crate::game::scoring::{Clear, Streak};

/// No half turns, which other frontends may lack.
static PHYSICS: Physics = Physics { rules: &MODERN, half_turns: false, spins: true, instant_fall: false };

/// A frontend plays the first suggestion that it finds legal.
const SUGGESTIONS: usize = 6;

#[derive(Clone, Copy)]
pub struct Position {
    pub field: Field,
    pub hold: Option<Kind>,
    pub streak: Streak,
}

/// A piece that can be played next, and what taking it does to the hold and the queue.
pub struct Choice {
    pub kind: Kind,
    pub hold_after: Option<Kind>,
    pub pieces_used: usize,
}

impl Position {
    pub fn choices(&self, queue: &[Kind]) -> impl Iterator<Item = Choice> + use<> {
        let in_play = queue.first().copied();
        let swapped = self.hold.map(|held| (held, 1)).or(queue.get(1).map(|&next| (next, 2)));
        let swapped = swapped.filter(|&(kind, _)| in_play.is_some_and(|in_play| in_play != kind));
        let direct = in_play.map(|kind| Choice { kind, hold_after: self.hold, pieces_used: 1 });
        direct.into_iter().chain(swapped.map(|(kind, pieces_used)| Choice { kind, hold_after: in_play, pieces_used }))
    }

    pub fn lock(&mut self, piece: Piece, spin: Spin) -> Clear {
        let lines = self.field.lock(piece).count_ones() as usize;
        self.streak.lock(lines, spin, lines > 0 && self.field == Field::EMPTY)
    }
}

#[derive(Clone, Copy)]
struct Node {
    position: Position,
    pieces_used: usize,
    /// The first move on the way here.
    first: Option<Placement>,
    /// What the moves on the way were worth.
    earned: f32,
    /// That, and what the position is worth.
    value: f32,
}

pub struct Search {
    /// How many positions are kept at each piece.
    pub width: usize,
    /// How many pieces it looks ahead at most.
    pub depth: usize,
}

impl Search {
    /// The best first moves, best first.
    pub fn suggest(&self, position: &Position, queue: &[Kind]) -> Vec<Placement> {
        // Filling an empty hold uses a piece up, and every line of play must be as long as the others.
        let reach = queue.len().saturating_sub(position.hold.is_none().into());
        let mut beam = vec![Node { position: *position, pieces_used: 0, first: None, earned: 0.0, value: 0.0 }];
        let mut ranked = Vec::new();
        for _ in 0..reach.min(self.depth).max(1) {
            let mut children = Vec::with_capacity(beam.len() * 64);
            beam.iter().for_each(|node| expand(node, queue, &mut children));
            beam = best(&children, self.width.max(1));
            ranked.splice(..0, beam.iter().filter_map(|node| node.first));
        }
        let mut moves = Vec::new();
        for placement in ranked {
            if moves.len() < SUGGESTIONS && !moves.contains(&placement) {
                moves.push(placement);
            }
        }
        moves
    }
}

fn expand(node: &Node, queue: &[Kind], children: &mut Vec<Node>) {
    let (field, queue) = (&node.position.field, &queue[node.pieces_used..]);
    if queue.first().is_none_or(|&in_play| Falling::spawn(in_play, field, &PHYSICS).is_none()) {
        return;
    }
    for choice in node.position.choices(queue) {
        let Some(start) = Falling::spawn(choice.kind, field, &PHYSICS) else { continue };
        let t_is_near = choice.hold_after == Some(Kind::T) || queue[choice.pieces_used..].contains(&Kind::T);
        find_landings(field, &start, &PHYSICS, |landings| {
            for piece in landings.pieces().filter(|piece| piece.bottom() < VISIBLE_ROWS) {
                let mut position = Position { hold: choice.hold_after, ..node.position };
                let clear = position.lock(piece, landings.spin);
                let earned = node.earned + evaluate::lock(piece, &clear);
                children.push(Node {
                    position,
                    pieces_used: node.pieces_used + choice.pieces_used,
                    first: node.first.or(Some(Placement { hold: false, piece, spin: landings.spin })),
                    earned,
                    value: earned + evaluate::position(&position, t_is_near),
                });
            }
        });
    }
}

/// The `count` best nodes that differ in their position, best first.
fn best(nodes: &[Node], count: usize) -> Vec<Node> {
    let mut order: Vec<_> = nodes.iter().collect();
    let by_value = |a: &&Node, b: &&Node| b.value.total_cmp(&a.value);
    // Twice as many as are wanted, since some are the same position by another order of moves.
    if order.len() > 2 * count {
        order.select_nth_unstable_by(2 * count, by_value);
        order.truncate(2 * count);
    }
    order.sort_by(by_value);
    let mut seen = HashSet::new();
    order
        .into_iter()
        .filter(|node| seen.insert((node.position.field, node.position.hold)))
        .take(count)
        .copied()
        .collect()
}
