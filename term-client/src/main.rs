//! The `minoline` command: the terminal client, and the door to the engine's entry points.
//! Nothing in this crate knows a game rule.

mod app;
mod cli;
mod commands;
mod config;
mod draw;
mod engine;
mod error;
mod keyboard;
mod paths;
mod screens;
mod spectator;
mod terminal;
mod wait;

use std::process::ExitCode;

use clap::Parser;

use error::Error;

fn main() -> ExitCode {
    match commands::run(cli::Cli::parse()) {
        Ok(()) | Err(Error::Quit) => ExitCode::SUCCESS,
        Err(error) => {
            commands::note(&error.to_string());
            ExitCode::FAILURE
        }
    }
}
