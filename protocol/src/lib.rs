//! The protocol of the Minoline falling-block game as Rust types, with a small blocking client.
//! The crate knows no game rule: an engine does the playing.
//!
//! ```no_run
//! use minoline_protocol::client::Client;
//! use minoline_protocol::commands::{Input, NewGame};
//! use minoline_protocol::types::Action;
//!
//! let mut client = Client::start()?;
//! let game = client.call(NewGame::default())?.game;
//! client.call(Input::tap(Action::HardDrop))?;
//! assert_eq!(client.state(game).map(|state| state.pieces), Some(1));
//! # Ok::<(), minoline_protocol::client::ClientError>(())
//! ```
//!
//! - [`commands`] are what you send, and [`messages`] are what the engine sends.
//! - [`types`] has what both share, above all the [`State`](types::State) of a game.
//! - [`client`] connects to an engine. The `minoline-engine` crate takes the same commands in process.
//!
//! The protocol grows, so most types are `non_exhaustive`. Start from `default()` or a constructor,
//! and set the fields that you need.

#![warn(missing_docs)]

pub mod client;
pub mod commands;
pub mod messages;
pub mod types;

// These modules are for Minoline's own crates, which pin this one exactly. They may change in any release.
#[doc(hidden)]
pub mod codec;
#[doc(hidden)]
pub mod process;
#[doc(hidden)]
pub mod tbp;
#[doc(hidden)]
pub mod text;

pub use types::merge::merge_patch;
pub use types::{REVISION, VERSION};
