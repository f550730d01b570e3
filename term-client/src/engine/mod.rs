//! Finding, starting and joining an engine. Talking to it is the job of the protocol crate's `Client`.

pub mod discover;
mod open;
mod remote;
mod socket_watcher;
mod ticket;
mod ticket_v1;

pub use open::{Listen, connect, open, open_private, open_shared};
pub use remote::Remote;
pub use socket_watcher::SocketWatcher;
pub use ticket::Ticket;
