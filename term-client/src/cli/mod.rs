//! The command line: its flags, and a short module for each subcommand that calls a screen or the engine crate.

mod arena;
mod arena_flags;
mod arena_terms;
mod check_flags;
mod coach_flags;
mod config;
mod connect;
mod csv;
mod dispatch;
mod flags;
mod game_file;
mod interactive;
mod lessons;
mod output;
mod perft;
mod position;
mod practice;
mod progress_line;
mod replay;
mod review;
mod scores;
mod serve;
mod shared_flags;
mod solve;
mod solve_flags;
mod solve_report;
mod stats;
mod watch;

pub use dispatch::run;
pub use output::note;
