//! One player's game. `game` holds its state and answers questions about it. Four things change it, and
//! each has a file: time (`clock`), keys (`input`), whole moves (`placing`) and a lock (`locking`).

mod clock;
mod event;
mod game;
mod input;
mod locking;
mod parts;
mod phase;
mod placing;
mod position;

pub use event::Event;
pub use game::Game;
pub use locking::{LINES_PER_SPLIT, MAX_UNDO_DEPTH};
pub use parts::Parts;
pub use phase::{Outcome, Phase};
pub use position::{Position, QuadPlay, Tally};
