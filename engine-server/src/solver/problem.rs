//! What the solver is asked, and the heights that are worth a search. Nothing here takes long.

use minoline_protocol::codec::{MAX_SOLVE_HEIGHT, MAX_SOLVE_QUEUES};
use minoline_protocol::types::Kind;

use super::area::{Area, MAX_HEIGHT};
use super::pattern::Pattern;
use super::queue::{LONGEST_QUEUE, Queue};
use crate::game::{Falling, Field, Game, Physics};

const _: () = assert!(MAX_SOLVE_HEIGHT == MAX_HEIGHT as u64);

/// A queue also has to have room for the piece that stays in the hold.
const MAX_PIECES: usize = LONGEST_QUEUE - 1;

/// Players who ask about an empty field mean a clear of this many rows.
const USUAL_HEIGHT: u32 = 4;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ProblemError {
    #[error("the stack is {stack} rows high, which is more than the height of {height}")]
    AboveHeight { stack: u32, height: u32 },
    #[error("{height} rows leave {cells} cells to fill, and pieces fill 4 each; change the height or the board")]
    OddCells { height: u32, cells: u32 },
    #[error("no height leaves a multiple of 4 cells to fill, so no pieces can clear this board")]
    NoHeight,
    #[error("a clear of {height} rows takes {needed} pieces, and the queue has {known}")]
    TooFewPieces { height: u32, needed: usize, known: usize },
    #[error("this clear takes {height} rows, and the limit is {most}")]
    TooHigh { height: u32, most: u32 },
    #[error("a clear of {height} rows takes {needed} pieces, and the limit is {MAX_PIECES}")]
    TooManyPieces { height: u32, needed: usize },
    #[error("the pattern stands for more than {MAX_SOLVE_QUEUES} queues, which is the limit; fix some of its pieces")]
    TooManyQueues,
}

impl ProblemError {
    /// Whether the problem makes sense, and is only too large.
    pub fn is_over_limit(&self) -> bool {
        matches!(self, Self::TooHigh { .. } | Self::TooManyPieces { .. } | Self::TooManyQueues)
    }
}

/// All about a position but its queue.
#[derive(Clone)]
pub struct Start {
    /// Its full rows count towards the height, and clear before the first piece.
    pub field: Field,
    /// No clear is higher than this.
    pub visible_rows: u32,
    pub physics: Physics,
    pub has_hold: bool,
    pub held: Option<Kind>,
    /// In a game the first piece may have moved already. Any other starts where it appears.
    pub in_play: Option<Falling>,
    /// Whether the first piece cannot be exchanged with the hold.
    pub is_hold_used: bool,
    /// Whether no piece follows the known ones, so that the held piece comes into play by itself.
    pub ends_with_queue: bool,
}

impl Start {
    pub fn of_game(game: &Game) -> Self {
        let seen = known_pieces(game).count() + usize::from(game.hold().is_some());
        Self {
            field: *game.board().field(),
            visible_rows: game.description().rules.size.height as u32,
            physics: game.physics(),
            has_hold: game.description().rules.hold,
            held: game.hold(),
            in_play: game.falling(),
            is_hold_used: game.piece().is_some() && !game.can_hold(),
            ends_with_queue: game.pieces_left() == Some(seen as u64),
        }
    }

    /// Returns the cells that a clear of `height` rows fills, in the rows that they have at the start.
    pub(super) fn area(&self, height: u32) -> Area {
        Area::left_empty_by(&self.field, height)
    }

    /// Returns the held piece, unless it cannot be played.
    pub(super) fn spare(&self) -> Option<Kind> {
        self.held.filter(|_| self.has_hold)
    }

    /// The search takes the held piece as the first of the queue, since a hold offers either of the first two.
    pub(super) fn with_spare(&self, queue: Queue) -> Queue {
        self.spare().map_or(queue, |kind| queue.behind(kind))
    }

    fn cells_to_fill(&self, height: u32) -> u32 {
        let in_row = |y| (!self.field.row(y as i8) & self.field.full_row()).count_ones();
        (0..height).map(in_row).sum()
    }

    /// Returns the number of pieces that a clear of `height` rows takes.
    pub(super) fn pieces_for(&self, height: u32) -> usize {
        self.cells_to_fill(height) as usize / 4
    }

