//! The messages about jobs in the background, and the solver's results.

use super::game::Placement;
use super::struct_macro::message_structs;
use crate::types::{Board, JobId};

message_structs! {
    /// The reply to a command with `background`. Pushes with this number follow.
    pub struct Job {
        /// The job's number.
        pub job: JobId,
    }

    /// Pushed at most ten times a second while a job runs in the background.
    pub struct Progress {
        /// The job's number.
        pub job: JobId,
        /// How many steps are done. For `solve` a step is a queue, and for `review` a piece.
        pub done: u64,
        /// How many steps there are.
        pub total: u64,
    }

    /// Pushed in place of the result of a job in the background.
    pub struct JobFailed {
        /// The job's number.
        pub job: JobId,
        /// The kind of error, as in `error`.
        pub code: String,
        /// The cause, for a person to read.
        pub message: String,
    }

    /// The result of `solve`.
    pub struct Solved {
        /// The job's number, if it ran in the background.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub job: Option<JobId>,
        /// How many queues have a perfect clear.
        pub solved: u64,
        /// How many distinct queues there are.
        pub total: u64,
        /// The rows that the solutions clear, or else the most that were tried. Absent if none could be tried.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub height: Option<u64>,
        /// The pieces that a clear of `height` takes. With no `height`, those that the lowest clear would take, if there is one.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub pieces: Option<u64>,
        /// Solutions whose outlines differ.
        pub solutions: Vec<Solution>,
        /// Queues that have no perfect clear, if `failures` asked for them.
        pub failures: Vec<String>,
    }

    /// One perfect clear.
    pub struct Solution {
        /// The queue that it is for, from the piece in play on.
        pub queue: String,
        /// The moves in order, each with its `path`, and each on the board that those before it leave.
        pub moves: Vec<Placement>,
        /// The cells that its pieces fill, by their letters, in the rows that they have at the start.
        pub outline: Board,
    }
}

/// The reply to a command that takes `background`.
#[derive(Clone, Debug, PartialEq)]
pub enum JobOr<T> {
    /// The command runs in the background, and its result will be pushed.
    Job(JobId),
    /// The command's result.
    Result(T),
}

impl<T> JobOr<T> {
    /// The job's number, if the command had `background`.
    pub fn job(&self) -> Option<JobId> {
        if let Self::Job(job) = self { Some(*job) } else { None }
    }

    /// The result, unless the command had `background`.
    pub fn result(self) -> Option<T> {
        if let Self::Result(result) = self { Some(result) } else { None }
    }
}
