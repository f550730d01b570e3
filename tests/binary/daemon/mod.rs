//! Tests of an engine that listens on a socket.

mod load;
mod pressure;
mod socket;
mod watching;
