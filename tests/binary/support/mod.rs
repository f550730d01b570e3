//! What the tests and the benchmarks share: a scratch home, and the programs that run in it.

mod assertions;
mod blunders;
mod bot;
mod commands;
#[path = "../../../term-client/src/draw/font.rs"]
mod font;
mod home;
pub mod key;
pub mod kitty;
mod peer;
mod process;
mod pty;
mod replays;
mod wait;

pub use assertions::{assert_has, integer, list, string};
pub use blunders::{play_with_blunders, worst_placement};
pub use bot::{Bot, write_rogue_bot};
pub use commands::{advance, command, input, inputs, ranked_game, top_out};
pub use home::Home;
pub use peer::Peer;
pub use process::{Running, signal, wait_until_gone};
pub use pty::Pty;
pub use replays::{FinishedGame, THREE_PIECES, continue_unfinished, finished_game, replay_file, replay_header};
pub use wait::{PATIENCE, wait_until};
