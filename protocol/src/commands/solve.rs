//! The commands that may take any time, and the one that stops them.

use super::struct_macro::{all_optional, command_structs};
use crate::types::{Board, JobId, Kind};

all_optional! {
    /// Looks for perfect clears: of a position if it has `board` and `queue`, and otherwise of a game.
    pub struct Solve {
        /// The cells of the position. Full rows count towards the height, and clear before the first piece.
        pub board: Option<Board>,
        /// Letters, the first being the piece in play, or a pattern of queues such as `T,*p4`.
        pub queue: Option<String>,
        /// The piece that the position has in the hold.
        pub hold: Option<Kind>,
        /// The rule set that moves the position's pieces.
        pub rules: Option<String>,
        /// The width of the position. The default is that of the board's rows, or else 10.
        pub width: Option<u64>,
        /// How many rows to clear. One queue tries each that can work, and a pattern prefers 4.
        pub height: Option<u64>,
        /// Do without the hold.
        pub no_hold: bool,
        /// Do without half turns.
        pub no_half_turns: bool,
        /// List up to this many distinct solutions. The default is 1.
        pub solutions: Option<u64>,
        /// List up to this many of the queues that have no solution.
        pub failures: u64,
        /// Share the queues among up to this many threads. The default is 1, and 0 is one for each core.
        pub threads: Option<u64>,
        /// Reply with `job` at once, and push the progress and the result.
        pub background: bool,
    }
}

command_structs! {
    /// Stops a job in the background. Nothing of the job follows the reply.
    pub struct Cancel {
        /// The job's number. It may have ended already.
        pub job: JobId,
    }
}

impl Cancel {
    /// Stops `job`.
    pub fn new(job: JobId) -> Self {
        Self { job }
    }
}
