//! What commands and messages have in common: pieces, boards, the state of a game and patches on it.
//!
//! The doc comments here and in the commands and messages become the descriptions in the JSON Schema.

mod action;
mod aim;
mod board;
mod diff;
mod finesse;
mod ids;
mod limits;
mod look;
pub(crate) mod merge;
mod patch;
mod piece;
pub(crate) mod serde_helpers;
mod source;
mod state;
mod stats;
mod versus;

pub use action::Action;
pub use aim::Aim;
pub use board::{Board, Cell, Row, RowError};
pub use finesse::{Fault, Keystroke};
pub use ids::{GameId, JobId, MatchId, PeerId, RequestId};
pub use limits::{MAX_EXACT, REVISION, VERSION};
pub use look::{Look, Rgb};
pub use patch::Patch;
pub use piece::{Cells, Kind, Location, Move, Orientation, Spin};
pub use source::Source;
pub use state::{Clock, Goal, LockDelay, Piece, Playback, State, Status};
pub use stats::{Best, QuadPlay, Stats};
pub use versus::{Match, Totals};
