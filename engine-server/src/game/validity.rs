//! Checks a game that came from outside for all that the rules take for granted.

use std::mem::discriminant;

use super::board::Board;
use super::falling::{Falling, LOCK_RESETS};
use super::field::{Field, ROWS, WIDTH};
use super::pace::Pace;
use super::rules::{Rules, TopOut};
use super::time::{MAX_CLOCK_MS, MILLISECOND};
use super::{Game, Phase};

#[derive(Debug, thiserror::Error)]
pub enum Invalid {
    #[error("row {0} of the board is full, and a full row would already have cleared")]
    FullRow(usize),
    #[error("the board has cells in row {row}, and `{rules}` has rows 0 to {last}")]
    AboveCeiling { row: i8, rules: &'static str, last: i8 },
    #[error("the piece is somewhere that it cannot be")]
    Piece,
    #[error("the level is not one that the rule set starts at")]
    Level,
    #[error("the timers do not fit the game")]
    Timers,
}

impl Board {
    pub fn check(&self, rules: &'static Rules) -> Result<(), Invalid> {
        let height = self.field().height();
        if height > rules.ceiling {
            return Err(Invalid::AboveCeiling { row: height - 1, rules: rules.name, last: rules.ceiling - 1 });
        }
        self.first_full_row().map_or(Ok(()), |row| Err(Invalid::FullRow(row)))
    }
}

impl Game {
    pub fn check(&self) -> Result<(), Invalid> {
        let rules = self.options.rules;
        for position in self.history.iter().map(|position| &**position).chain([&self.position]) {
            position.board.check(rules)?;
        }
        if !rules.start_levels.contains(&self.options.start_level) {
            return Err(Invalid::Level);
        }
        if let Phase::Falling(falling) = &self.phase
            && !self.can_be(falling)
        {
            return Err(Invalid::Piece);
        }
        let timers_fit = discriminant(&self.pace) == discriminant(&Pace::new(rules.speed))
            && self.now <= MAX_CLOCK_MS * MILLISECOND
            && Game { paused: false, ..self.clone() }.until_deadline() != Some(0);
        timers_fit.then_some(()).ok_or(Invalid::Timers)
    }

    fn can_be(&self, falling: &Falling) -> bool {
        let (piece, rules) = (falling.piece, self.options.rules);
        let field = if rules.top_out == TopOut::AboveField { self.field() } else { &Field::EMPTY };
        let highest = if rules.top_out == TopOut::AboveField { ROWS - 1 } else { rules.spawn.2 };
        (0..WIDTH).contains(&piece.x)
            && (0..=highest).contains(&piece.y)
            && field.fits(piece)
            && rules.turning.orientations(piece.kind)[piece.orientation as usize]
            && falling.resets <= Some(LOCK_RESETS)
    }
}
