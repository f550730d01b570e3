//! Finding, starting and joining an engine. Talking to it is the job of the protocol crate's `Client`.

pub mod discover;
mod open;
mod refusal;
mod remote;
pub mod ticket;

pub use open::{Listen, connect, open};
pub use refusal::try_call;
pub use remote::Remote;