    /// Returns the heights whose cells whole pieces can fill, the lowest first.
    fn whole_heights(&self) -> Vec<u32> {
        let is_whole = |cells: u32| cells > 0 && cells.is_multiple_of(4);
        let from_stack_up = self.field.height() as u32..=self.visible_rows;
        from_stack_up.filter(|&height| is_whole(self.cells_to_fill(height))).collect()
    }
}

/// Returns the piece in play and the previews. The solver never looks further than the player can.
pub fn known_pieces(game: &Game) -> impl Iterator<Item = Kind> {
    game.piece().map(|piece| piece.kind).into_iter().chain(game.next_pieces())
}

pub struct Problem {
    pub(super) start: Start,
    pub(super) pattern: Pattern,
    /// These are searched in turn, until one has a solution. Only a single queue has more than one.
    pub(super) heights: Vec<u32>,
}

impl Problem {
    /// Refuses a position that no queue of the pattern's length could clear, since that is a mistake.
    pub fn of_position(start: Start, pattern: Pattern, height: Option<u32>) -> Result<Self, ProblemError> {
        let mut problem = Self { start, pattern, heights: Vec::new() };
        let lowest = match height {
            Some(height) => height,
            None => problem.default_height()?,
        };
        problem.check_height(lowest)?;

        let is_one_queue = problem.pattern.count() == 1;
        problem.heights = if is_one_queue && height.is_none() { problem.heights_in_reach() } else { vec![lowest] };
        if problem.count_queues() > MAX_SOLVE_QUEUES {
            return Err(ProblemError::TooManyQueues);
        }
        Ok(problem)
    }

    /// A game may be beyond any clear, and that is an answer.
    pub fn of_game(start: Start, known: impl IntoIterator<Item = Kind>, height: Option<u32>) -> Self {
        let mut problem = Self { start, pattern: Pattern::exactly(known), heights: Vec::new() };
        problem.heights = problem.heights_in_reach();
        if let Some(asked) = height {
            problem.heights.retain(|&height| height == asked);
        }
        problem
    }

    /// Returns the number of pieces that the lowest clear would take, whether they are known or not.
    pub(super) fn fewest_pieces(&self) -> Option<usize> {
        self.start.whole_heights().first().map(|&height| self.start.pieces_for(height))
    }

    /// Returns at least the number of queues that are searched.
    pub(super) fn count_queues(&self) -> u64 {
        self.heights.last().map_or(1, |&height| self.pattern_for(height).count())
    }

    /// As in solution-finder, the pieces that cannot be played are cut off, and queues that are then equal count once.
    pub(super) fn pattern_for(&self, height: u32) -> Pattern {
        let can_look_ahead = self.start.has_hold && self.start.spare().is_none();
        self.pattern.cut(self.start.pieces_for(height) + usize::from(can_look_ahead))
    }

    fn default_height(&self) -> Result<u32, ProblemError> {
        if self.start.field.height() == 0 && self.check_height(USUAL_HEIGHT).is_ok() {
            return Ok(USUAL_HEIGHT);
        }
        self.start.whole_heights().first().copied().ok_or(ProblemError::NoHeight)
    }

    fn heights_in_reach(&self) -> Vec<u32> {
        self.start.whole_heights().into_iter().filter(|&height| self.check_height(height).is_ok()).collect()
    }

    fn check_height(&self, height: u32) -> Result<(), ProblemError> {
        let most = MAX_HEIGHT.min(self.start.visible_rows);
        if height > most {
            return Err(ProblemError::TooHigh { height, most });
        }
        let stack = self.start.field.height() as u32;
        if stack > height {
            return Err(ProblemError::AboveHeight { stack, height });
        }
        let cells = self.start.cells_to_fill(height);
        if cells == 0 || !cells.is_multiple_of(4) {
            return Err(ProblemError::OddCells { height, cells });
        }

        let needed = self.start.pieces_for(height);
        let known = self.pattern.length() + usize::from(self.start.spare().is_some());
        if needed > MAX_PIECES {
            return Err(ProblemError::TooManyPieces { height, needed });
        }
        if needed > known {
            return Err(ProblemError::TooFewPieces { height, needed, known });
        }
        Ok(())
    }
}
