//! Talking to an engine that runs as a process of its own.
//!
//! Most programs need only [`Client`]. It is made of two parts that also work alone: a [`Connection`],
//! which never blocks, and a [`Mirror`], which keeps the state of each game and does no I/O.

mod blocking;
mod connection;
mod error;
mod mirror;
mod open_games;

pub use blocking::Client;
pub use connection::{Connection, Incoming};
pub use error::ClientError;
pub use mirror::Mirror;
