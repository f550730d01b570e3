//! The piece in play and how it moves, apart from time. The game and the path search share it.

use serde::{Deserialize, Serialize};

use super::field::Field;
use super::piece::{Kind, Orientation, Piece, Spin};
use super::rules::{Locking, Rules, TopOut};
use super::turns::Turn;

/// The shifts and turns that a piece has after it touches the ground.
pub const LOCK_RESETS: u8 = 15;

/// The part of the rules that decides where a piece can go.
#[derive(Clone, Copy)]
pub struct Physics {
    pub rules: &'static Rules,
    pub half_turns: bool,
    pub spins: bool,
    pub instant_fall: bool,
}

impl Physics {
    pub fn turns(&self) -> impl Iterator<Item = Turn> + use<> {
        let all = [Turn::Clockwise, Turn::CounterClockwise, Turn::Half];
        all.into_iter()
            .zip([true, self.rules.counter_clockwise, self.half_turns])
            .filter_map(|(turn, has)| has.then_some(turn))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LastMove {
    Slide,
    Turn,
    /// A turn by the kick that makes any T-spin a full one.
    UpgradingTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Falling {
    pub piece: Piece,
    pub last_move: LastMove,
    /// The lowest row that any of its cells has reached.
    pub lowest: i8,
    /// Lock resets used. Counting starts when the piece first touches the ground.
    pub resets: Option<u8>,
}

impl Falling {
    /// A new piece, or none if it is blocked out.
    pub fn spawn(kind: Kind, field: &Field, physics: &Physics) -> Option<Self> {
        let (orientation, x, y) = physics.rules.spawn;
        let piece = Piece { kind, orientation, x, y };
        let mut falling = Self { piece, last_move: LastMove::Slide, lowest: piece.bottom(), resets: None };
        if physics.rules.top_out == TopOut::AboveField {
            if !field.fits(piece) {
                return None;
            }
            falling.fall(field, physics);
        }
        falling.settle(field, physics);
        Some(falling)
    }

    pub fn is_grounded(&self, field: &Field) -> bool {
        !field.fits(self.piece.moved(0, -1))
    }

    /// Whether it has used every reset and must lock now.
    pub fn is_spent(&self, field: &Field) -> bool {
        self.resets == Some(LOCK_RESETS) && self.is_grounded(field)
    }

    pub fn shift(&mut self, dx: i8, field: &Field, physics: &Physics) -> bool {
        let fits = field.fits(self.piece.moved(dx, 0));
        if fits {
            self.steer_to(self.piece.moved(dx, 0), LastMove::Slide, field, physics);
        }
        fits
    }

    pub fn turn(&mut self, turn: Turn, field: &Field, physics: &Physics) -> bool {
        let tests = physics.rules.turning.tests(self.piece.kind, self.piece.orientation, turn);
        for kick in tests.kicks() {
            let turned = Piece { orientation: tests.to, ..self.piece.moved(kick.offset[0], kick.offset[1]) };
            if field.fits(turned) {
                self.steer_to(
                    turned,
                    if kick.upgrades_spin { LastMove::UpgradingTurn } else { LastMove::Turn },
                    field,
                    physics,
                );
                return true;
            }
        }
        false
    }

    /// Falls one row.
    pub fn fall(&mut self, field: &Field, physics: &Physics) -> bool {
        let fits = !self.is_grounded(field);
        if fits {
            self.drop_to(self.piece.moved(0, -1));
            self.settle(field, physics);
        }
        fits
    }

    /// Falls as far as it can. Returns the number of rows.
    pub fn sink(&mut self, field: &Field, physics: &Physics) -> u64 {
        let from = self.piece.y;
        self.drop_to(field.landing(self.piece));
        self.settle(field, physics);
        from.abs_diff(self.piece.y).into()
    }

    fn steer_to(&mut self, piece: Piece, last_move: LastMove, field: &Field, physics: &Physics) {
        self.resets = self.resets.map(|used| (used + 1).min(LOCK_RESETS));
        (self.piece, self.last_move) = (piece, last_move);
        self.settle(field, physics);
    }

    fn drop_to(&mut self, piece: Piece) {
        if piece != self.piece {
            (self.piece, self.last_move) = (piece, LastMove::Slide);
        }
    }

    fn settle(&mut self, field: &Field, physics: &Physics) {
        if physics.instant_fall {
            self.drop_to(field.landing(self.piece));
        }
        if self.piece.bottom() < self.lowest {
            self.lowest = self.piece.bottom();
            self.resets = self.resets.map(|_| 0);
        }
        if self.resets.is_none() && physics.rules.locking == Locking::AfterDelay && self.is_grounded(field) {
            self.resets = Some(0);
        }
    }

    /// The spin that it would lock with here.
    pub fn spin(&self, field: &Field, physics: &Physics) -> Spin {
        let Piece { kind, orientation, x, y } = self.piece;
        if !physics.spins || kind != Kind::T || self.last_move == LastMove::Slide {
            return Spin::None;
        }
        let filled = CORNERS.map(|[dx, dy]| field.is_filled(x + dx, y + dy));
        match filled.iter().filter(|&&corner| corner).count() {
            ..3 => Spin::None,
            _ if self.last_move == LastMove::UpgradingTurn => Spin::Full,
            _ if front_corners(orientation).iter().all(|&corner| filled[corner]) => Spin::Full,
            _ => Spin::Mini,
        }
    }
}

/// The cells diagonal to a T's centre, clockwise from the top left.
pub const CORNERS: [[i8; 2]; 4] = [[-1, 1], [1, 1], [1, -1], [-1, -1]];

/// The two of `CORNERS` that a T faces.
pub fn front_corners(orientation: Orientation) -> [usize; 2] {
    [orientation as usize, (orientation as usize + 1) % 4]
}
