//! What the coach says.

use super::game::Placement;
use super::struct_macro::message_structs;
use crate::commands::NewGame;
use crate::types::{Aim, Board, GameId, JobId};

message_structs! {
    /// A move, and those that are meant to follow it.
    pub struct Line {
        /// The moves in order, each on the board that those before it leave.
        pub moves: Vec<Placement>,
        /// The cells that its pieces fill, by their letters, in the rows that they have at the start.
        pub outline: Board,
    }

    /// The result of `hint`.
    pub struct Advice {
        /// The job's number, if it ran in the background.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub job: Option<JobId>,
        /// The game's number.
        pub game: GameId,
        /// What the move plays for.
        pub aim: Aim,
        /// The best move with its `path`, and its follow-up. It has no moves if every move loses.
        pub best: Line,
    }

    /// The result of `review`.
    pub struct Reviewed {
        /// The job's number, if it ran in the background.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub job: Option<JobId>,
        /// The game's number.
        pub game: GameId,
        /// What the moves were judged by.
        pub aim: Aim,
        /// The worst first, and at most 200.
        pub mistakes: Vec<Mistake>,
        /// The `loss` of each piece, in the order of play.
        pub losses: Vec<f64>,
        /// The height of the stack after each piece.
        pub heights: Vec<u8>,
        /// How many drills were added.
        pub drills: u64,
        /// Why drills could not be kept.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub warning: Option<String>,
    }

    /// A move that was clearly worse than another.
    pub struct Mistake {
        /// The number of the piece. The first is 1.
        pub piece: u64,
        /// How much worse it was. A mistake starts at 1.
        pub loss: f64,
        /// Whether it was much worse.
        pub blunder: bool,
        /// What was wrong, such as `new_hole`. Later engines may have more reasons.
        pub reason: String,
        /// The same as a sentence, for a person to read.
        pub text: String,
        /// The cells that the reason is about, on the board before the move.
        pub cells: Vec<[i8; 2]>,
        /// The move that was made.
        pub played: Placement,
        /// The better move, and its follow-up.
        pub better: Line,
    }

    /// The reply to `drills`.
    pub struct Drills {
        /// Up to 100 drills that are due, the oldest first.
        pub drills: Vec<Drill>,
        /// How many are due in all.
        pub due: u64,
        /// How many come back on a later day.
        pub waiting: u64,
        /// How many have been solved for good.
        pub solved: u64,
        /// Why a drill may be missing.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub warning: Option<String>,
    }

    /// A position in which the player once made a mistake.
    pub struct Drill {
        /// Its name, for `answer`.
        pub drill: String,
        /// The fields of the `new_game` that plays it. That game ends after one piece.
        pub options: Box<NewGame>,
        /// What the answer is judged by.
        pub aim: Aim,
        /// Whether it is the mirror image of the position that was played.
        pub mirrored: bool,
    }

    /// The reply to `answer`.
    pub struct Verdict {
        /// Whether the move is about as good as the best.
        pub correct: bool,
        /// Whether the drill is now solved for good. If not, it comes back on a later day.
        pub solved: bool,
        /// What is wrong with the move, unless it is correct. Its `loss` may be under 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub mistake: Option<Box<Mistake>>,
    }
}
