//! Tests of an engine that listens on a socket.

mod load;
mod socket;
mod watching;
