//! Hosts bots that speak the Tetris Bot Protocol, and referees matches between them.
//!
//! This is a client of the engine like any other: it knows a game only by the protocol. Each bot is a
//! process of its own, so its thinking delays no game. A [`HostedBot`] plays one seat of a match, and
//! [`run`] plays two of them against each other and returns a [`Report`].

mod bot_process;
mod bridge;
mod entrant;
mod error;
mod hosted_bot;
mod matching;
mod position;
mod referee;
mod report;
mod statistics;
mod turn;

pub use crate::bot::{Level, MAX_LEVEL};
pub use entrant::{DEFAULT_TIMEOUT_MS, Entrant, Program, check_rules};
pub use error::{ArenaError, BotError};
pub use hosted_bot::HostedBot;
pub use referee::{Contest, run};
pub use report::Report;
