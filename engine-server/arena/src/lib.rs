//! Hosts bots that speak the Tetris Bot Protocol, and measures which of them is the stronger.
//!
//! This is a client of the engine like any other: it knows a game only by the protocol. Each bot is a
//! process of its own, so its thinking delays no game. From the bottom up:
//!
//! | Part | Job |
//! |---|---|
//! | `entrant`, `bot_process` | How a bot is started, and the conversation with it. |
//! | `briefing`, `bridge` | One turn: what the bot is told, and how its move is played. |
//! | `hosted_bot` | A [`HostedBot`] plays one seat, in the arena or against a person. |
//! | `fingerprint`, `roster`, `schedule`, `record` | Which bots and builds play what, in which order, and with what result. |
//! | `transcript`, `host`, `referee` | One game: its steps, its event loop, and who moves when. |
//! | `statistics`, `ratings`, `tally`, `report` | What the results add up to. |
//! | `folder` | Where they are kept. |
//! | `contest` | A [`Run`] plays a [`Contest`], several games at a time. |

mod bot_process;
mod bridge;
mod briefing;
mod contest;
mod entrant;
mod error;
mod fingerprint;
mod folder;
mod host;
mod hosted_bot;
mod ratings;
mod record;
mod referee;
mod report;
mod roster;
mod schedule;
mod statistics;
mod tally;
mod transcript;

pub use bridge::first_legal;
pub use contest::{Contest, Run};
pub use entrant::{DEFAULT_TIMEOUT_MS, Entrant, MAX_LEVEL, Program};
pub use error::{ArenaError, BotError};
pub use folder::report_on_folders;
pub use hosted_bot::HostedBot;
pub use report::Report;
pub use schedule::{ArenaTerms, MultiplierChoice, Solo};
pub use statistics::Sprt;
