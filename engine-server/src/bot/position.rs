//! The small part of a game that the bot thinks about.

use minoline_protocol::types::{Kind, Spin};

use crate::game::{Clear, Field, Piece, Streak};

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
    /// Returns the piece in play, which is the first of `queue`, and then the other piece that a hold would bring.
    pub fn choices(&self, queue: &[Kind]) -> Vec<Choice> {
        let Some(&in_play) = queue.first() else { return Vec::new() };
        let without_hold = Choice { kind: in_play, hold_after: self.hold, pieces_used: 1 };

        let with_hold = match (self.hold, queue.get(1)) {
            (Some(held), _) => Choice { kind: held, hold_after: Some(in_play), pieces_used: 1 },
            (None, Some(&next)) => Choice { kind: next, hold_after: Some(in_play), pieces_used: 2 },
            (None, None) => return vec![without_hold],
        };
        if with_hold.kind == in_play { vec![without_hold] } else { vec![without_hold, with_hold] }
    }

    /// Takes the piece of `choice` and locks it as `piece`, which must fit.
    pub fn play(&mut self, choice: &Choice, piece: Piece, spin: Spin) -> Clear {
        self.hold = choice.hold_after;
        let lines = self.field.lock(piece).count_ones() as usize;
        self.streak.judge(lines, spin, self.field == Field::EMPTY)
    }
}
