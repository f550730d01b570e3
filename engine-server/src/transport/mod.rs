//! Moves bytes between connections and the session, in one event loop. It knows no command.

mod connection;
mod connections;
mod error;
mod event_loop;
mod inbox;
mod listener;
mod offload;
mod outbox;
mod serve;
mod socket_file;
mod stdio;
mod stream;
mod switchboard;

pub use error::TransportError;
pub use serve::serve;
