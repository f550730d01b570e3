//! Black-box tests of the real binary, through pipes, sockets and a pseudo-terminal.

mod arena;
mod bots;
mod built_in_bot;
mod client;
mod command_line;
mod daemon;
mod engine;
mod fixtures;
mod manual;
mod rust_api;
mod support;
mod transcripts;
